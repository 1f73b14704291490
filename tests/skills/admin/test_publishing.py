import re
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

import executions
import skillengine
import skills
from skills.admin.audit import SENTENCES
from skills.models import Skill, Version
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import ask, flow, guidance, say

SKILL = f"{SUPPORT}skills/refunds/"
PUBLISH, VERSIONS = f"{SKILL}publish/", f"{SKILL}versions/"


def skill():
    return Skill.across_organizations.get(slug="refunds")


def set_draft(draft):
    Skill.across_organizations.update(draft=draft, revision=skill().revision + 1)


@pytest.fixture(autouse=True)
def first_version(api):
    api.publish("refunds", guidance("refund", instructions="It takes five days."))


def test_only_the_revision_that_was_shown_is_published(operator):
    set_draft(guidance("refund", instructions="It takes ten days."))
    assert "<del>five</del><ins>ten</ins>" in operator.get(PUBLISH).text
    set_draft(guidance("refund", instructions="It takes two days."))
    again = operator.post(PUBLISH, {"revision": 2, "note": "Faster"}).text
    assert all(part in again for part in ("draft changed", "two</ins>", "Faster", 'value="3"'))
    assert skill().published.number == 1
    operator.post(PUBLISH, {"revision": 3, "note": "Faster"})
    assert (skill().published.number, skill().published.note) == (2, "Faster")
    assert "Nothing to publish" in operator.get(PUBLISH).text


def test_errors_block_and_warnings_do_not(operator):
    set_draft(flow("refund", say("hello", "Hi", "nowhere")))
    refused = operator.post(PUBLISH, {"revision": 2}).text
    assert "There is no step" in refused and "next_step_id" not in refused
    assert skill().published.number == 1
    set_draft(flow("refund", say("hello", "Hi"), ask("lost")))
    assert "No step leads here" in operator.get(PUBLISH).text
    operator.post(PUBLISH, {"revision": 3})
    assert skill().published.number == 2


@pytest.mark.parametrize("ticked", [True, False])
def test_guidance_is_switched_on_if_asked(operator, api, ticked):
    api.configure(prompt_assembler_enabled=False)
    set_draft(guidance("money back"))
    assert "Switch guidance on" in operator.get(PUBLISH).text
    operator.post(PUBLISH, {"revision": 2, "use_guidance": ticked})
    assert api.ok("get", "")["prompt_assembler_enabled"] is ticked


@pytest.mark.parametrize(
    "draft", [{}, {"steps": 3}, {"steps": [None, {"id": []}]}, {"name": "x", "7": {"trigger": 1}}]
)
def test_any_draft_and_a_damaged_version_are_explained(operator, draft):
    set_draft(draft)
    assert "before publishing" in operator.get(PUBLISH).text
    assert "too unfinished" in operator.get(f"{VERSIONS}compare/").text
    Version.across_organizations.update(definition=draft)
    assert "is damaged" in operator.get(PUBLISH).text
    assert "is damaged" in operator.get(f"{VERSIONS}compare/").text
    assert "is damaged" in operator.post(f"{VERSIONS}1/copy/", {"revision": 2}).text
    assert "Broken" in operator.get(VERSIONS).text


def test_rolling_back_copying_and_unpublishing(operator, api):
    api.publish("refunds", guidance("refund", instructions="It takes ten days."))
    assert "ten</del>" in operator.get(f"{VERSIONS}compare/?from=2&to=1").text
    operator.post(f"{VERSIONS}1/roll-back/")
    assert "five days" in api.say("refund")["prompt"]["text"]
    assert operator.post(f"{VERSIONS}1/copy/", {"revision": 1}).status_code == 409
    assert skill().draft["instructions"] == "It takes ten days."
    operator.post(f"{VERSIONS}1/copy/", {"revision": 2})
    assert skill().draft["instructions"] == "It takes five days."
    operator.post(f"{SKILL}unpublish/")
    assert not skill().is_live


@pytest.mark.parametrize("query", ["from=9", "to=x", "to=²", f"to={'9' * 5000}", "to=0", "from="])
def test_comparing_what_is_not_there(operator, query):
    assert operator.get(f"{VERSIONS}compare/?{query}").status_code == 404


def test_a_member_reads_versions_and_changes_nothing(teammate):
    member = logged_in(teammate)
    assert "hx-post" not in member.get(VERSIONS).text
    for url in (PUBLISH, f"{VERSIONS}1/roll-back/", f"{VERSIONS}1/copy/", f"{SKILL}unpublish/"):
        assert member.post(url).status_code == 403


def test_queries_do_not_grow_with_versions(operator, api):
    def queries_after_publishing(*keywords):
        for keyword in keywords:
            api.publish("refunds", guidance(keyword))
        with CaptureQueriesContext(connection) as queries:
            operator.get(VERSIONS)
        return len(queries)

    assert queries_after_publishing("a") == queries_after_publishing("b", "c", "d")


def test_the_audit_log_speaks_in_sentences_and_filters(operator, api):
    def log(query=""):
        return strip_tags(operator.get(f"{ACME}audit/?{query}").text)

    api.publish("refunds", guidance("money", name="Refunds {x} @"))
    api.publish("other", guidance("other", name="Other"))
    operator.post(f"{VERSIONS}1/roll-back/")
    operator.post(f"{ACME}keys/", {"name": "Website", "role": "runtime"})
    assert "owner rolled Refunds {x} @ back to version 1." in log()
    assert re.search(r"created the API key Website \(se_.+…\) with the runtime role", log())
    assert "Website" not in log("specialist=support") and "Other" in log("specialist=support")
    assert "Other" not in log(f"skill={skill().id}")
    assert "saved the draft" in log("drafts=on") and "saved the draft" not in log()
    assert operator.get(f"{ACME}audit/?skill=x").status_code == 404


def test_every_audited_action_has_a_sentence():
    apps = (skills, executions, skillengine)
    files = (file for app in apps for file in Path(app.__path__[0]).rglob("*.py"))
    sources = {file: file.read_text() for file in files}
    source = "".join(
        text
        for file, text in sources.items()
        if "actions" in file.parts or "record(" in text or "record_everywhere(" in text
    )
    subjects = "|".join({action.partition(".")[0] for action in SENTENCES})
    recorded = re.findall(rf'"((?:{subjects})\.\w+)"', source)
    recorded += re.findall(r'record\(\s*[\w.]+,\s*"(.+?)"', source)
    assert set(recorded) == set(SENTENCES)
    assert {sentence.count("@") for sentence in SENTENCES.values()} == {1}
