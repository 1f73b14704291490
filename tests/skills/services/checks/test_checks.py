import pytest

from skills.services.checks import check
from skills.services.settings import SpecialistSettings
from tests.definitions import ask, call, end, flow, guidance, say, when

SETTINGS = SpecialistSettings(tools=["lookup"], default_language="ar")


def branching(*conditions, then=None):
    branch = {"conditions": list(conditions), "next_step_id": then}
    return flow("x", {"id": "c", "type": "condition", "branches": [branch]})


def question(**validation):
    return flow("x", ask("a", validation=validation))


@pytest.mark.parametrize(
    ("definition", "path", "words"),
    [
        ({"instructions": "x"}, "name", "required"),
        (guidance("x", instructions=" "), "instructions", "instructions or steps"),
        (flow("x", end("a"), instructions="x"), "instructions", "never both"),
        (guidance(), "trigger", "needs a topic"),
        (guidance("x", "\u200f"), "trigger.keywords.1", "empty"),
        (guidance("x", priority="1"), "priority", "whole number"),
        (guidance("x", trigger={"keyword": []}), "trigger.keyword", '"keywords"'),
        (guidance("x", instructions="x" * 50_001), "instructions", "50,000"),
        (guidance(*"x" * 300, trigger={"topics": ["y"] * 201}), "trigger.keywords", "500"),
        (guidance("x", red_lines=[{"rule": "r", "pattern": "("}]), "red_lines.0.pattern", "valid"),
        (guidance("x", escalation_rules=[{"reason": "r"}]), "escalation_rules.0", "fire on"),
        (flow("x", *[end(str(n)) for n in range(201)]), "steps", "200"),
        (flow("x", say("a", "Hi", "b")), "steps.0.next_step_id", 'no step "b"'),
        (flow("x", end("a"), end("a")), "steps.1.id", "already"),
        (flow("x", {**end("a"), "mesages": "x"}), "steps.0.mesages", '"messages"'),
        (flow("x", {"id": "a", "type": "wait"}), "steps.0.type", "one of"),
        (flow("x", say("a", " ")), "steps.0.messages", "empty"),
        (flow("x", say("a", "{{ a + b }}")), "steps.0.messages", "Only a path"),
        (flow("x", say("a", "{{|date}}")), "steps.0.messages", "Only a path"),
        (flow("x", say("a", "{{ a | upper }}")), "steps.0.messages", "formats are date, time"),
        (flow("x", say("a", "{{a|}}")), "steps.0.messages", "formats are"),
        (flow("x", say("a", "{{a|date|time}}")), "steps.0.messages", "only one format"),
        (flow("x", say("a", "{{a|date:short}}")), "steps.0.messages", "Nothing may follow"),
        (flow("x", say("a", "{{a|money}}")), "steps.0.messages", "money:USD"),
        (flow("x", say("a", "{{a|money:DOL}}")), "steps.0.messages", "currency"),
        (flow("x", say("a", "{{a|list:a+b}}")), "steps.0.messages", "list:name"),
        (flow("x", ask("a", help="{{a|day}}")), "steps.0.help", "formats are"),
        (flow("x", ask("a", sensitive=True, remember=True)), "steps.0.remember", "never kept"),
        (flow("x", ask("a", cues=[" "])), "steps.0.cues.0", "empty"),
        (flow("x", ask("context")), "steps.0.input_key", "reserved"),
        (
            flow(
                "x", {"id": "a", "type": "call_flow", "skill": "b", "input": {"now": "context.a"}}
            ),
            "steps.0.input.now",
            "reserved",
        ),
        (flow("x", call("a", "other")), "steps.0.tool_name", "not bound"),
        (branching(then="b"), "steps.0.branches.0.next_step_id", "no step"),
        (branching(when("context.a", "in", "b")), "steps.0.branches.0.conditions.0.value", "list"),
        (
            branching(when("context.a", "matches", r"(a)\1")),
            "steps.0.branches.0.conditions.0.value",
            "valid",
        ),
        (question(regex="(?=a)"), "steps.0.input_validation.regex", "valid"),
        (question(extract=True), "steps.0.input_validation.extract", "regex"),
        (question(prefer="past"), "steps.0.input_validation.prefer", "date"),
        (
            question(type="choice", options=["a"], options_from={"path": "p"}),
            "steps.0.input_validation.options",
            "not both",
        ),
        (
            branching({**when("context.a", "eq", 1), "value_from": "context.b"}),
            "steps.0.branches.0.conditions.0.value",
            "not both",
        ),
        (
            branching({**when("context.a", "eq", 1), "offset_days": 1}),
            "steps.0.branches.0.conditions.0.offset_days",
            "value_from",
        ),
        (
            flow("x", call("a", "lookup", arguments={"a": "x", "a.b": "x"})),
            "steps.0.tool_input.a",
            "both",
        ),
        (
            flow("x", call("a", "lookup", arguments={"a.999999999": "x"})),
            "steps.0.tool_input.a.999999999",
            "gaps",
        ),
        (question(min=1), "steps.0.input_validation.min", "number"),
        (question(type="number", min=2, max=1), "steps.0.input_validation.min", "above"),
        (question(type="choice"), "steps.0.input_validation.options", "needs options"),
        (
            question(type="choice", options=["Café", "CAFÉ"]),
            "steps.0.input_validation.options.1",
            "also",
        ),
    ],
)
def test_errors(definition, path, words):
    (error,) = check(definition, SETTINGS).errors
    assert error.path == path
    assert words in error.message


