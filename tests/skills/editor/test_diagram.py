import json

from hypothesis import given
from hypothesis import strategies as st

from skills.editor.graph import graph_of
from tests.definitions import ask, call, end, flow, guidance, say, when


def arrows(*steps):
    graph = graph_of(flow("go", *steps))
    titles = {node["key"]: node["title"] for node in graph["nodes"]}
    return [(titles[edge["from"]], edge["label"], titles[edge["to"]]) for edge in graph["edges"]]


def branch(target, *conditions):
    return {"conditions": list(conditions), "next_step_id": target}


def test_branches_and_failures_are_labelled_in_words():
    old = {"field": "order.sent_on", "operator": "lt", "value_from": "today", "offset_days": -30}
    branches = [
        branch("order", when("collected_data.order.found", "eq", False), old),
        branch("bye", when("context.plan", "in", ["gold", "ذهبي"])),
        branch("bye", when("total", "gte", 10.0)),
    ]
    assert arrows(
        call("order", "lookup", "check", on_failure_step_id="order"),
        {"id": "check", "type": "condition", "branches": branches},
        end("bye"),
    ) == [
        ("Start", "", "order"),
        ("order", "worked", "check"),
        ("order", "failed", "order"),
        ("check", "order found is no and order sent on < 30 days before today", "order"),
        ("check", "plan is one of gold, ذهبي, or total ≥ 10", "bye"),
        ("check", "otherwise", "End"),
    ]


def test_a_reference_to_no_step_is_shown():
    assert arrows(say("hi", "Hi", "gone"))[-1] == ("hi", "", "No step “gone”")


def test_renaming_a_step_keeps_the_shape():
    before, after = (graph_of(flow("go", say("a", "Hi", name), ask(name))) for name in "bc")
    assert before["edges"] == after["edges"]


def test_guidance_has_no_graph():
    assert graph_of(guidance("refund")) == {"nodes": [], "edges": []}


FIELDS = """id name type messages input_prompt tool_name next_step_id on_failure_step_id branches
    default_next_step_id conditions field operator value value_from offset_days""".split()  # noqa: SIM905
WORDS = st.sampled_from(["", "a", "condition", "collect_input", "tool_call", "message", "eq"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=12,
)
BRANCHES = st.lists(st.fixed_dictionaries({"conditions": st.lists(JUNK, max_size=2)}), max_size=2)
STEPS = st.fixed_dictionaries(
    {"type": WORDS, "branches": BRANCHES}, optional={"next_step_id": JUNK}
)


@given(JUNK | st.fixed_dictionaries({"steps": st.lists(JUNK | STEPS, max_size=4)}))
def test_any_draft_gives_a_graph_whose_edges_join_its_nodes(draft):
    graph = json.loads(json.dumps(graph_of(draft)))
    keys = [node["key"] for node in graph["nodes"]]
    assert len(set(keys)) == len(keys)
    assert all(edge["from"] in keys and edge["to"] in keys for edge in graph["edges"])


def test_a_call_names_its_flow_and_a_set_step_its_keys():
    called = {"id": "who", "type": "call_flow", "skill": "identity", "next_step_id": "sums"}
    sums = {"id": "sums", "type": "set", "assignments": [{"key": "fee"}, 7, {"key": "total"}]}
    steps = [step | {"on_failure_step_id": "bye"} for step in (called, sums)] + [end("bye")]
    hints = [node.get("hint") for node in graph_of(flow("go", *steps))["nodes"]]
    assert hints[1:3] == ["identity", "fee, total"]
    assert arrows(*steps)[1:] == [
        ("who", "finished", "sums"),
        ("who", "failed", "bye"),
        ("sums", "worked", "End"),
        ("sums", "failed", "bye"),
    ]
