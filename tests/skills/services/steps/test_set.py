import pytest

from skills.services.checks import check
from skills.services.events import StepRefused, ValuesSet
from skills.services.flow.tool_calls import ToolResult
from skills.services.settings import SpecialistSettings
from skills.services.text.masking import MASK
from tests.definitions import ask, call, end, flow
from tests.skills.services.chat import Chat


def setting(*assignments, then="done", **fields):
    listed = [{"key": key, "operation": how, "of": list(of)} for key, how, *of in assignments]
    return {"id": "set", "type": "set", "assignments": listed, "next_step_id": then, **fields}


def constant(value):
    return {"value": value}


def computed(operation, *values):
    step = setting(("x", operation, *(f"context.{at}" for at in range(len(values)))))
    chat = Chat({"f": flow("go", step, end("done"))})
    chat.say("go", context={str(at): value for at, value in enumerate(values)})
    return chat.outcome


@pytest.mark.parametrize(
    ("operation", "values", "result"),
    [
        ("add", [0.1, 0.2], 0.3),
        ("add", [1.5, "2.50", "٣"], 7),
        ("add", [2**53, 1], 2**53 + 1),
        ("subtract", [100.1, 100, 0.05], 0.05),
        ("multiply", [19.9, 3], 59.7),
        ("multiply", [-1.5, 0], 0),
        ("multiply", [1.23456789, 9.87654321], 12.193263111263526),
        ("count", [["a", None, "b"]], 3),
        ("count", [[]], 0),
        ("copy", [{"sku": "A"}], {"sku": "A"}),
        ("copy", [False], False),
    ],
)
def test_operations(operation, values, result):
    run = computed(operation, *values).run
    assert run.data == run.shown_data == {"x": result}
    assert type(run.data["x"]) is type(result)


@pytest.mark.parametrize(
    ("operation", "values", "detail"),
    [
        ("copy", [None], '"context.0" is missing.'),
        ("add", [1, None], '"context.1" is missing.'),
        *(("add", [1, bad], '"context.1" is not a number.') for bad in ("1,250", True, [1], "NaN")),
        ("add", [1, "9" * 20_000], '"context.1" is too large.'),
        ("add", [1e300, 1], '"context.0" is too large.'),
        ("multiply", [2**40, 2**40], '"x" would be too large.'),
        ("add", [10**17, 0.01], '"x" would be too large.'),
        ("count", ["abc"], '"context.0" is not a list.'),
    ],
)
def test_what_cannot_be_computed_fails_the_run(operation, values, detail):
    outcome = computed(operation, *values)
    assert (outcome.action, outcome.run.status, outcome.run.data) == ("transfer", "failed", {})
    assert outcome.all(StepRefused)[0].detail == detail


def test_assignments_read_earlier_ones():
    step = setting(("a", "copy", constant(2)), ("b", "multiply", "a", "a"), ("a", "add", "a", "b"))
    chat = Chat({"f": flow("go", step, end("done", "{{a}} {{b}}"))})
    assert chat.say("go").reply == "6 4"
    assert chat.outcome.all(ValuesSet) == [ValuesSet(step_id="set", values={"a": 6, "b": 4})]


def test_a_failure_stores_nothing_and_takes_the_failure_step():
    step = setting(("a", "copy", constant(2)), ("b", "copy", "context.b"), on_failure_step_id="no")
    turn = Chat({"f": flow("go", step, end("done"), end("no", "No."))}).say("go")
    assert (turn.reply, turn.execution.collected_data) == ("No.", {})


def test_copies_cannot_outgrow_the_run():
    step = setting(*((f"copy{n}", "copy", "context.big") for n in range(5)))
    chat = Chat({"f": flow("go", step, end("done"))})
    assert chat.say("go", context={"big": "x" * 300_000}).action == "transfer"
    assert "1 MB" in chat.outcome.run.failed_reason


def test_what_comes_of_a_secret_is_secret_but_reaches_tools():
    sent = []

    def echo(call):
        sent.append(call.arguments)
        return ToolResult({"got": call.arguments["n"]})

    steps = [
        ask("pin", "set", validation={"type": "number"}, sensitive=True),
        setting(("same", "copy", "pin"), ("next", "add", "same", constant(1)), then="send"),
        call("send", "check", "done", arguments={"n": "next"}),
        end("done", "{{same}} {{next|number}} {{send.got}}"),
    ]
    chat = Chat({"f": flow("go", *steps)}, tool=echo, tools=["check"])
    chat.say("go")
    turn = chat.say("739154")
    assert (sent, turn.reply) == ([{"n": 739155}], f"{MASK} {MASK} {MASK}")
    assert "73915" not in turn.model_dump_json() + str(chat.outcome.events)


def test_what_comes_of_a_card_number_is_masked():
    assert computed("add", "4111111111111111", 1).run.shown_data == {"x": MASK}


@pytest.mark.parametrize(
    ("assignments", "level", "path", "words"),
    [
        ([], "errors", "", "empty"),
        ([("now", "copy", "a")], "errors", ".0.key", "reserved"),
        ([("x", "copy", "a", "a")], "errors", ".0.of", "exactly one"),
        ([("x", "add")], "errors", ".0.of", "two or more"),
        ([("x", "add", constant(1), constant("one"))], "errors", ".0.of.1", "a number"),
        ([("x", "count", constant(3))], "errors", ".0.of.0", "a list"),
        ([("x", "copy", "a..b")], "errors", ".0.of.0", "name some data"),
        ([("x", "add", constant(1))], "warnings", ".0.of", "two or more"),
        ([("x", "copy", "typo")], "warnings", ".0.of.0", "No step sets"),
        ([("x", "add", "a", constant(1))], "warnings", ".0.of.0", "skips"),
        ([("x", "add", "b", constant(1))], "warnings", ".0.of.0", "not a number"),
    ],
)
def test_checks(assignments, level, path, words):
    questions = ask("a", "b", optional=True), ask("b", "set", validation={"type": "yes_no"})
    report = check(flow("go", *questions, setting(*assignments, then=None)), SpecialistSettings())
    (problem,) = getattr(report, level)
    assert problem.path == f"steps.2.assignments{path}"
    assert words in problem.message