@pytest.mark.parametrize(
    ("definition", "path", "words"),
    [
        (flow("x", end("a"), end("b")), "steps.1", "No step leads"),
        (flow("x", say("a", "A", "b"), say("b", "B", "a")), "steps.0", "loop"),
        (flow("x", say("a", "{{order.id}} {{context.plan}}")), "steps.0.messages", "{{order.id}}"),
        (flow("x", say("a", {"en": "A", "ar": "أ"}, "b"), end("b", "ب")), "steps.1.messages", "en"),
        (flow("x", end("a", {"en": "A", "ar": "أ"}), title="أ"), "title", "in: en"),
        (flow("x", end("a"), title="Hi {{context.name}}"), "title", "not filled"),
        (flow("x", ask("a", prompt={"en": "A", "ar": "أ"}, label="أ")), "steps.0.label", "in: en"),
        (flow("x", ask("a", "b", cues=["To"]), ask("b", cues=["to"])), "steps.1.cues.0", '"a" too'),
        (guidance("Taken"), "trigger.keywords.0", "other-skill"),
        (guidance("x", tools=["other"]), "tools.0", "not bound"),
        (question(regex=r"\bطلب"), "steps.0.input_validation.regex", "English letters"),
    ],
)
def test_warnings(definition, path, words):
    report = check(definition, SETTINGS, owners_of=lambda term: ["other-skill"] * (term == "taken"))
    (warning,) = report.warnings
    assert (report.errors, warning.path) == ([], path)
    assert words in warning.message


def test_a_loop_through_a_question_is_fine():
    report = check(flow("x", ask("a", "b"), say("b", "{{a}}", "a")), SETTINGS)
    assert (report.errors, report.warnings) == ([], [])


def test_a_loop_through_another_flow_is_fine_since_that_may_ask():
    again = {"id": "a", "type": "call_flow", "skill": "identify", "on_failure_step_id": "b"}
    report = check(flow("x", again, say("b", "Once more.", "a")), SETTINGS)
    assert (report.errors, report.warnings) == ([], [])


@pytest.mark.parametrize("kind", ["date", "time"])
def test_a_date_or_time_that_customers_see_unformatted_is_warned_about(kind):
    def warnings(step):
        definition = flow("x", ask("a", "b", validation={"type": kind}), step)
        return check(definition, SpecialistSettings(region="US", time_zone="UTC")).warnings

    (warning,) = warnings(end("b", "{{a}}"))
    assert "{{a|" + kind + "}}" in warning.message
    assert warnings(end("b", "{{ a | " + kind + " }}")) == []
    assert warnings({"id": "b", "type": "transfer", "transfer_reason": "{{a}}"}) == []


def test_a_version_is_written_out_so_that_no_later_setting_changes_it():
    definition = check(question(type="choice", options=["A"]), SETTINGS).definition
    (step,) = definition.expanded()["steps"]
    assert (step["input_prompt"], step["max_attempts"]) == ({"ar": "a?"}, 3)
    assert check(definition.expanded(), SpecialistSettings()).definition == definition


def test_warnings_about_translations_stay_few_and_short():
    templates = [{"text": {f"en-{n}": "Hi"}} for n in range(2000)]
    warnings = check(guidance("x", response_templates=templates), SETTINGS).warnings
    assert (len(warnings), max(warning.message.count(",") for warning in warnings)) == (500, 4)
