import logging
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils import timezone

from executions.jobs import clean_up
from skills.actions import invitations
from skills.actions.joining import accept_as_newcomer
from skills.actions.keys import create_key, revoke_key
from skills.models import Installation, Invitation
from skills.services.errors import Refusal
from tests.admin_client import ACME, logged_in
from tests.factories import MembershipFactory
from tests.skills.admin.account.steps import (
    DEAD,
    NEW,
    as_owner,
    audited,
    invite,
    is_dead,
    is_in,
    link_on,
    log_in,
    member_named,
    send,
    use,
)
from tests.skills.api.samples import everything_stored

INVITATIONS = Invitation.across_organizations


def test_a_copied_link_lets_one_person_in_and_proves_no_address(owner):
    link = invite(owner, "Kim@Example.com")
    waiting = Client().get(link, follow=True)
    assert is_in(use(link, username="kim").client)
    kim = member_named("kim")
    assert (kim.role, kim.user.email, kim.user.check_password(NEW)) == ("admin", "", True)
    assert is_dead(link)
    assert DEAD in send(waiting, username="second").text
    assert audited(owner.organization) == [
        ("owner", "invitation.create", "kim@example.com"),
        ("kim", "invitation.accept", "kim@example.com"),
    ]
    assert (
        "already a member"
        in as_owner(owner, "members/", email="KIM@example.com", role="admin").text
    )


def test_a_double_click_joins_once_and_logs_in(owner):
    page = Client().get(invite(owner), follow=True)
    cookies = deepcopy(page.client.cookies)
    send(page, username="kim")
    page.client.cookies = cookies  # the browser drops the first answer
    assert is_in(send(page, username="kim").client) and User.objects.count() == 2


def test_a_mailed_link_is_not_shown_and_ignores_the_host_header(owner, operator, mailbox, settings):
    settings.ALLOWED_HOSTS, settings.SKILLENGINE_LIKELY_URL = ["*"], "https://bot.example"
    owner.organization.name = "R&D\nBcc: x@example.com"
    owner.organization.save()
    form = {"email": "kim@example.com", "role": "agent"}
    page = operator.post(f"{ACME}members/", form, follow=True, headers={"Host": "other.example"})
    assert "was sent to kim@example.com" in page.text and not link_on(page)
    [mail] = mailbox
    assert (mail["To"], mail["Bcc"]) == ("kim@example.com", None)
    assert mail["Subject"] == "Join R&D Bcc: x@example.com on Skill Engine"
    assert mailbox.link.startswith("https://bot.example/admin/")
    use(mailbox.link, username="kim")
    assert member_named("kim").user.email == "kim@example.com"


@pytest.mark.parametrize("cause", ["error 451", "connection"])
def test_when_mail_fails_the_owner_gets_the_link(owner, mailbox, settings, cause):
    mailbox.refusal = "451 Try later"
    if cause == "connection":
        settings.EMAIL_USE_TLS = True  # which this server lacks
    page = as_owner(owner, "members/", email="kim@example.com", role="admin")
    assert "was not sent" in page.text and cause in page.text
    use(link_on(page), username="kim")
    assert member_named("kim").user.email == ""


def test_renewing_ends_the_earlier_link_and_revoking_ends_all(owner, mailbox):
    first = invite(owner, copy="")
    path = f"invitations/{INVITATIONS.get().id}/"
    assert not mailbox and not link_on(as_owner(owner, f"{path}renew/"))
    assert is_dead(first) and not is_dead(mailbox.link)
    third = link_on(as_owner(owner, f"{path}renew/", copy="on"))
    assert is_dead(mailbox.link) and not is_dead(third) and not INVITATIONS.get().was_mailed
    as_owner(owner, f"{path}revoke/")
    assert is_dead(third)
    actions = [action.partition(".")[2] for _, action, _ in audited(owner.organization)]
    assert actions == ["create", "renew", "renew", "revoke"]


def test_an_expired_link_looks_like_a_wrong_one_and_is_listed_for_a_month(owner, operator):
    link = invite(owner)
    INVITATIONS.update(expires_at=timezone.now())
    clean_up.function()
    assert is_dead(link) and "Expired" in operator.get(f"{ACME}members/").text
    wrong = [link, link[:-1], link.partition("?")[0], f"{link}%00"]
    assert len({Client().get(each, follow=True).text for each in wrong}) == 1
    INVITATIONS.update(expires_at=timezone.now() - timedelta(days=31))
    clean_up.function()
    assert not INVITATIONS.exists()


def test_wrong_links_are_limited_by_address_and_right_ones_are_not(owner):
    link = invite(owner)
    assert not any(is_dead(link) for _ in range(21))
    assert all(is_dead(f"{link}{number}") for number in range(20))
    assert Client().get(link, follow=True).status_code == 429
    assert Client(REMOTE_ADDR="192.0.2.7").get(link, follow=True).status_code == 200


