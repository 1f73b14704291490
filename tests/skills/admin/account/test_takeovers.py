"""No order of steps gets acme's owner into an account that opens another organization."""

import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.test import Client

from skills.actions.members import add_member
from skills.jobs.worker import run_due
from skills.models import Invitation
from skills.roles import Actor
from skills.signin.sessions import authenticator_id
from tests.admin_client import logged_in
from tests.factories import PASSWORD, MembershipFactory
from tests.oidc_provider import running_provider
from tests.signing_in import use_provider
from tests.skillengine.signin.test_sso import CALLBACK, CONNECT, sign_on
from tests.skills.admin.account.steps import (
    NEW,
    as_owner,
    forget,
    give_address,
    give_second_step,
    invite,
    is_dead,
    is_in,
    log_in,
    member_named,
    reset_link,
    send,
    use,
)


@pytest.fixture(params=["another organization", "superuser"])
def move_beyond_owners(request, teammate, outsider):
    if request.param == "superuser":
        return lambda: User.objects.filter(username="teammate").update(is_superuser=True)
    return lambda: add_member(Actor.command(outsider.organization_id), "TEAMMATE", "owner")


def test_no_reset_and_no_clearing_of_the_second_step(owner, teammate, move_beyond_owners):
    give_second_step(teammate)
    move_beyond_owners()
    for action in ("reset", "clear-second-step"):
        assert as_owner(owner, f"members/{teammate.id}/{action}/").status_code == 403
    assert authenticator_id(teammate.user)


def test_an_earlier_reset_link_ends(owner, teammate, move_beyond_owners):
    opened = Client().get(reset_link(owner, teammate), follow=True)
    move_beyond_owners()
    assert send(opened).status_code == 404
    assert is_in(log_in("teammate"))


def test_a_link_does_not_follow_someone_who_moves(owner, teammate, outsider):
    link = reset_link(owner, teammate)
    as_owner(owner, f"members/{teammate.id}/remove/")
    MembershipFactory(organization=outsider.organization, user=teammate.user)
    assert is_dead(link)


def test_getting_an_account_back_ends_the_ways_in_that_were_left(owner, teammate):
    give_address(teammate, "owner@acme.example")
    SocialAccount.objects.create(user=teammate.user, provider="sso", uid="the owner")
    use(reset_link(owner, teammate))
    assert member_named("teammate").user.email == "" and not SocialAccount.objects.exists()


def test_opening_ones_own_invitation_gives_only_a_stranger_account(owner, outsider, mailbox):
    give_address(outsider, "boss@rival.example")
    link = invite(owner, "boss@rival.example", copy="")
    assert "already has this username" in use(link, username="Outsider").text
    client = use(link, username="boss@rival.example").client
    assert is_in(client) and not is_in(client, "rival")
    assert outsider.user.memberships.count() == 1 and is_in(log_in("outsider"), "rival")
    forget("boss@rival.example")
    run_due()
    [mail] = mailbox
    assert "account, outsider." in mail.get_content()


def test_joining_ends_every_way_in_that_an_owner_may_have_left(owner, teammate, outsider, mailbox):
    give_address(teammate, "owner@acme.example")
    SocialAccount.objects.create(user=teammate.user, provider="sso", uid="the owner")
    owners_login, handed = log_in("teammate"), reset_link(owner, teammate)
    forget("teammate")
    run_due()
    mailed = mailbox.link
    owners_login.post("/admin/address/", {"email": "later@acme.example"})
    confirmation = mailbox.link
    link, client = invite(outsider, copy=""), log_in("teammate")
    assert "differs from your current" in use(link, client, password=PASSWORD).text
    use(link, client)
    assert is_in(client) and is_in(client, "rival")
    assert not is_in(owners_login) and not is_in(log_in("teammate"))
    assert is_dead(handed) and is_dead(mailed) and is_dead(confirmation, client)
    assert member_named("teammate").user.email == "" and not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    ("invited", "ticked"), [("kim@example.com", {}), ("other@example.com", {"keep_address": "on"})]
)
def test_an_address_stays_if_proved_or_claimed(teammate, outsider, mailbox, invited, ticked):
    give_address(teammate, "kim@example.com")
    invite(outsider, invited)
    use(mailbox.link, log_in("teammate"), **ticked)
    assert member_named("teammate", "rival").user.email == "kim@example.com"


def test_a_link_mailed_to_the_owner_and_passed_on_plants_no_address(owner, outsider, mailbox):
    invite(owner, "owner@acme.example")
    use(mailbox.link, log_in("outsider"))
    assert member_named("outsider").user.email == ""


def test_someone_beyond_owners_keeps_their_password(teammate, move_beyond_owners):
    move_beyond_owners()
    third = MembershipFactory(role="owner")
    assert is_in(use(invite(third), log_in("teammate")).client, third.organization.slug)
    assert is_in(log_in("teammate"))


def test_joining_by_single_sign_on_keeps_only_that_way_in(teammate, outsider, settings):
    with running_provider(f"http://testserver{CALLBACK}") as issuer:
        use_provider(settings, issuer)
        sign_on(log_in("teammate"), "kim", CONNECT)
        sign_on(client := Client(), "kim")
        page = client.get(invite(outsider), follow=True)
        assert "Your password stops working" in page.text
        assert is_in(send(page).client, "rival")
    assert SocialAccount.objects.count() == 1
    assert not member_named("teammate").user.has_usable_password()


def test_joining_needs_a_recent_and_whole_login(teammate, outsider):
    link, stale = invite(outsider), logged_in(teammate)
    assert "Log in again" in stale.get(link, follow=True).text
    form = {"link": Invitation.across_organizations.get().id, "password": NEW, "again": NEW}
    stale.post("/admin/join/", form)
    give_second_step(teammate)
    assert "already has this username" in use(link, log_in("teammate"), username="teammate").text
    assert teammate.user.memberships.count() == 1
