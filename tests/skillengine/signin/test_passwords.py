from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.test import Client
from django.utils import timezone

from skills.actions.invitations import invite
from tests.factories import PASSWORD, MembershipFactory

MISPLACED = "my-Secret-passw0rd"


def log_in(username, password="wrong", query="", client=None):
    form = {"username": username, "password": password, "next": f"/admin/?q={MISPLACED}"}
    return (client or Client()).post(f"/admin/login/{query}", form).status_code


def test_a_password_in_the_username_box_is_kept_nowhere(owner, caplog):
    caplog.set_level("DEBUG", "axes")
    statuses = [log_in(MISPLACED, query=f"?username={MISPLACED}") for _ in range(6)]
    assert statuses == [200] * 4 + [429] * 2  # as for a user, so it tells nobody who exists
    assert AccessAttempt.objects.get().failures_since_start == 5
    stored = [list(model._base_manager.values()) for model in apps.get_models()]
    assert MISPLACED not in f"{stored} {caplog.text}"
    assert log_in("owner", PASSWORD) == 302


def test_a_login_clears_that_users_failures(owner):
    assert [log_in(name) for name in ("owner", " owner ", "ｏwner")] == [200] * 3
    assert AccessAttempt.objects.get().failures_since_start == 3
    assert log_in("owner", PASSWORD) == 302
    assert not AccessAttempt.objects.exists()


def test_a_login_leads_to_no_other_site(owner):
    form = {"username": "owner", "password": PASSWORD, "next": "//other.example/"}
    assert (client := Client()).post("/admin/login/", form).url == "/admin/"
    assert client.get("/admin/login/?next=https://other.example/").url == "/admin/"


def test_someone_who_was_removed_meets_the_login_and_no_loop(owner, operator):
    owner.delete()
    assert "Log in" in operator.get("/admin/", follow=True).text


@pytest.mark.parametrize("path", ["/accounts/signup/", "/admin/signup/", "/accounts/login/"])
def test_there_is_no_sign_up(db, path):
    assert Client().get(path).status_code == 404


@pytest.mark.parametrize("name", ["owner", "nobody"])
def test_another_case_gives_no_more_guesses_and_tells_nobody_who_exists(owner, name):
    spellings = [name, name.upper(), name.title()] * 2
    assert [log_in(each) for each in spellings] == [200] * 4 + [429] * 2


def test_any_case_logs_in_but_older_twins_need_their_own(owner):
    assert log_in("OWNER", PASSWORD) == 302
    MembershipFactory(organization=owner.organization, user__username="Owner")
    assert [log_in(name, PASSWORD) for name in ("owner", "Owner", "OWNER")] == [302, 302, 200]


def test_someone_without_an_organization_logs_in_only_to_join_one(owner, teammate):
    teammate.delete()
    assert log_in("teammate", PASSWORD) == 200
    token = invite(owner.actor, "back@example.com", "member")[1]
    (client := Client()).get("/admin/links/invitation/", {"token": token})
    form = {"username": "teammate", "password": PASSWORD, "next": "/admin/join/"}
    assert "You join as" in client.post("/admin/login/", form, follow=True).text
    assert "You join as" in client.get("/admin/", follow=True).text


def test_many_names_from_one_address_pause_only_unknown_browsers(owner, teammate, monkeypatch):
    monkeypatch.setattr("skills.signin.spraying.MOST_WRONG_PASSWORDS", 3)
    usual = Client()
    assert log_in("owner", PASSWORD, client=usual) == 302
    usual.post("/admin/logout/")
    Client().get("/admin/links/reset/?token=is-no-password")
    assert [log_in(name) for name in ("a", "b", "c", "d", "owner")] == [200] * 3 + [429] * 2
    assert log_in("owner", PASSWORD) == 429
    assert log_in("teammate", PASSWORD, client=usual) == 429  # it is known only as the owner's
    assert log_in("OWNER", PASSWORD, client=usual) == 302
    assert log_in("teammate", PASSWORD, client=Client(REMOTE_ADDR="192.0.2.1")) == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=15))
    assert log_in("teammate", PASSWORD) == 302


@pytest.mark.parametrize("name", ["owner", "nobody"])
def test_one_name_from_many_addresses_is_paused(owner, teammate, monkeypatch, name):
    monkeypatch.setattr("skills.signin.spraying.MOST_WRONG_PASSWORDS", 3)
    clients = [Client(REMOTE_ADDR=f"2001:db8::{number}") for number in range(1, 5)]
    assert [log_in(name, client=each) for each in clients] == [200] * 3 + [429]
    assert log_in("teammate", PASSWORD, client=clients[0]) == 302


def test_only_someone_who_is_logged_in_is_asked_to_log_in_once_more(operator):
    assert "once more" in operator.get("/admin/login/again/").text
    assert "once more" not in Client().get("/admin/login/again/").text
