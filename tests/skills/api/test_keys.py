"""A key's last use, expiry and limit. `tests/access` takes a limited key to every route."""

from datetime import timedelta
from importlib import import_module
from io import StringIO
from threading import Thread

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone

from skills.actions.keys import create_key
from skills.models import ApiKey, Tool
from skills.roles import Actor
from tests.admin_client import ACME
from tests.api_client import Api, make_key
from tests.definitions import guidance
from tests.factories import SpecialistFactory
from tests.skills.api.samples import URL, refusal
from tests.skills.api.test_approval import bring

KEYS = ApiKey.across_organizations


@pytest.fixture
def limited(specialist):
    return Api(specialist, key=make_key(specialist.organization, "admin", specialist=specialist))


def test_last_use_is_written_once_a_minute(owner, operator, specialist):
    api = Api(specialist, key=create_key(owner.actor, "admin")[1])
    assert "No use recorded" in operator.get(f"{ACME}keys/").text

    def writes():
        sent = []
        with connection.execute_wrapper(
            lambda run, sql, *rest: sent.append(sql) or run(sql, *rest)
        ):
            api.ok("get", "")
        return sum(sql.startswith("UPDATE") for sql in sent)

    assert [writes(), writes()] == [1, 0]
    for seconds, expected in [(30, 0), (61, 1)]:
        KEYS.update(last_used_at=timezone.now() - timedelta(seconds=seconds))
        assert writes() == expected
    assert timezone.now() - KEYS.get().last_used_at < timedelta(seconds=30)
    assert "No use recorded" not in operator.get(f"{ACME}keys/").text


def test_a_read_does_not_wait_for_a_writer_to_note_its_use(transactional_db, owner, specialist):
    api, statuses = Api(specialist, key=create_key(owner.actor, "admin")[1]), []

    def read():
        statuses.append(api.request("get", "").status_code)
        connection.close()

    with transaction.atomic():
        specialist.save()
        (reader := Thread(target=read)).start()
        reader.join(10)
        assert statuses == [200]
    api.ok("get", "")
    assert KEYS.get().last_used_at


def test_a_key_made_on_the_page_reaches_one_specialist_until_it_expires(operator, specialist):
    other = SpecialistFactory(organization=specialist.organization)
    form = {"name": "Site", "role": "admin", "specialist": specialist.id, "days": 7}
    key = operator.post(f"{ACME}keys/", form, follow=True).context["secret"]
    assert round((KEYS.get().expires_at - timezone.now()) / timedelta(days=1)) == 7
    Api(specialist, key=key).configure(slug="renamed")
    specialist.refresh_from_db()
    Api(specialist, key=key).ok("get", "")
    refusal(Api(other, key=key).request("get", ""), 404, "not_found")
    KEYS.update(expires_at=timezone.now() - timedelta(seconds=1))
    refusal(Api(specialist, key=key).request("get", ""), 401, "unauthenticated")
    assert "Expired" in operator.get(f"{ACME}keys/").text


def test_a_key_cannot_be_limited_to_another_organizations_specialist(operator):
    form = {"name": "Site", "role": "admin", "specialist": SpecialistFactory().id}
    assert operator.post(f"{ACME}keys/", form).context["form"].errors.keys() == {"specialist"}


def test_the_command_takes_a_specialist_and_days(specialist):
    make = "create_key", "acme", "--role", "runtime"
    for wrong, cause in [("--days=0", "from 1 to"), ("--specialist=", "no specialist")]:
        with pytest.raises(CommandError, match=cause):
            call_command(*make, wrong)
    call_command(*make, "--specialist=support", "--days=30", stdout=StringIO())
    assert KEYS.get().specialist == specialist and KEYS.get().expires_at


def test_a_limited_key_cannot_help_itself_to_tools_or_models(api, limited):
    api.add_tool("own", url=URL)
    api.ok("post", "../../tools/", {"name": "theirs", "url": URL, "method": "POST"})
    api.ok("post", "../../models/", {"name": "theirs", "provider": "openai", "model": "m"})
    assert [tool["name"] for tool in limited.ok("get", "../../tools/")["results"]] == ["own"]
    for change in (
        {"tools": ["own", "theirs"]},
        {"tools": ["unknown"]},
        {"hand_over_tool": "theirs"},
        {"model": "theirs"},
    ):
        refusal(limited.request("patch", "", change), 403, "forbidden")
    bundle = {
        "skills": [{"slug": "a", "definition": guidance("a")}],
        "settings": {"tools": ["theirs"]},
        "tools": [{"name": "new", "url": URL}],
    }
    refusal(bring(limited, bundle, "settings=true"), 403, "forbidden")
    report = bring(limited, bundle).json()
    assert (report["created"], report["settings"]) == (["a"], [])
    assert "limited to one specialist" in report["warnings"][0]["message"]
    assert Tool.across_organizations.count() == 2
    assert limited.configure(persona="Kind")["tools"] == ["own"]


def test_older_keys_get_their_makers_from_the_audit_log(owner):
    create_key(owner.actor, "admin", "by hand")
    create_key(Actor.command(owner.organization_id), "admin", "by command")
    KEYS.update(made_by="")
    import_module("skills.migrations.0019_key_makers").name_makers(apps, None)
    assert dict(KEYS.values_list("name", "made_by")) == {"by hand": "owner", "by command": ""}
