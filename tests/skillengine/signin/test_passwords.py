import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.test import Client

from tests.factories import PASSWORD

MISPLACED = "my-Secret-passw0rd"


def log_in(username, password="wrong", query=""):
    form = {"username": username, "password": password, "next": f"/admin/?q={MISPLACED}"}
    return Client().post(f"/admin/login/{query}", form).status_code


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
