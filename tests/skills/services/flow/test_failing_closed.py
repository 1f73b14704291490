"""A step never acts on what it could not read."""

from dataclasses import replace

import pytest

from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.flow.tool_calls import BoundTool, ToolResult
from skills.services.validation.parsing import parse
from tests.definitions import ask, call, end, flow, guidance, say, when
from tests.skills.services.chat import Chat, catalog_with

YES_NO = {"type": "yes_no"}
TIMED_OUT = ToolResult(error="The tool did not answer in time.", outcome_unknown=True)


def fork(*conditions, **fields):
    branch = {"conditions": list(conditions), "next_step_id": "held"}
    ways = {"branches": [branch], "default_next_step_id": "otherwise", **fields}
    steps = [end(name, name) for name in ("held", "otherwise", "failure")]
    return [{"id": "fork", "type": "condition", **ways}, *steps]


def chat_with(tool, *steps, results=()):
    """`chat.calls` has what the tool `t` was sent."""
    results = iter(results)
    chat = Chat({"f": flow("go", *steps)}, tools=["t"])
    chat.catalog, chat.calls = replace(chat.catalog, tools={"t": tool}), []
    chat.tool = lambda sent: chat.calls.append(sent) or next(results, ToolResult("done"))
    return chat


@pytest.mark.parametrize("operator", ["gt", "gte", "lt", "lte"])
@pytest.mark.parametrize("total", ["1,250.00", "$90", "", None, True, [250], {}, "2026-01-01"])
def test_an_ordering_on_an_unreadable_value_fails_the_step(operator, total):
    condition, context = when("context.total", operator, 100), {"total": total}
    turn = Chat({"f": flow("go", *fork(condition))}).say("go", context=context)
    assert (turn.transfer.code, turn.execution.status) == ("condition_failed", "failed")
    assert "context.total" in turn.transfer.reason
    caught = Chat({"f": flow("go", *fork(condition, on_failure_step_id="failure"))})
    assert caught.say("go", context=context).reply == "failure"


@pytest.mark.parametrize(("total", "reply"), [(None, "otherwise"), (101, "held"), (9, "otherwise")])
def test_an_earlier_condition_can_guard_an_ordering(total, reply):
    steps = fork(when("context.total", "neq", None), when("context.total", "gt", 100))
    assert Chat({"f": flow("go", *steps)}).say("go", context={"total": total}).reply == reply


def test_in_a_trigger_an_unreadable_value_just_does_not_hold():
    skill = guidance("go", trigger={"conditions": [when("context.total", "gt", 100)]})
    turn = Chat({"g": skill}).say("go", context={"total": "1,250.00"})
    assert (turn.abstain, turn.degraded) == (True, False)


@pytest.mark.parametrize("gap", [None, "", " "])
@pytest.mark.parametrize(
    ("operator", "found", "wanted", "reply"),
    [
        ("eq", ..., ..., "otherwise"),
        ("neq", ..., ..., "held"),
        ("in", ..., [None, ""], "otherwise"),
        ("contains", "a@example.com", ..., "otherwise"),
        ("matches", "a@example.com", ..., "otherwise"),
        ("eq", "A@example.com", "a@example.com", "held"),
    ],
)
def test_missing_data_matches_no_other_data(gap, operator, found, wanted, reply):
    condition = {"field": "context.a", "operator": operator, "value_from": "context.b"}
    context = {key: gap if each is ... else each for key, each in (("a", found), ("b", wanted))}
    assert Chat({"f": flow("go", *fork(condition))}).say("go", context=context).reply == reply


SIZES = {"type": "choice", "options": [{"value": "s", "label": "Small"}, {"value": "l"}]}
ITEMS = {"type": "choice", "options_from": {"path": "context.items", "value": "sku"}}


