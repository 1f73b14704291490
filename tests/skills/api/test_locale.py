"""A specialist's language, region and time zone, and the skills that depend on them."""

import json

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from skills.models import Skill
from tests.definitions import ask, flow, guidance, say
from tests.skills.api.samples import invalid_paths, refusal

PHONE = flow("call", ask("phone", validation={"type": "phone"}))
DATE = flow("visit", ask("day", validation={"type": "date"}))
PLAIN = flow("call", say("hello", "Hello"))
QUESTION = ["steps.0.input_validation.type"]


def test_no_route_makes_a_phone_question_live_without_a_region(api):
    api.publish("rolled", PHONE)
    api.publish("rolled", PLAIN)
    api.publish("off", PHONE)
    api.ok("put", "skills/off/toggle/", {"enabled": False})
    api.ok("post", "skills/", {"slug": "draft", "definition": PHONE})
    api.configure(region=None)

    for method, path, body in [
        ("post", "skills/", {"slug": "new", "definition": PHONE, "publish": True}),
        ("put", "skills/rolled/", {"definition": PHONE, "publish": True}),
        ("post", "skills/draft/publish/", {"force": True}),
        ("post", "skills/rolled/publish/", {"version": 1}),
        ("put", "skills/off/toggle/", {"enabled": True}),
    ]:
        assert invalid_paths(api.request(method, path, body)) == QUESTION, path
    for slug in ("new", "off"):
        bundle = {"format": 1, "skills": [{"slug": slug, "enabled": True, "definition": PHONE}]}
        response = Client(headers={"Authorization": f"Bearer {api.key}"}).post(
            f"{api.url}import/?publish=true&force=true",
            {"file": ContentFile(json.dumps(bundle).encode(), "bundle.json")},
        )
        assert "(region)" in refusal(response, 400, "invalid")["detail"]
    assert api.say("call")["reply"] == "Hello"


@pytest.mark.parametrize("setting", ["region", "time_zone"])
def test_a_setting_cannot_be_cleared_while_a_live_skill_needs_it(api, setting):
    api.publish("visit", DATE)
    [error] = refusal(api.request("patch", "", {setting: None}), 400, "invalid")["errors"]
    assert error["path"] == setting
    assert '"visit" reads dates' in error["message"]
    assert api.ok("get", "")[setting]
    api.ok("post", "skills/visit/unpublish/")
    assert api.configure(**{setting: None})[setting] is None


def test_a_new_specialist_uses_its_guidance_with_no_region_or_zone(api):
    api.ok("post", "../../specialists/", {"slug": "sales"})
    api.url = f"{api.org_url}specialists/sales/"
    api.publish("refunds", guidance("refund", escalation_rules=[{"keywords": ["chargeback"]}]))
    assert api.say("a refund, or I file a chargeback")["action"] == "transfer"


def test_a_new_default_language_relabels_no_draft(api, specialist):
    choice = ask("why", validation={"type": "choice", "options": ["Broken"]})
    explicit = flow("hi", say("hello", {"en": "Hello"}))
    for slug, definition in {"old": PLAIN, "explicit": explicit}.items():
        api.ok("post", "skills/", {"slug": slug, "definition": definition})
    api.ok("delete", "skills/old/")
    api.publish("returns", flow("return", choice))

    api.configure(default_language="ar")

    skills = {skill.slug: skill for skill in Skill.objects.of(specialist.organization_id)}
    assert {slug: skill.revision for slug, skill in skills.items()} == {
        "old": 2,
        "explicit": 1,
        "returns": 2,
    }
    assert skills["old"].draft["steps"][0]["messages"] == {"en": "Hello"}
    assert skills["returns"].draft["steps"][0]["input_validation"]["options"] == [
        {"value": "Broken", "label": {"en": "Broken"}}
    ]
    assert not api.ok("get", "skills/returns/")["has_unpublished_changes"]


def test_a_refused_change_of_language_rewrites_nothing(api):
    before = api.ok("post", "skills/", {"slug": "hello", "definition": PLAIN})
    assert invalid_paths(api.request("patch", "", {"default_language": "ar", "region": "Mars"}))
    assert api.ok("get", "skills/hello/") == before
