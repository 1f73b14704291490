import re
import shlex

from django.test import Client

from skills.models import ApiKey, Membership
from tests.admin_client import ACME, logged_in

MEMBERS, KEYS = f"{ACME}members/", f"{ACME}keys/"


def roles(organization):
    return {str(each): each.role for each in Membership.objects.of(organization.id)}


def test_roles_change_and_members_leave_but_an_owner_stays(operator, owner, teammate, outsider):
    assert "last owner" in operator.post(f"{MEMBERS}{owner.id}/remove/").text
    assert operator.post(f"{MEMBERS}{outsider.id}/remove/").status_code == 404
    operator.post(f"{MEMBERS}{teammate.id}/role/", {"role": "owner"})
    stepped_down = operator.post(f"{MEMBERS}{owner.id}/role/", {"role": "admin"}, follow=True)
    assert stepped_down.status_code == 200
    logged_in(teammate).post(f"{MEMBERS}{owner.id}/remove/")
    assert roles(owner.organization) == {"teammate": "owner"}


def test_only_owners_see_members_and_keys(operator, teammate):
    teammate.role = "admin"
    teammate.save()
    for page in (MEMBERS, KEYS):
        assert page in operator.get(f"{ACME}tools/").text
        assert page not in logged_in(teammate).get(f"{ACME}tools/").text
        assert logged_in(teammate).get(page).status_code == 403


def test_a_key_is_shown_once_with_a_command_that_works_until_revoked(operator, specialist):
    shown = operator.post(KEYS, {"name": "Website", "role": "runtime"}, follow=True)
    assert shown.redirect_chain == [(KEYS, 302)] and "no-store" in shown["Cache-Control"]
    key = re.search(r"se_[\w-]{48}", shown.text)[0]
    assert key not in operator.get(KEYS).text
    _, url, _, authorization, *_, body = shlex.split(shown.context["curl"])
    caller = Client(headers=dict([authorization.split(": ")]))
    assert caller.post(url, body, content_type="application/json").status_code == 200
    operator.post(f"{KEYS}{ApiKey.across_organizations.get().id}/revoke/")
    assert caller.post(url, body, content_type="application/json").status_code == 401