@pytest.mark.parametrize(
    ("validation", "condition", "words"),
    [
        (YES_NO, when("a", "eq", "yes"), "true or false"),
        (YES_NO, when("collected_data.a", "neq", "No"), "true or false"),
        (YES_NO, when("a", "in", ["yes", "y"]), "true or false"),
        (YES_NO, when("a", "contains", "yes"), "true or false"),
        (SIZES, when("a", "eq", "Small"), 'not its label: "s", "l"'),
        (SIZES, when("a", "in", ["s", "m"]), 'never "m"'),
        (SIZES, when("a", "contains", "small"), "not its label"),
        (SIZES, when("a", "matches", "^sm"), "not its label"),
        (SIZES, when("a", "gt", 3), "holds for no answer"),
        (SIZES, when("a.label", "eq", "Small"), 'Compare "a"'),
        (ITEMS, when("a", "eq", "K-1"), '"a.sku"'),
        ({"type": "number"}, when("a", "eq", "three"), "a number"),
        ({"type": "number"}, when("a", "gt", "1,000"), "needs a number"),
        ({"type": "date"}, when("a", "eq", "tomorrow"), "a date"),
        ({}, when("a", "eq", True), "a text"),
        (YES_NO, when("renamed", "eq", True), 'No step sets "renamed"'),
        ({}, {"field": "a", "operator": "eq", "value_from": "old.id"}, 'No step sets "old"'),
    ],
)
def test_a_branch_that_could_never_be_taken_is_not_published(validation, condition, words):
    data = flow("go", ask("a", "fork", validation=validation), *fork(condition))
    (error,) = check(data, catalog_with({}).settings).errors
    assert error.path.startswith("steps.1.branches.0.conditions.0.")
    assert words in error.message


def test_a_flow_that_only_its_host_starts_may_branch_on_the_hosts_data():
    steps = fork(when("vip", "eq", True), on_failure_step_id="failure")
    report = check({"name": "Started", "steps": steps}, catalog_with({}).settings)
    assert (report.errors, [each.message for each in report.warnings]) == (
        [],
        ['No step sets "vip".'],
    )


@pytest.mark.parametrize(
    ("validation", "value", "answer", "ending"),
    [
        (YES_NO, "no", "no", "condition_failed"),
        (SIZES, "Small", "small", "condition_failed"),
        (SIZES, "an option that was removed", "small", "finished"),
    ],
)
def test_a_version_published_with_such_a_branch_fails_there(validation, value, answer, ending):
    chat = Chat({"f": flow("go", end("a"))})
    data = flow("go", ask("a", "fork", validation=validation), *fork(when("a", "eq", value)))
    old = replace(chat.catalog.skills["id-f"], definition=parse(Definition, data))
    chat.catalog = replace(chat.catalog, skills={"id-f": old})
    chat.say("go")
    assert chat.say(answer).execution.end_reason == ending


def schema(**fields):
    return {"type": "object", "properties": {"id": {"type": "string"}}, **fields}


NESTED = {"properties": {"to": {"$ref": "#/$defs/to"}}, "$defs": {"to": schema()}}


@pytest.mark.parametrize(
    ("name", "parameters", "takes_query", "value", "sent"),
    [
        ("id", None, False, None, None),
        ("id", {"type": "object"}, False, None, None),
        ("id", schema(required=["id"]), False, None, None),
        ("id", schema(), False, None, {}),
        ("to.id", NESTED, False, None, {}),
        ("id", None, True, "", None),
        ("id", None, True, [], None),
        ("id", None, True, {"ids": [None, " "]}, None),
        ("id", {"allOf": [{"$ref": "#/$defs/to"}], "$defs": {"to": schema()}}, False, None, {}),
        ("id", {"allOf": [schema(), {"required": ["id"]}]}, False, None, None),
        ("id", None, False, "", {"id": ""}),
        ("id", None, True, 0, {"id": 0}),
        ("id", None, True, False, {"id": False}),
        ("id", schema(), False, 7, None),
        ("id", schema(), False, "7", {"id": "7"}),
    ],
)
def test_a_call_needs_its_arguments(name, parameters, takes_query, value, sent):
    step = call("r", "t", arguments={name: "context.id"}, on_failure_step_id="failure")
    tool = BoundTool("t", "", parameters, takes_query=takes_query)
    chat = chat_with(tool, step, end("failure", "Failed. {{r.error}}"))
    reply = chat.say("go", context={"id": value}).reply
    assert [each.arguments for each in chat.calls] == ([] if sent is None else [sent])
    assert reply.startswith("Failed. The argument") == (sent is None)


