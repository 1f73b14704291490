"""Titles, calls and the other building blocks of a conversation, through files and back."""

import json
from itertools import permutations

import pytest

from skills.actions.exporting import export_skills
from skills.actions.importing.applying import import_skills
from skills.editor.diff import compare
from skills.import_export.formats import write
from skills.import_export.reading import read
from skills.import_export.skill_set import File, PortableSkill, PortableTest, SkillSet
from skills.models import Version
from skills.roles import Actor
from skills.services.definition import Definition
from skills.services.errors import Invalid
from skills.services.validation.parsing import parse
from tests.definitions import ask, end, flow, guidance
from tests.skills.api.samples import everything_stored


def calling(slug, **fields):
    return {"id": "call", "type": "call_flow", "skill": slug, **fields}


SUM = {"key": "no", "operation": "add", "of": ["007", {"value": 1.5}, {"value": "1.10"}]}
BOOKING = flow(
    "book",
    ask(
        "at",
        validation={"type": "time", "min": "09:00", "max": "17:30"},
        label="no",
        help={"no": "12:30"},
        cues=["on", "1"],
        optional=True,
        correctable=False,
        remember=True,
    ),
    ask("day", validation={"type": "date", "min_days": -1, "max_days": 30}),
    ask("extras", validation={"type": "choice", "options": ["a", "b"], "multiple": True}),
    {"id": "sum", "type": "set", "assignments": [SUM]},
    calling("007", input={"on": "at", "off": {"value": None}}, result_key="null"),
    {"id": "over", "type": "transfer", "team": "2", "messages": "{{no|money:USD}}"},
    title="yes",
    escalation_rules=[{"moves": ["dont_know"], "team": "off"}],
)
EXPECT = {"move": None, "offer": "resume", "clarifying": ["007"], "pending_data": {"at": "19:30"}}
SCRIPT = {"turns": [{"text": "no", "time_zone": "Asia/Dubai", "thread": "007", "expect": EXPECT}]}
CALLS = {
    "top": flow("top", calling("middle")),
    "middle": flow("middle", calling("bottom")),
    "bottom": flow("bottom", end("done", "Done")),
}


@pytest.fixture
def actor(specialist):
    return Actor.command(specialist.organization_id)


@pytest.fixture
def bring(actor, specialist):
    return lambda *files, **how: import_skills(actor, specialist, read(files), **how)


def bundle(*slugs):
    skills = [{"slug": slug, "definition": CALLS[slug]} for slug in slugs]
    return File("b.json", json.dumps({"format": 1, "skills": skills}).encode())


@pytest.mark.parametrize("format", ["json", "yaml", "folder"])
@pytest.mark.parametrize("definition", [BOOKING, parse(Definition, BOOKING).expanded()])
def test_every_block_is_read_back(format, definition):
    tests = [PortableTest("One", SCRIPT)]
    back = read(write(SkillSet([PortableSkill("book", definition)], tests=tests), format))
    assert (back.skills[0].definition, back.tests[0].script) == (definition, SCRIPT)


def test_an_agent_skill_keeps_its_title_and_its_rules():
    rules = [{"moves": ["human"], "team": "billing"}]
    definition = guidance("a", title={"en": "Bills", "ar": "الفواتير"}, escalation_rules=rules)
    files = write(SkillSet([PortableSkill("a", definition)]), "agent-skills")
    assert read(files).skills[0].definition == definition


def test_camel_case_knows_the_blocks():
    sum_ = {"key": "totalDue", "operation": "ADD", "of": ["{{netPrice}}", 2, {"value": 1}]}
    steps = [
        {"id": "a", "type": "set", "assignments": [sum_], "onFailureStepId": "b"},
        {"id": "b", "type": "callFlow", "skill": "x", "input": {"userId": "id"}, "resultKey": "r"},
    ]
    record = {"name": "A", "title": "B", "escalationRules": [{"moves": ["dontKnow"]}]}
    skill_set = read([File("a.json", json.dumps(record | {"steps": steps}).encode())])
    definition = parse(Definition, skill_set.skills[0].definition).expanded()
    assert (definition["title"], skill_set.warnings) == ({"en": "B"}, [])
    assert definition["escalation_rules"][0]["moves"] == ["dont_know"]
    assert definition["steps"][0]["assignments"] == [
        {"key": "totalDue", "operation": "add", "of": ["netPrice", {"value": 2}, {"value": 1}]}
    ]
    assert definition["steps"][1]["input"] == {"userId": "id"}


@pytest.mark.parametrize("order", list(permutations(CALLS))[::2])
def test_flows_that_call_each_other_import_in_any_order(bring, api, order):
    assert bring(bundle(*order), publish=True).warnings == []
    assert api.ok("post", "messages/", {"thread": "t", "text": "top"})["reply"] == "Done"


def test_a_missing_called_flow_is_named(bring):
    (warning,) = bring(bundle("top", "middle"), dry_run=True).warnings
    assert '"middle" calls "bottom"' in warning.message
    for dry_run in (True, False):
        with pytest.raises(Invalid) as refusal:
            bring(bundle("top", "middle"), publish=True, dry_run=dry_run)
        assert [each.path for each in refusal.value.problems] == ["b.json, skills.1, steps.0.skill"]


def test_an_export_says_what_a_flow_needs():
    skill_set = SkillSet([PortableSkill(slug, CALLS[slug]) for slug in ("middle", "top")])
    middle, top = write(skill_set, "folder")
    assert top.data.startswith(b'# This flow needs the flows that it calls: "middle".\n')
    assert [(each.path, '"bottom"' in each.message) for each in skill_set.warnings] == [
        ("middle", True)
    ]
    assert write(read([middle]), "folder") == [middle]


def test_a_table_gives_a_title_only_to_a_skill_that_it_creates(bring, api):
    old = {"name": "lost_card", "trigger": {"examples": ["a"]}, "instructions": "Block it."}
    api.publish("lost_card", old)
    api.ok("post", "skills/lost_card/unpublish/")
    rows = "text,skill,instructions\na,lost_card,Block it.\nb,طلب_جديد,Help.\n"
    plan = bring(File("t.csv", rows.encode()), publish=True)
    assert [change.after.draft.get("title") for change in plan.changes] == [None, "طلب جديد"]
    assert plan.warnings == []


def test_a_version_that_lacks_keys_added_since_is_unchanged(bring, api, actor, specialist):
    api.publish("size", flow("buy", ask("size", "over"), {"id": "over", "type": "transfer"}))
    old = Version.across_organizations.get().definition
    question, transfer = old["steps"]
    del old["title"], transfer["team"]
    for key in ("label", "help", "cues", "optional", "correctable", "remember"):
        del question[key]
    for key in ("multiple", "min_days", "max_days"):
        del question["input_validation"][key]
    Version.across_organizations.update(definition=old)

    before, skill = everything_stored(), specialist.skills.get()
    assert not api.ok("get", "skills/size/")["has_unpublished_changes"]
    assert compare(skill.published.read(), parse(Definition, skill.draft)) == []
    api.ok("post", "skills/size/publish/")
    assert everything_stored() == before
    for skill_set in SkillSet([PortableSkill("size", old)]), export_skills(actor, specialist):
        assert bring(*write(skill_set, "json"), publish=True).slugs("unchanged") == ["size"]
    assert Version.across_organizations.count() == 1
