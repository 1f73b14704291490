"""What each step can read, and the checks that rest on it."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from executions.insights.recent_data import recent_shapes
from skills.editor.known_data import known_data
from skills.models import Skill, Tool
from skills.services import limits
from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.flow.tool_calls import BoundTool
from skills.services.settings import SpecialistSettings
from skills.services.shapes.shape import Shape, shape_of, updated
from skills.services.shapes.sources import Surroundings
from skills.services.validation.parsing import parse
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import ask, call, end, flow, say, when
from tests.skills.admin.test_chat import Chat

ORDER = {"paid": True, "due": "2026-12-31", "items": [{"sku": "M1"}, {"name": "Mug", "price": 9}]}
FROM_ITEMS = {
    "type": "choice",
    "options_from": {"path": "order.items", "value": "sku", "label": "name"},
}
IDENTITY = parse(Definition, flow("who", ask("born", validation={"type": "date"})))
KNOWN = Surroundings(answers={"orders": shape_of(ORDER)}, flows={"identity": IDENTITY})
SETTINGS = parse(SpecialistSettings, {"tools": ["orders"]})


def returning(text, **question):
    item = ask("item", "bye", **{"validation": FROM_ITEMS} | question)
    return flow("x", call("order", "orders", "item"), item, end("bye", text))


def readable(draft, step_id):
    data = known_data(draft, KNOWN)
    sources = (each for each in data["sources"] if data["steps"].index(step_id) in each["readers"])
    return {field["path"]: field["kind"] for each in sources for field in each["fields"]}


def warnings(draft, known=KNOWN):
    return [each.message for each in check(draft, SETTINGS, surroundings=lambda: known).warnings]


def test_a_step_reads_what_the_steps_before_it_store():
    who = {"id": "who", "type": "call_flow", "skill": "identity", "result_key": "who"}
    sums = [
        {"key": "day", "of": ["who.born"]},
        {"key": "n", "operation": "count", "of": ["order.items"]},
    ]
    draft = flow(
        "x",
        call("order", "orders", "item", on_failure_step_id="sorry"),
        ask("item", "who", validation=FROM_ITEMS),
        who | {"next_step_id": "set"},
        {"id": "set", "type": "set", "assignments": sums, "next_step_id": "bye"},
        end("bye"),
        end("sorry"),
    )
    assert readable(draft, "order") == {}
    assert set(readable(draft, "sorry")) == {"order", "order.error", "order.status", "order.body"}
    assert readable(draft, "bye") == readable(draft, "item") | {
        "item": "choice",
        "item.sku": "text",
        "item.name": "text",
        "item.price": "number",
        "who": "group",
        "who.born": "date",
        "day": "date",
        "n": "number",
    }


def test_a_half_typed_step_hides_nothing_of_the_others():
    steps = [ask("a", "b", max_attempts="x"), 7, ask("b", "c", validation={"type": "yes_no"})]
    assert readable(flow("x", *steps, end("c")), "c") == {"a": "any", "b": "yes_no"}


def test_a_key_with_a_space_is_warned_of_and_can_be_inserted():
    draft = flow("x", ask("first name", "bye"), end("bye", "{{collected_data.first name}}"))
    assert readable(draft, "bye") == {"collected_data.first name": "text"}
    assert warnings(draft) == ['A text cannot name this as {{first name}}. Call it "first_name".']
    assert check(draft, SETTINGS).errors == []


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("{{item.name}} {{item|label}} {{order.items.3.price}} {smile} {}", None),
        ("{item.name}", "{item.name} is shown as it is. Write {{item.name}}."),
        ("{{item.name} ok", "{{item.name} is shown as it is. Write {{item.name}}."),
        ("{item|label}", "{item|label} is shown as it is. Write {{item|label}}."),
        ("{{item.nmae}}", '"item" has no field "nmae". Did you mean "name"?'),
        ("{{order.zzz}}", '"order" has no field "zzz". It has: paid, due, items.'),
        ("{{order.paid.x}}", '"order.paid" has no field "x". It is a single value.'),
        ("{{order.items|list:nmae}}", '"order.items.0" has no field "nmae". Did you mean "name"?'),
    ],
)
def test_a_mistyped_placeholder_is_warned_of(text, warning):
    assert warnings(returning(text)) == ([warning] if warning else [])


def test_an_untested_tool_leaves_only_slips_to_be_warned_of():
    assert warnings(returning("{{item.nmae}} {{item.price}} {{order.any}}"), Surroundings()) == [
        '"item" may have no field "nmae". Did you mean "name"?'
    ]


def test_data_that_is_read_before_it_is_saved_is_warned_of():
    assert warnings(flow("x", say("hi", "{{name}}", "name"), ask("name"))) == [
        '"name" has no value yet: no step that saves it leads here.'
    ]


def test_a_tools_yes_or_no_is_not_compared_with_a_text():
    conditions = [when("order.paid", "eq", value) for value in ("yes", False, None)]
    fork = {"id": "fork", "type": "condition", "branches": [{"conditions": conditions}]}
    draft = flow("x", call("order", "orders", "fork"), fork)
    assert warnings(draft) == ['"order.paid" is never "yes".']


ADDRESS = {"type": "object", "required": ["zip"], "properties": {"zip": {}, "floor": {}}}
SCHEMA = {
    "required": ["to", "lines"],
    "properties": {"to": {"$ref": "#/$defs/address"}, "lines": {"type": "array"}, "note": {}},
    "anyOf": [{"required": ["email"]}, {"required": ["phone"]}],
    "$defs": {"address": ADDRESS},
}


@pytest.mark.parametrize(
    ("names", "missing"),
    [
        ([], ["order.id", "to.zip", "lines"]),
        (["order", "to.floor", "lines.0.sku"], ["to.zip"]),
        (["order.id", "to", "lines"], []),
    ],
)
def test_a_tool_step_needs_the_arguments_of_the_url_and_the_schema(names, missing):
    known = Surroundings({"orders": BoundTool("orders", "", SCHEMA, url_arguments=("order.id",))})
    draft = flow("x", call("a", "orders", arguments=dict.fromkeys(names, "message")))
    errors = check(draft, SETTINGS, surroundings=lambda: known).errors
    assert [each.message.split('"')[3] for each in errors] == missing


@pytest.mark.parametrize("schema", [{"required": True}, {"properties": ["a"]}, {"allOf": 1}])
def test_a_stored_schema_that_is_unusable_asks_for_nothing(schema):
    known = Surroundings({"orders": BoundTool("orders", "", schema)})
    assert check(flow("x", call("a", "orders")), SETTINGS, surroundings=lambda: known).errors == []


def test_a_missing_argument_stops_the_test_chat_and_a_publish(operator, api):
    api.add_tool("orders", url="https://tools.example.com/{order_id}")
    chat = Chat(operator, api, flow("x", call("a", "orders")))
    assert b"needs the argument" in chat.post(text="x").content
    assert api.request("post", "skills/mine/publish/", {}).status_code == 400
    chat.edit(
        flow("x", ask("n", "a", optional=True), call("a", "orders", arguments={"order_id": "n"}))
    )
    chat.send("x")
    chat.press("Skip")
    assert chat.shown["call"] is None and "URL needs the argument" in chat.words


def test_a_live_version_runs_on_when_its_tool_gains_an_argument(api, tool):
    api.publish("old", flow("x", call("a", "lookup", on_failure_step_id="b"), end("b", "Sorry")))
    Tool.across_organizations.update(url=f"{tool.url}/{{order_id}}")
    api.configure(region="US")
    assert "Sorry" in str(api.say("x"))


def test_a_flow_that_nothing_starts_is_not_called_live(operator, api):
    Chat(operator, api, {"name": "Quiet", "steps": [end("a", "Hi")]})
    url = f"{SUPPORT}skills/mine/publish/"
    assert b"No message starts this flow" in operator.get(url).content
    revision = Skill.across_organizations.get().revision
    page = operator.post(url, {"revision": revision}, follow=True).content.decode()
    assert "Version 1 is published, but no message starts it" in page
    api.publish("caller", flow("x", {"id": "a", "type": "call_flow", "skill": "mine"}))
    assert api.ok("get", "skills/mine/")["warnings"] == []


def test_only_an_authors_example_is_learned_and_none_of_its_values(operator, teammate, api, tool):
    def learned():
        return Shape.read(Tool.across_organizations.get().answer_shape)

    tool.answer({"status": "shipped", "by": {"ann@example.com": 1, "A-10023": 2}})
    operator.post(f"{ACME}tools/lookup/test/")
    assert learned() == Shape(
        "group", {"status": Shape("text"), "by": Shape("group", is_open=True)}
    )
    before, chat = learned(), Chat(logged_in(teammate), api, flow("x", call("a", "lookup")))
    chat.send("x")
    chat.send(do="answer", pasted=json.dumps(ORDER))
    chat.client = operator
    chat.send("x")
    chat.answer(typo="1")
    tool.answer({"error": "gone"}, status=404)
    operator.post(f"{ACME}tools/lookup/test/")
    assert learned() == before
    chat.send("x")
    chat.send(do="answer", pasted=json.dumps(ORDER))
    assert learned() == shape_of(ORDER)


def test_an_emptier_answer_does_not_unlearn_the_items():
    assert updated(shape_of(ORDER), shape_of(ORDER | {"items": [], "due": None})) == shape_of(ORDER)


def test_context_is_read_from_the_latest_turns_in_one_query(api, specialist, monkeypatch):
    monkeypatch.setattr(limits, "TURNS_SAMPLED", 3)
    for context in ({"old": 1}, {"huge": "x" * 30_000}, {"vip": True}, {"plan": "gold"}):
        api.say("hello", context=context)
    with CaptureQueriesContext(connection) as queries:
        fields = recent_shapes(specialist)["context"].fields
    assert (fields, len(queries)) == ({"vip": Shape("yes_no"), "plan": Shape("text")}, 1)


JSON = st.recursive(
    st.sampled_from([None, True, 4.5, "", "SECRET", "2026-01-02", "09:30"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=12,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(JSON, max_size=3))
def test_any_examples_give_a_shape_that_is_stored_whole_and_holds_no_value(examples):
    shape = shape_of(*examples)
    assert Shape.read(shape.stored()) == shape
    assert "SECRET" not in json.dumps(shape.stored())


def test_what_is_offered_is_bounded():
    wide = {f"{a}{b}": {"x": 1, "y": 2} for a in "abcdefghijklmnopqrstuvwxyz" for b in "abcdefghij"}
    shape = shape_of(wide)
    assert len(list(shape.walk("it"))) == limits.SHAPE_FIELDS + 1 and shape.is_open
    draft = flow("x", *(call(f"s{at}", "orders", f"s{at + 1}") for at in range(limits.STEPS)))
    sources = known_data(draft, Surroundings(answers={"orders": shape}))["sources"]
    assert sum(len(each["fields"]) for each in sources) == limits.OFFERED_FIELDS
