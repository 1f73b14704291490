"""What people do in a browser without scripts."""

import re

from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import Client

from skills.models import AuditEntry, Membership
from tests.admin_client import logged_in
from tests.factories import PASSWORD
from tests.skills.admin.pages import form_in

NEW = "a brand new secret"
DEAD = "This link is wrong, has been used or has expired."


def as_owner(owner, path, **fields):
    address = f"/admin/orgs/{owner.organization.slug}/{path}"
    return logged_in(owner).post(address, fields, follow=True)


def link_on(page):
    found = re.search(r"http\S+token=\w+", page.text)
    return found and found[0]


def invite(owner, email="kim@example.com", role="admin", **more):
    return link_on(as_owner(owner, "members/", email=email, role=role, **more))


def reset_link(owner, member):
    return link_on(as_owner(owner, f"members/{member.id}/reset/"))


def is_dead(link, client=None):
    page = (client or Client()).get(link, follow=True)
    return page.status_code == 404 and DEAD in page.text


def send(page, password=NEW, **fields):
    typed = {"password": password, "again": password, **fields}
    return page.client.post(
        page.request["PATH_INFO"], form_in(page.text, "link") | typed, follow=True
    )


def use(link, client=None, **fields):
    return send((client or Client()).get(link, follow=True), **fields)


def log_in(username, password=PASSWORD, client=None):
    client = client or Client()
    client.post("/admin/login/", {"username": username, "password": password})
    return client


def is_in(client, org="acme"):
    return client.get(f"/admin/orgs/{org}/").status_code == 200


def forget(name, **headers):
    return Client().post("/admin/forgot/", {"name": name}, headers=headers)


def give_address(member, address):
    member.user.email = address
    member.user.save()


def give_second_step(member):
    TOTP.activate(member.user, generate_totp_secret())


def member_named(name, org="acme"):
    return Membership.across_organizations.get(user__username=name, organization__slug=org)


def audited(organization):
    entries = AuditEntry.objects.of(organization.id).order_by("created_at")
    return [(each.actor, each.action, each.subject) for each in entries]
