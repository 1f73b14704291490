"""A copy behaves like its original, and an import's settings and tools do no harm."""

import json
import os
import random
import re

import pytest
from django.core.files.base import ContentFile

from skills.models import Tool
from tests.admin_client import SUPPORT
from tests.api_client import Api
from tests.definitions import ask, call, end, flow, guidance, say
from tests.factories import OrganizationFactory, SpecialistFactory
from tests.skills.api.samples import everything_stored, refusal
from tests.skills.import_export.test_routes import bundle, run, upload

WORDS = ["return", "order", "visit", "invoice"]
SENTENCES = ["my lamp arrived broken", "when do you open", "can I pay by card"]
ASIDES = ["drop it", "lawyer", "crimson", "azure", "2", "10000001", "agent", "مرحبا", "warranty"]
COLOURS = [
    {"value": "red", "label": "Red", "synonyms": ["crimson"]},
    {"value": "blue", "label": "Blue", "synonyms": ["azure"]},
]


def empty(organization, slug="copy"):
    return Api(SpecialistFactory(organization=organization, slug=slug))


def imported(api, query="", **parts):
    response = upload(api, json.dumps({"format": 1, "skills": [], **parts}), query=query)
    assert response.status_code == 200, response.text
    return response.json()


def said(report):
    return "\n".join(each["message"] for each in report["warnings"])


def build(api, chance):
    """Skills share keywords and examples, and articles their words, so that ties decide."""
    api.add_tool("lookup", function="example_shop.order_lookup", read_only=True)
    api.configure(
        answered_by="engine",
        default_language=chance.choice(["en", "fr"]),
        cancel_phrases=["drop it"],
        escalation_rules=[{"keywords": ["lawyer"], "reason": "Legal"}],
        opening_hours={"mon": [["09:00", "17:00"]]},
        time_zone="UTC",
    )
    choice = {"type": "choice", "options": COLOURS}
    steps = ask("colour", "said", validation=choice), say("said", "So {{colour}}.")
    api.publish("colour", {"name": "Colour", "steps": list(steps)})
    for slug in chance.sample("abcdef", 6):
        trigger = {"keywords": chance.sample(WORDS, 2), "examples": chance.sample(SENTENCES, 1)}
        steps = (
            say("hi", f"Flow {slug}", "sub"),
            {"id": "sub", "type": "call_flow", "skill": "colour", "next_step_id": "find"},
            call("find", "lookup", "done", arguments={"order_number": {"value": "10000001"}}),
            end("done", f"Done {slug}"),
        )
        kinds = flow("", *steps, trigger=trigger), guidance(trigger=trigger, answer=f"Is {slug}.")
        api.publish(slug, kinds[slug in "ef"])
    api.ok("put", f"skills/{chance.choice('abcdef')}/toggle/", {"enabled": False})
    for years in chance.sample(["two", "six", "ten"], 3):
        api.ok(
            "post",
            "articles/",
            {
                "title": "How long is the warranty?",
                "text": f"The warranty is {years} years.",
                "language": "en",
            },
        )


def replies(api, conversations):
    turns = (
        api.say(text, thread=f"t{number}")
        for number, texts in enumerate(conversations)
        for text in texts
    )
    ids = r"[0-9a-f]{8}-?([0-9a-f]{4}-?){3}[0-9a-f]{12}"
    return [
        re.sub(ids, "", json.dumps([turn["messages"], [each["skill"] for each in turn["matches"]]]))
        for turn in turns
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("EXAMPLES", 1))))
def test_a_copy_gives_the_same_replies(api, organization, seed):
    chance = random.Random(seed)
    build(api, chance)
    conversations = [
        [first, *chance.choices(WORDS + ASIDES * 2, k=2)]
        for first in [*WORDS, *SENTENCES, "how long is the warranty", "lawyer"]
    ]
    conversations += [[word, "crimson"] for word in WORDS]
    expected = replies(api, conversations)
    for sign in ("So red.", "Done ", "The warranty is"):
        assert sign in str(expected)
    for number, format_ in enumerate(["json", "yaml", "folder"]):
        home = organization if number == seed % 3 else OrganizationFactory(slug=format_)
        copy = empty(home)
        exported = api.request("get", "export/", {"format": format_})
        name = exported["Content-Disposition"].split('"')[1]
        assert upload(copy, exported.content, name, "?publish=true").json()["warnings"] == []
        assert replies(copy, conversations) == expected
        assert copy.request("get", "export/", {"format": format_}).content == exported.content


def test_secrets_stay_behind(api, mock):
    url = f"{mock.url}/orders?shop=7&api_key=hunter2"
    tool = api.add_tool("lookup", url=url, headers={"Authorization": "Bearer hunter2"})
    text = api.request("get", "export/").text
    assert "hunter2" not in text and tool["signing_secret"] not in text
    assert upload(api, text, query="?settings=true").json()["tools"]["updated"] == []

    copy = empty(OrganizationFactory(slug="other"))
    report = upload(copy, text).json()
    assert "Authorization, api_key" in said(report)
    made = Tool.across_organizations.get(organization__slug="other")
    assert (made.url, made.headers) == (f"{mock.url}/orders?shop=7", {})
    assert report["signing_secrets"] == {"lookup": made.signing_secret}