def trying_again(retry="pay"):
    return (
        call("pay", "t", arguments={"amount": "context.amount"}, on_failure_step_id="again"),
        ask("again", retry, validation=YES_NO),
        call("pay_again", "t", arguments={"amount": "context.amount"}),
    )


@pytest.mark.parametrize("retry", ["pay", "pay_again"])
def test_a_repeat_keeps_its_id_while_the_outcome_is_unknown(retry):
    tool = BoundTool("t", "", None, is_repeatable=True)
    chat = chat_with(tool, *trying_again(retry), results=[TIMED_OUT])
    chat.say("go", context={"amount": 50})
    assert chat.say("yes").action == "end"
    assert chat.calls[0] == chat.calls[1]


def test_a_repeat_that_fails_settles_nothing_and_other_arguments_are_another_call():
    results = [TIMED_OUT, ToolResult(error="Unreachable."), TIMED_OUT]
    tool = BoundTool("t", "", None, is_repeatable=True)
    chat = chat_with(tool, *trying_again(), results=results)
    for text, amount in [("go", 50), ("yes", 50), ("yes", 50), ("yes", 60)]:
        chat.say(text, context={"amount": amount})
    assert [each.id == chat.calls[0].id for each in chat.calls] == [True, True, True, False]


@pytest.mark.parametrize(("retry", "amount"), [("pay", 50), ("pay", 60), ("pay_again", 50)])
def test_any_other_tool_is_not_sent_again(retry, amount):
    chat = chat_with(BoundTool("t", "", None), *trying_again(retry), results=[TIMED_OUT])
    chat.say("go", context={"amount": 50})
    assert chat.say("yes", context={"amount": amount}).transfer.code == "interrupted"
    assert len(chat.calls) == 1


def test_a_call_that_plainly_failed_is_tried_again_as_a_new_one():
    results = [ToolResult(status=400, error="Refused.")]
    chat = chat_with(BoundTool("t", "", None), *trying_again(), results=results)
    chat.say("go", context={"amount": 50})
    assert chat.say("yes").action == "end"
    assert chat.calls[0].id != chat.calls[1].id


def test_keys_with_dots_and_spaces_can_be_read():
    body = {"@odata.count": 3, "First Name": "Sam", "Total (USD)": 9, "a": {}, "a.b": {"c.d": [7]}}
    text = "{{r.@odata.count}} {{ r.First Name }} {{r.Total (USD)}} {{r.a.b.c.d.0}}"
    steps = call("r", "t", "s"), say("s", text, "fork"), *fork(when("r.@odata.count", "gt", 2))
    chat = chat_with(BoundTool("t", "", None), *steps, results=[ToolResult(body)])
    assert chat.say("go").reply == "3 Sam 9 7\n\nheld"


@pytest.mark.parametrize("key", ["Order No.", "Customer's name", "dc:title", "a. b", "رقم الطلب"])
def test_other_peoples_keys_can_be_shown(key):
    step = call("r", "t", tool_result_message=f"{{{{r.{key}}}}}")
    assert (
        chat_with(BoundTool("t", "", None), step, results=[ToolResult({key: 7})]).say("go").reply
        == "7"
    )


@pytest.mark.parametrize("body", ["", '{"blocked": tr'])
@pytest.mark.parametrize(("value", "reply"), [(True, "failure"), (None, "held")])
def test_a_field_of_an_answer_that_has_none_cannot_be_compared(body, value, reply):
    steps = fork(when("r.blocked", "eq", value), on_failure_step_id="failure")
    chat = chat_with(
        BoundTool("t", "", None), call("r", "t", "fork"), *steps, results=[ToolResult(body)]
    )
    assert chat.say("go").reply == reply
