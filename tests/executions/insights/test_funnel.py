from uuid import uuid4

import pytest

from executions.insights import funnel
from skills.models import Skill, Version
from tests.admin_client import SUPPORT, logged_in
from tests.definitions import ask, end, flow, guidance
from tests.executions.admin.history import SCRIPT

URL = f"{SUPPORT}skills/paint/funnel/"
COLOURS = {"type": "choice", "options": ["Red", {"value": 2, "label": "Blue", "synonyms": ["sky"]}]}


def paint(**colour):
    pin = ask("pin", "note", validation={"regex": "[0-9]{4}"}, sensitive=True)
    note = ask("note", "done", validation={"type": "email"})
    return flow("paint", ask("colour", "pin", validation=COLOURS, **colour), pin, note, end("done"))


@pytest.fixture
def operator(owner):
    return logged_in(owner)


@pytest.fixture(autouse=True)
def published(api):
    api.publish("paint", paint())


def talk(api, *conversations):
    for texts in conversations:
        thread = uuid4().hex
        for text in texts:
            api.say(text, thread)


def funnel_of(slug="paint", number=1):
    return funnel.funnel_of(Version.across_organizations.get(skill__slug=slug, number=number))


def rejected(stage):
    return [(answer.text, answer.count) for answer in stage.rejected]


def draft():
    return Skill.across_organizations.get(slug="paint").draft


def set_draft(definition):
    Skill.across_organizations.filter(slug="paint").update(draft=definition)


def add(client, text="crimson", option='"Red"', step="colour"):
    form = {"version": 1, "step": step, "option": option, "text": text}
    return client.post(URL, form, headers={"HX-Request": "true"})


def test_it_counts_who_reached_each_step_and_how_they_ended(api, operator):
    talk(
        api,
        ["paint", "crimson", "red", "1234", "a@example.com"],
        ["paint", "Crimson!", "crimson", "teal"],
        ["paint", "cancel"],
        ["paint", "sky"],
    )
    stages = funnel_of().stages
    assert [(s.reached, s.waiting, s.endings) for s in stages.values()] == [
        (4, 0, {"attempts_exhausted": 1, "cancelled": 1}),
        (2, 1, {}),
        (1, 0, {}),
        (1, 0, {"finished": 1}),
    ]
    assert rejected(stages["colour"]) == [("crimson", 3), ("teal", 1)]
    page = operator.get(URL).text
    for words in ("Covers 4 runs", "The customer cancelled", "Still waiting", "3 times"):
        assert words in page


def test_it_covers_only_the_latest_runs_of_one_version(api, operator, monkeypatch):
    monkeypatch.setattr(funnel, "RUNS", 2)
    talk(api, ["paint", "oldest"], ["paint", "older"], ["paint", "old"])
    api.publish("paint", paint(name="Colour"))
    talk(api, ["paint", "newest"])
    assert rejected(funnel_of().stages["colour"]) == [("old", 1), ("older", 1)]
    assert "newest" in operator.get(URL).text
    assert "newest" not in operator.get(URL, {"version": 1}).text


def test_a_turn_that_switches_flows_is_a_rejected_answer_of_neither(api):
    api.publish("dye", flow("dye", ask("colour", validation=COLOURS, prefill_from=["message"])))
    talk(api, ["paint", "teal", "dye it", "mauve"])
    left, started = funnel_of().stages["colour"], funnel_of("dye").stages["colour"]
    assert (left.waiting, rejected(left)) == (1, [("teal", 1)])
    assert rejected(started) == [("mauve", 1)]


def test_sensitive_answers_leave_no_trace(api, operator):
    talk(api, ["paint", "red", "hunter", "98765", "4321", "banana 4321", "nope"])
    stages = funnel_of().stages
    assert (rejected(stages["pin"]), rejected(stages["note"])) == ([], [("nope", 1)])
    page = operator.get(URL).text
    assert not any(text in page for text in ("hunter", "banana", "••••"))


def test_a_question_that_has_since_become_sensitive_shows_no_answers(api, operator):
    talk(api, ["paint", "hunter"])
    set_draft(paint(sensitive=True))
    assert "hunter" not in operator.get(URL).text


def test_a_synonym_goes_into_the_draft_and_works_once_published(api, operator):
    talk(api, ["paint", "crimson"])
    for text, option in [("crimson", '"Red"'), ("Crimson!", '"Red"'), ("navy", "2")]:
        assert add(operator, text, option).status_code == 200
    red, blue = draft()["steps"][0]["input_validation"]["options"]
    assert red == {"value": "Red", "label": "Red", "synonyms": ["crimson"]}
    assert blue["synonyms"] == ["sky", "navy"]
    assert "In the draft, means" in operator.get(URL).text
    api.say("paint", "before")
    assert api.say("crimson", "before")["reply"].endswith("colour?")
    api.publish("paint", draft())
    api.say("paint", "after")
    assert api.say("crimson", "after")["reply"] == "pin?"


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"step": "gone"}, "question is no longer in the draft"),
        ({"step": "note"}, "no longer lists options"),
        ({"option": '"2"'}, "option is no longer in the draft"),
        ({"text": "Sky!"}, "already means “Blue”"),
        ({"text": " "}, "must have 1 to"),
        ({"text": "x" * 5000}, "must have 1 to"),
    ],
)
def test_a_synonym_that_cannot_be_added_says_why(operator, form, words):
    before = draft()
    assert words in add(operator, **form).json()["detail"]
    assert draft() == before


@pytest.mark.parametrize(
    "broken", [{}, {"steps": 3}, {"steps": [1, ask("colour", validation={"options": 7})]}]
)
def test_an_unfinished_draft_breaks_nothing(api, operator, broken):
    talk(api, ["paint", "crimson"])
    set_draft(broken)
    assert "crimson" in operator.get(URL).text
    assert "draft" in add(operator).json()["detail"]


def test_a_member_reads_answers_as_text_and_adds_nothing(api, operator, teammate):
    talk(api, ["paint", SCRIPT])
    member = logged_in(teammate)
    for client, is_author in ((member, False), (operator, True)):
        page = client.get(URL).text
        assert "&lt;script&gt;" in page
        assert "<img src=x" not in page
        assert ("a synonym of" in page) == is_author
    assert add(member).status_code == 403


def test_versions_with_nothing_to_show_say_so(api, operator):
    assert "No runs of version 1" in operator.get(URL).text
    api.publish("paint", guidance("paint"))
    assert "Version 2 is guidance" in operator.get(URL).text
    Version.across_organizations.filter(number=1).update(definition={"steps": 3})
    assert "damaged" in operator.get(URL, {"version": 1}).text
    assert {operator.get(URL, {"version": each}).status_code for each in ("9", "x")} == {404}
