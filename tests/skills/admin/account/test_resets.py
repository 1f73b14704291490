from contextlib import nullcontext
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from skills.jobs.worker import run_due
from skills.models import Job, PasswordReset
from skills.signin.sessions import authenticator_id
from tests.admin_client import ACME, logged_in
from tests.factories import UserFactory
from tests.skills.admin.account.steps import (
    NEW,
    as_owner,
    audited,
    forget,
    give_address,
    give_second_step,
    is_dead,
    is_in,
    log_in,
    reset_link,
    send,
    use,
)


def lock_out(name):
    for _ in range(5):
        log_in(name, "wrong")
    assert not is_in(log_in(name))


def guess_codes(client):
    return [client.post("/admin/login/code/", {"code": "1"}).status_code for _ in range(6)][-1]


@pytest.mark.parametrize("name", ["TeamMate", "KIM@example.com"])
def test_a_forgotten_password_is_reset_by_mail(teammate, mailbox, settings, name):
    settings.ALLOWED_HOSTS, settings.SKILLENGINE_PUBLIC_URL = ["*"], "https://bot.example"
    give_address(teammate, "kim@example.com")
    old = logged_in(teammate)
    lock_out("teammate")
    forget(name, Host="other.example")
    run_due()
    assert [mail["To"] for mail in mailbox] == ["kim@example.com"]
    assert mailbox.link.startswith("https://bot.example/")
    assert "too common" in use(mailbox.link, password="password").text
    assert not is_in(use(mailbox.link).client)
    assert User.objects.get(username="teammate").email == "kim@example.com"
    assert is_in(log_in("teammate", NEW)) and not is_in(old) and is_dead(mailbox.link)
    assert [action for _, action, _ in audited(teammate.organization)][-2:] == [
        "member.mail_reset",
        "member.reset_password",
    ]


def test_asking_reveals_no_account_and_is_limited(teammate, owner, mailbox):
    give_address(teammate, "kim@example.com")
    User.objects.create_user("by-provider", "sso@example.com")
    names = ["teammate", "owner", "nobody", "by-provider", "teammate"]
    assert len({forget(name).text for name in names * 4}) == 1
    assert forget("teammate").status_code == 429
    run_due()
    assert len(mailbox) == 1
    for number in range(5):
        Client(REMOTE_ADDR=f"192.0.2.{number}").post("/admin/forgot/", {"name": "teammate"})
        run_due()
    assert len(mailbox) == 3


def test_a_reset_mail_that_fails_is_sent_later(teammate, mailbox):
    give_address(teammate, "kim@example.com")
    mailbox.refusal = "451 Try later"
    forget("teammate")
    run_due()
    assert "451" in Job.objects.get(kind="password_reset").error
    mailbox.refusal = None
    Job.objects.update(due_at=timezone.now().replace(year=2020))
    run_due()
    assert not is_dead(mailbox.link) and PasswordReset.objects.count() == 1


def test_without_mail_an_owner_passes_on_a_link(owner, teammate):
    assert "ask an owner" in forget("teammate").text and not Job.objects.exists()
    first, second = reset_link(owner, teammate), reset_link(owner, teammate)
    assert is_dead(first) and is_in(log_in("teammate"))
    page = Client().get(second, follow=True)
    assert all("Password changed" in send(page).text for _ in range(2))  # a double click
    assert is_in(log_in("teammate", NEW))
    assert as_owner(owner, f"members/{owner.id}/reset/").status_code == 403


@pytest.mark.parametrize(
    "change", [{"password": "x"}, {"email": "a@example.com"}, {"is_active": 0}, None]
)
def test_a_link_ends_with_time_or_a_change_to_the_account(owner, teammate, change):
    page = Client().get(reset_link(owner, teammate), follow=True)
    if change:
        User.objects.filter(username="teammate").update(**change)
    else:
        PasswordReset.objects.update(expires_at=timezone.now())
    assert send(page).status_code == 404
    assert not User.objects.get(username="teammate").check_password(NEW)


def test_a_reset_skips_no_second_step_and_buys_no_guesses_at_it(owner, teammate):
    give_second_step(teammate)
    assert guess_codes(halfway := log_in("teammate")) == 429
    assert not is_in(use(reset_link(owner, teammate)).client)
    assert halfway.get("/admin/login/code/").status_code == 302
    assert not is_in(client := log_in("teammate", NEW))
    assert client.post("/admin/login/code/", {"code": "1"}).status_code == 429


def test_a_reset_works_in_a_browser_that_is_still_logged_in(owner, teammate):
    client = log_in("teammate")
    page = use(reset_link(owner, teammate), client)
    assert page.status_code == 200 and "Password changed" in page.text
    assert not is_in(client)
    assert is_in(log_in("teammate", NEW, client))


def test_an_owner_clears_a_second_step(owner, operator, teammate):
    give_second_step(teammate)
    assert "Clear second step" in operator.get(f"{ACME}members/").text
    as_owner(owner, f"members/{teammate.id}/clear-second-step/")
    assert is_in(log_in("teammate"))
    assert audited(owner.organization) == [("owner", "member.clear_second_step", "teammate")]


def test_people_set_their_own_address_by_a_link(teammate, owner, mailbox):
    form = {"email": "Kim@example.com"}
    logged_in(teammate).post("/admin/address/", form)  # not a recent login
    assert not mailbox
    (client := log_in("teammate")).post("/admin/address/", form)
    assert User.objects.get(username="teammate").email == ""
    assert "/admin/login/" in Client().get(mailbox.link, follow=True).redirect_chain[-1][0]
    assert is_dead(mailbox.link, logged_in(owner))
    assert "kim@example.com" in use(mailbox.link, client).text
    assert is_dead(mailbox.link, client)
    assert audited(owner.organization) == [("teammate", "member.change_address", "teammate")]


def rescue(*arguments):
    call_command("rescue", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


@pytest.fixture
def migrated(monkeypatch):
    monkeypatch.setattr("skillengine.management.commands.rescue.migrated_database", nullcontext)


def test_the_command_rescues_a_locked_out_owner(owner, migrated):
    give_second_step(owner)
    guess_codes(log_in("owner"))
    lock_out("owner")
    assert "still need their second step" in rescue("OWNER") and authenticator_id(owner.user)
    assert not AccessAttempt.objects.exists()
    use(rescue("owner", "--clear-second-step").split()[-1])
    assert is_in(log_in("owner", NEW))
    assert ("command line", "member.clear_second_step", "owner") in audited(owner.organization)


def test_the_rescue_works_where_links_and_passwords_are_paused(owner, migrated, monkeypatch):
    monkeypatch.setattr("skills.signin.spraying.MOST_WRONG_PASSWORDS", 1)
    assert all(is_dead(f"/admin/links/reset/?token={number}") for number in range(20))
    log_in("nobody")
    use(rescue("owner").split()[-1], client := Client())
    assert not is_in(log_in("owner", NEW))
    assert is_in(log_in("owner", NEW, client))


def test_the_command_does_not_choose_between_twins(owner, migrated):
    UserFactory(username="Owner")
    with pytest.raises(CommandError, match="Did you mean Owner or owner"):
        rescue("OWNER")
    assert "need an invitation" in rescue("Owner")