def test_a_specialist_with_skills_takes_settings_only_when_asked(api, tmp_path):
    api.ok("post", "skills/", {"slug": "a", "definition": guidance("a", answer="Hello")})
    settings = {"persona": "Kind", "default_language": "fr"}
    before = everything_stored()
    assert "persona, default_language" in said(imported(api, settings=settings))
    assert imported(api, "?settings=true&dry_run=true", settings=settings)["settings"] == [
        *settings
    ]
    assert everything_stored() == before
    (tmp_path / "a.json").write_text(json.dumps({"format": 1, "skills": [], "settings": settings}))
    (tmp_path / "b.csv").write_text("text,skill\nhello there,a")
    run("import_skills", "acme", "support", tmp_path, "--with-settings")
    assert api.ok("get", "")["persona"] == "Kind"
    assert api.ok("get", "skills/a/")["definition"]["answer"] == {"en": "Hello"}


def test_an_empty_specialist_may_decline_and_a_refusal_leaves_nothing(api, mock):
    parts = {"settings": {"persona": "Kind"}, "tools": [{"name": "new", "url": mock.url}]}
    before = everything_stored()
    assert imported(api, "?settings=false", **parts)["settings"] == []
    broken = json.loads(bundle(a={"name": "A"})) | parts
    refusal(upload(api, json.dumps(broken), query="?publish=true"), 400, "invalid")
    unknown = json.loads(bundle()) | {"settings": {"persnoa": ""}}
    assert "settings.persnoa" in refusal(upload(api, json.dumps(unknown)), 400, "invalid")["detail"]
    assert everything_stored() == before


def test_when_a_tool_that_exists_is_changed(api, organization, mock):
    old, new = f"{mock.url}/old", f"{mock.url}/new"
    api.add_tool("secret", url=old, headers={"X-Key": "hunter2"})
    for name in ("shared", "own"):
        api.add_tool(name, url=old)
    empty(organization, "other").configure(hand_over_tool="shared")
    tools = [{"name": name, "url": new} for name in ("secret", "shared", "own")]
    assert imported(api, tools=tools)["tools"]["updated"] == []
    report = imported(api, "?settings=true&force=true", tools=tools)
    urls = dict(Tool.across_organizations.values_list("name", "url"))
    assert urls == {"secret": old, "shared": old, "own": new}
    assert "another address" in said(report) and "also used by other" in said(report)


def test_what_is_not_here_is_not_named(api):
    settings = {"model": "big", "fallback_model": "small", "classify": "model", "persona": "Kind"}
    settings |= {"hand_over_tool": "desk", "tools": ["gone", "unregistered"]}
    report = imported(api, settings=settings, tools=[{"name": "unregistered", "function": "x"}])
    assert report["settings"] == ["persona"]
    assert all(f'"{name}"' in said(report) for name in ("big", "small", "desk", "gone", "x"))


def test_retention_is_taken_only_while_there_is_no_history(api):
    assert "deleted after 30 days" in said(imported(api, settings={"retention_days": 30}))
    api.say("hello")
    for days in (1, None):
        report = imported(api, "?settings=true", settings={"retention_days": days})
        assert "retention_days is not taken" in said(report)
    assert api.ok("get", "")["retention_days"] == 30


def test_saved_tests_are_run_with_the_settings_that_come(api):
    api.publish("a", flow("lawyer", say("hi", "Hi")))
    api.ok(
        "post",
        "tests/",
        {"name": "T", "turns": [{"text": "lawyer", "expect": {"reply_contains": "Hi"}}]},
    )
    data = json.loads(bundle(b=guidance("other")))
    data["settings"] = {"escalation_rules": [{"keywords": ["lawyer"], "reason": "Legal"}]}
    response = upload(api, json.dumps(data), query="?publish=true&settings=true")
    assert "would break a saved test" in response.text


def test_the_preview_offers_the_settings(operator, api, mock):
    api.publish("a", guidance("a"))
    data = json.loads(bundle()) | {"settings": {"tools": ["new"]}}
    data["tools"] = [{"name": "new", "url": mock.url}]

    def send(**fields):
        file = ContentFile(json.dumps(data), "a.json")
        return operator.post(f"{SUPPORT}exchange/", {"file": file, **fields}).text

    assert mock.url in send() and 'name="fingerprint"' not in send()
    ticked = {"settings_offered": "true", "settings": "on"}
    seen = re.search(r'name="fingerprint" value="(\w+)"', send(**ticked))[1]
    assert "since the preview" in send(fingerprint=seen)
    assert (
        send(fingerprint=seen, **ticked).count(Tool.across_organizations.get().signing_secret) == 1
    )
    assert api.ok("get", "")["tools"] == ["new"]