def test_a_token_is_not_stored_logged_or_left_in_the_address(owner, caplog):
    caplog.set_level(logging.DEBUG, "skillengine")
    link = invite(owner)
    token = link.partition("=")[2]
    page = Client().get(link, follow=True)
    assert page.redirect_chain == [("/admin/join/", 302)] and "no-store" in page["Cache-Control"]
    logged = [(each.getMessage(), getattr(each, "fields", "")) for each in caplog.records]
    sessions = [each.get_decoded() for each in Session.objects.all()]
    assert "/admin/links/invitation" in str(logged)
    assert token not in str([page.text, page.client.cookies, logged, sessions, everything_stored()])


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"username": "OWNER"}, "already has this username"),
        ({"username": "two words"}, "valid username"),
        ({"username": "k" * 151}, "at most 150"),
        ({"username": "kim", "password": "short"}, "too short"),
        ({"username": "kim", "again": "something else"}, "passwords differ"),
    ],
)
def test_a_mistake_does_not_use_up_the_link(owner, typed, error):
    assert error in use(link := invite(owner), **typed).text
    assert not is_dead(link) and User.objects.count() == 1


def test_a_bad_invitation_is_refused(owner, monkeypatch):
    def answer(email, role="admin"):
        return as_owner(owner, "members/", email=email, role=role).text

    invite(owner)
    assert "valid email" in answer("kim\n@example.com")
    assert "valid choice" in answer("lee@example.com", "runtime")
    assert "has an invitation" in answer("KIM@example.com")
    monkeypatch.setattr(invitations, "MOST_INVITATIONS", 1)
    assert "Revoke some first" in answer("lee@example.com")
    assert INVITATIONS.count() == 1


def test_a_form_accepts_only_the_invitation_that_it_showed(owner, outsider):
    shown = Client().get(invite(owner), follow=True)
    shown.client.get(invite(outsider))
    assert DEAD in send(shown, username="kim").text
    assert INVITATIONS.count() == 2


def test_a_member_who_opens_a_link_keeps_their_role_and_leaves_it_working(owner, teammate):
    link = invite(owner, role="owner")
    client = log_in("teammate")
    assert "already a member" in client.get(link, follow=True).text
    client.post("/admin/join/", {"link": INVITATIONS.get().id, "password": NEW, "again": NEW})
    assert member_named("teammate").role == "member"
    logged_out = client.post("/admin/logout/", {"next": "/admin/join/"}, follow=True)
    assert "Create account" in logged_out.text


@pytest.mark.parametrize("change", ["remove/", "role/"])
def test_the_links_of_a_former_owner_end(owner, change):
    other = MembershipFactory(organization=owner.organization, role="owner")
    theirs, mine = invite(other), invite(owner, "lee@example.com")
    reset = link_on(as_owner(other, f"members/{owner.id}/reset/"))
    as_owner(owner, f"members/{other.id}/{change}", role="admin")
    assert (is_dead(theirs), is_dead(reset), is_dead(mine)) == (True, True, False)


def test_removal_ends_logins_and_invitations_to_the_person(owner, teammate):
    link, client = invite(owner), logged_in(teammate)
    User.objects.filter(username="teammate").update(email="Kim@example.com")
    as_owner(owner, f"members/{teammate.id}/remove/")
    assert is_dead(link)
    MembershipFactory(organization=owner.organization, user=teammate.user)
    assert not is_in(client)


def test_removal_names_the_working_keys_that_the_person_made(owner):
    other = MembershipFactory(organization=owner.organization, role="owner")
    create_key(other.actor, "admin", "Theirs")
    create_key(owner.actor, "admin", "Mine")
    revoke_key(other.actor, create_key(other.actor, "admin", "Ended")[0])
    page = as_owner(owner, f"members/{other.id}/remove/")
    assert "made still work: &quot;Theirs&quot;." in page.text


def test_someone_who_was_removed_can_log_in_to_accept(owner, teammate):
    as_owner(owner, f"members/{teammate.id}/remove/")
    (client := Client()).get(link := invite(owner))
    assert is_in(use(link, log_in("teammate", client=client)).client)


def test_an_old_login_goes_on_elsewhere_but_never_returns(owner, teammate, outsider):
    for organization in (outsider.organization, MembershipFactory().organization):
        MembershipFactory(organization=organization, user=teammate.user)
    old = logged_in(teammate)
    as_owner(owner, f"members/{teammate.id}/remove/")
    assert (is_in(old), is_in(old, "rival")) == (False, True)
    assert old.get("/api/v1/orgs/acme/specialists/").status_code == 404
    assert is_in(use(invite(owner), log_in("teammate")).client)
    assert not is_in(old)


@pytest.mark.parametrize("race", ["one link", "one name"])
def test_of_two_at_once_one_wins(transactional_db, owner, outsider, race):
    Installation.objects.create()
    first, second = (
        invitations.invite(o.actor, "k@example.com", "admin")[0] for o in (owner, outsider)
    )
    together = Barrier(2)

    def wins(invitation, name):
        together.wait()
        try:
            return bool(accept_as_newcomer(invitation, name, None))
        except Refusal:
            return False
        finally:
            connection.close()

    rival = (first, "lee") if race == "one link" else (second, "ÉMILE")
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(wins, *zip((first, "émile"), rival, strict=True))) == 1
