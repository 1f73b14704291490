import json

import pytest

from skills.api.problems import refuse
from skills.editor.wording import worded
from skills.services.checks import check
from skills.services.errors import Invalid
from skills.services.settings import SpecialistSettings
from tests.definitions import ask, call, end, flow, guidance, say, when

SETTINGS = SpecialistSettings()


def question(**validation):
    return flow("x", ask("a", validation=validation))


def only_if(condition, **more):
    return guidance("x", trigger={"conditions": [condition | more]})


@pytest.mark.parametrize(
    ("draft", "words"),
    [
        (guidance("x", colour="red"), "This does not belong here. Remove it."),
        (guidance("x", red_lines=1), "This cannot be used here."),
        (flow("x", say("a", 1)), "This cannot be used here."),
        (question(type="choice", options=[{"value": []}]), "This cannot be used here."),
        (question(type="colour"), "This is not one of the choices."),
        (flow("x", {"id": "a", "type": "wait"}), "This is not one of the choices."),
        (flow("x", end("{a}"), end("{a}")), 'An earlier step already has the ID "{a}".'),
        (flow("x", ask("a.b")), "This name may have no dots, and no spaces at its ends."),
        (flow("x", call("a", "")), "Choose a tool."),
        (flow("x", call("a", "t")), 'The tool "t" is not ticked in the specialist\'s settings.'),
        (guidance("x", tools=["t"]), "specialist's settings, so it will not be offered."),
        (question(min=1), "This does not apply to this kind of answer. Clear it."),
        (question(extract=True), "This needs a pattern to find."),
        (question(type="choice", options=["a"], options_from={"path": "p"}), "data, not both."),
        (only_if(when("a", "eq", 1), value_from="b"), "with other data, not both."),
        (only_if(when("a", "eq", 1), offset_days=1), "Days can be added only to other data."),
        (only_if(when("a", "in", 1)), "“Is one of” needs a list."),
        (only_if(when("a", "matches", 1)), "“Fits the pattern” needs text."),
        (flow("x", say("a", "{{a + b}}")), "name of data may stand in braces: {{a + b}}."),
        (
            flow("x", say("a", {"en": "A", "ar": "أ"}, "b"), end("b", "B")),
            "translated into Arabic.",
        ),
        (flow("x", say("a", "Hi", "b")), 'There is no step "b".'),
    ],
)
def test_the_editor_words_a_problem_by_its_code(draft, words):
    report = check(draft, SETTINGS)
    (problem,) = worded(report.errors, report.warnings)
    assert problem["message"].endswith(words)


def test_the_api_gives_only_the_path_and_the_message():
    errors = check(flow("x", end("a"), end("a")), SETTINGS).errors
    assert json.loads(refuse(Invalid(errors)).content)["errors"] == [
        {"path": "steps.1.id", "message": 'An earlier step already has the id "a".'}
    ]
