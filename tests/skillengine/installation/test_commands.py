import httpx
import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from skillengine.management.commands import create_org
from skills.models import Membership, Organization
from tests.factories import PASSWORD


def test_an_organization_and_its_key_work_from_an_empty_database(machine):
    made = machine.run("create_org", "acme", "--owner", "boss", SKILLENGINE_OWNER_PASSWORD=PASSWORD)
    assert made.returncode == 0, made.stderr
    (key,) = machine.run("create_key", "acme", "--role", "member").stdout.splitlines()

    # Neither command ties the database to a secret key, and API keys do not depend on one.
    with machine.serve(SKILLENGINE_SECRET_KEY="chosen later") as server:
        url = f"{server.url}/api/v1/orgs/acme/specialists/"
        headers = {"Authorization": f"Bearer {key}"}
        assert httpx.get(url, headers=headers).json()["results"] == []
        assert httpx.post(url, headers=headers, json={"slug": "a", "name": "A"}).status_code == 403


def test_create_org_makes_the_owner(db, monkeypatch):
    monkeypatch.setenv("SKILLENGINE_OWNER_PASSWORD", PASSWORD)
    call_command("create_org", "acme", owner="boss")
    member = Membership.objects.of(Organization.objects.get(slug="acme").id).get()
    assert (member.role, member.user.username) == ("owner", "boss")
    assert member.user.check_password(PASSWORD)
    assert not member.user.is_superuser


def test_an_existing_user_keeps_their_password(outsider, monkeypatch):
    monkeypatch.setenv("SKILLENGINE_OWNER_PASSWORD", "another long password")
    call_command("create_org", "acme", owner="outsider")
    user = User.objects.get()
    assert user.check_password(PASSWORD)
    assert user.memberships.count() == 2


def test_create_org_prompts_twice_at_a_terminal(db, monkeypatch):
    typed = iter([PASSWORD, "a slip", PASSWORD, PASSWORD])
    monkeypatch.delenv("SKILLENGINE_OWNER_PASSWORD", raising=False)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(create_org, "getpass", lambda prompt: next(typed))
    with pytest.raises(CommandError, match="differ"):
        call_command("create_org", "acme", owner="boss")
    call_command("create_org", "acme", owner="boss")
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    ("arguments", "password", "message"),
    [
        (["create_org", "acme"], "", "already"),
        (["create_org", "Not A Slug"], "", "lower-case"),
        (["create_org", "new", "--owner", "boss"], "", "SKILLENGINE_OWNER_PASSWORD"),
        (["create_org", "new", "--owner", "boss"], "short", "too short"),
        (["create_org", "new", "--owner", "two words"], PASSWORD, "username"),
        (["create_key", "nowhere", "--role", "admin"], "", "create_org"),
        (["create_key", "acme", "--role", "owner"], "", "invalid choice"),
        (["serve", "--port", "70000"], "", "--port"),
        (["serve", "--workers", "0"], "", "--workers"),
        (["serve", "--host", "a..b"], "", "--host"),
    ],
)
def test_bad_arguments_change_nothing(organization, monkeypatch, arguments, password, message):
    monkeypatch.setenv("SKILLENGINE_OWNER_PASSWORD", password)
    monkeypatch.setattr("sys.stdin.isatty", lambda: False)
    with pytest.raises(CommandError, match=message):
        call_command(*arguments)
    assert Organization.objects.get() == organization
    assert not User.objects.exists()
