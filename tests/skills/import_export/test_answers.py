"""A skill's answer, in the formats that are not our own."""

import pytest

from tests.skills.api.samples import guidance, refusal
from tests.skills.import_export.test_routes import upload

TABLE = "text,skill,answer\nwhen do you open,hours,At nine.\nopen today?,hours,"


def answer_of(api):
    return api.ok("get", "skills/hours/")["definition"].get("answer")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", TABLE),
        ("a.jsonl", '{"text": "when", "skill": "hours", "answer": "At nine."}'),
        ("SKILL.md", "---\nname: hours\nmetadata:\n  answer: At nine.\n---\nSay when."),
        ("a.json", '{"name": "Hours", "instructions": "Say when.", "answer": "At nine."}'),
    ],
)
def test_an_answer_is_imported(api, name, data):
    assert upload(api, data, name).json()["created"] == ["hours"]
    assert answer_of(api) == "At nine."
    assert upload(api, data, name).json()["unchanged"] == ["hours"]


def test_a_table_keeps_translations_and_asks_before_it_overwrites_an_edit(api):
    definition = guidance(answer={"en": "At ten.", "fr": "À dix heures."})
    api.ok("post", "skills/", {"slug": "hours", "definition": definition})
    refusal(upload(api, TABLE, "a.csv"), 409, "would_overwrite")
    upload(api, TABLE, "a.csv", "?force=true")
    assert answer_of(api) == {"en": "At nine.", "fr": "À dix heures."}


def test_rows_with_different_answers_give_none(api):
    assert "different answers" in upload(api, f"{TABLE}Yes.", "a.csv").text
    assert answer_of(api) is None
