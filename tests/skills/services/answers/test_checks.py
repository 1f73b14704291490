"""What a publish checks of a question's answer, and of the branches that compare it."""

import pytest

from skills.services.checks import check
from skills.services.settings import SpecialistSettings

TIME = {"type": "time"}
TOPPINGS = {"type": "choice", "multiple": True, "options": ["ham", "olives"]}
TOTAL = {"type": "set", "assignments": [{"key": "a", "operation": "add", "of": [{"value": 1}]}]}
COPY = {"type": "set", "assignments": [{"key": "a", "of": ["context.plan"]}]}
CALL = {"type": "call_flow", "skill": "identify", "result_key": "a"}


def question(validation, **more):
    step = {"type": "collect_input", "input_prompt": "Which?", "input_key": "a"}
    return step | {"input_validation": validation} | more


def errors(step, field="a", operator="eq", value=None):
    branch = {"conditions": [{"field": field, "operator": operator, "value": value}]}
    steps = [
        step | {"id": "first", "next_step_id": "fork"},
        {"id": "fork", "type": "condition", "branches": [branch]},
    ]
    data = {"name": "Flow", "trigger": {"keywords": ["go"]}, "steps": steps}
    return [
        f"{each.path}: {each.message}"
        for each in check(data, SpecialistSettings(region="US", time_zone="UTC")).errors
    ]


@pytest.mark.parametrize(
    ("validation", "words"),
    [
        (TIME | {"min": 9}, 'min: This must be a time such as "09:30"'),
        (TIME | {"max": "9am"}, "max: This must be a number, or a time"),
        (TIME | {"max": "24:00"}, "max: This must be a number, or a time"),
        ({"type": "number", "min": "09:00", "max": 5}, "min: This must be a number."),
        ({"type": "date", "min_days": 3, "max_days": 1}, "min_days: The minimum is above"),
        ({"type": "date", "min": 0}, 'min: This applies only to the type "number" or "time"'),
        (TIME | {"max_days": 0}, 'max_days: This applies only to the type "date"'),
        ({"multiple": True}, 'multiple: This applies only to the type "choice"'),
        ({"type": "choice", "options": ["Tea", "TEA"]}, "also means option 1"),
    ],
)
def test_a_validation_that_cannot_work_is_refused(validation, words):
    (error,) = errors(question(validation))
    assert words in error


@pytest.mark.parametrize(
    ("step", "condition", "words"),
    [
        (question(TIME), ("a", "gt", 17), "It is a time"),
        (question(TIME), ("a", "eq", "5pm"), "It is a time"),
        (question({"type": "number"}), ("a", "lt", "17:00"), "It is a number"),
        (question({"type": "name"}), ("a", "eq", True), "It is a text"),
        (question(TOPPINGS), ("a", "eq", "ham"), '"contains" one of "ham", "olives"'),
        (question(TOPPINGS), ("a", "in", ["ham", "olives"]), "It is a list"),
        (question(TOPPINGS), ("a", "contains", "tuna"), "It is a list"),
        (TOTAL, ("a", "eq", "many"), "It is a number"),
        (CALL, ("a", "eq", True), '"a.KEY"'),
    ],
)
def test_a_branch_that_could_never_be_taken_is_refused(step, condition, words):
    (error,) = errors(step, *condition)
    assert words in error


@pytest.mark.parametrize(
    ("step", "condition"),
    [
        (question(TIME | {"min": "22:00", "max": "02:00"}), ("a", "gte", "23:30")),
        (question({"type": "name"}), ("a", "contains", "San")),
        (question({"type": "choice", "options": ["Dứa", "Dừa"]}), ("a", "eq", "Dừa")),
        (question(TOPPINGS), ("a", "contains", "ham")),
        (question(TOPPINGS), ("a", "eq", ["ham", "olives"])),
        (question(TOPPINGS), ("a.0", "eq", "ham")),
        (question(TOPPINGS, optional=True), ("a", "eq", None)),
        (question({"type": "number"}, optional=True), ("a", "in", [None, 0])),
        (TOTAL, ("a", "gt", 100)),
        (COPY, ("a.tier", "eq", "gold")),
        (CALL, ("a.verified", "eq", True)),
        (CALL, ("a", "neq", None)),
    ],
)
def test_a_sound_branch_is_published(step, condition):
    assert errors(step, *condition) == []
