import html
import re
from importlib import import_module

from django.apps import apps
from django.test import Client
from django.utils.html import strip_tags

from skills.actions.keys import create_key
from skills.actions.publishing.publisher import publish
from skills.models import AuditEntry
from tests.admin_client import ACME, SUPPORT
from tests.definitions import guidance
from tests.factories import PASSWORD


def text_of(page):
    return " ".join(html.unescape(strip_tags(page.text)).split())


def log(operator, **query):
    return text_of(operator.get(f"{ACME}audit/", query))


def test_a_specialist_keeps_its_entries_under_a_new_slug(api, operator):
    api.publish("refunds", guidance("refund"))
    api.configure(slug="help")
    assert "published version 1" in log(operator, specialist="help")

    entries = AuditEntry.across_organizations.exclude(specialist="")
    entries.update(specialist="support")  # as an earlier release left them
    import_module("skills.migrations.0016_audit_keys_and_slugs").follow_slugs(apps, None)
    assert set(entries.values_list("specialist", flat=True)) == {"help"}


def test_test_calls_and_exports_are_logged(tool, language_model, operator, specialist):
    operator.post(f"{ACME}tools/lookup/test/")
    operator.post(f"{ACME}models/{specialist.settings.model}/test/")
    operator.get(f"{SUPPORT}export/?format=yaml")
    operator.get(f"{SUPPORT}export/?format=nonsense")
    operator.get(f"{ACME}runs/?export=csv")
    shown = log(operator)
    assert "owner made a test call of the tool lookup" in shown
    assert "owner made a test call of the model" in shown
    assert re.findall(r"owner exported .+? as (\w+)", shown) == ["CSV", "yaml"]


def test_the_log_says_which_key_and_which_tool(tool, owner, operator):
    row, key = create_key(owner.actor, "admin", "Deploys")
    Client(headers={"Authorization": f"Bearer {key}"}).get(
        "/api/v1/orgs/acme/specialists/support/export/"
    )
    shown = log(operator)
    assert f"created the API key Deploys ({row.prefix}…)" in shown
    assert f"key Deploys ({row.prefix}…) exported" in shown
    assert "May now use lookup" in shown


def test_password_changes_and_lockouts_are_logged(operator):
    for old in ("wrong", PASSWORD):
        new = dict.fromkeys(("new_password1", "new_password2"), "a quite different one")
        operator.post("/admin/password_change/", {"old_password": old, **new})
    for _ in range(7):
        Client().post("/admin/login/", {"username": "owner", "password": "wrong"})
    shown = log(operator)
    assert (shown.count("changed the password of owner"), shown.count("locked owner out")) == (1, 1)


def test_versions_has_the_note_of_a_republish(api, owner, operator, specialist):
    api.publish("refunds", guidance("refund"))
    api.ok("post", "skills/refunds/unpublish/")
    publish(owner.actor, specialist.skills.get(), note="Back after the sale")
    shown = text_of(operator.get(f"{SUPPORT}skills/refunds/versions/"))
    assert re.findall(r"again by (\w+) on .+?: (Back after the sale)", shown) == [
        ("owner", "Back after the sale")
    ]
    assert shown.count(" again by ") == 1


def test_a_form_of_an_earlier_login_is_refused_in_words(owner):
    client = Client(enforce_csrf_checks=True)
    page = client.post(f"{ACME}keys/")
    assert (page.status_code, "Log in again" in page.text) == (403, True)
    answer = client.post(f"{ACME}keys/", headers={"HX-Request": "true"})
    assert "Log in again" in answer.json()["detail"]
