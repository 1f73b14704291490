from hypothesis import given
from hypothesis import strategies as st

from skills.services.renderer import render
from tests.definitions import guidance
from tests.engine.chat import Chat

SKILLS = {
    "first": guidance(
        "refund",
        instructions="Thirty days.",
        response_templates=[{"name": "late", "text": {"en": "Too late.", "ar": "فات الأوان."}}],
        red_lines=[{"rule": "Never promise."}],
        tools=["lookup", "unbound"],
    ),
    "second": guidance("refund", instructions="S" * 200, priority=1, tools=["other"]),
}
LAYERS = {
    name: {"text": name.upper() * 10, "source_refs": [f"{name}-ref"]}
    for name in ("corrections", "kb", "context", "crisis")
}


def answer(text="refund", budget=64_000, **fields):
    chat = Chat(SKILLS, persona="PERSONA", tools=["lookup", "other"], prompt_budget_chars=budget)
    return chat.say(text, **{"layers": LAYERS, **fields})


def manifest(turn):
    return {entry.id: entry for entry in turn.prompt.manifest}


def test_no_skills_render_as_null():
    assert render([], "en", "en") is None


def test_the_layer_has_each_skill_in_rank_order_and_in_the_turns_language():
    layer = answer(language="ar").skill_layer
    parts = ["### SKILL: first", "Thirty days.", "فات الأوان.", "Never promise.", "SKILL: second"]
    assert layer.startswith("ACTIVE SKILLS")
    assert sorted(parts, key=layer.index) == parts
    assert "Too late" not in layer


def test_layers_come_in_order_with_their_refs():
    turn = answer()
    assert list(manifest(turn)) == ["crisis", "soul", "context", "skill", "kb", "corrections"]
    assert turn.prompt.text.startswith(
        f"{'CRISIS' * 10}\n\nPERSONA\n\n{'CONTEXT' * 10}\n\nReply in"
    )
    assert manifest(turn)["kb"].source_refs == ["kb-ref"]
    assert manifest(turn)["skill"].source_refs == turn.source_refs == ["id-first:1", "id-second:1"]
    assert [tool.name for tool in turn.tools] == ["lookup", "other"]


def test_the_hosts_soul_replaces_the_persona():
    text = answer(layers={"soul": {"text": "HOST"}}).prompt.text
    assert text.startswith("HOST") and "PERSONA" not in text


def test_a_budget_that_just_fits_cuts_nothing_and_one_less_cuts_the_last_layer():
    whole = answer().prompt
    assert answer(budget=len(whole.text)).prompt == whole
    cut = answer(budget=len(whole.text) - 1)
    assert cut.prompt.text == whole.text[:-1]
    assert [entry.id for entry in cut.prompt.manifest if entry.truncated] == ["corrections"]


def test_skills_go_whole_and_take_their_refs_and_tools_along():
    turn = answer(budget=len(answer().prompt.text) - 200)
    assert turn.source_refs == ["id-first:1"]
    assert [tool.name for tool in turn.tools] == ["lookup"]
    assert turn.skill_layer.endswith("Never promise.")
    assert (manifest(turn)["skill"].truncated, manifest(turn)["kb"].chars) == (True, 0)


def test_cutting_everything_spares_what_is_never_cut_and_does_not_abstain():
    turn = answer(budget=1)
    assert turn.prompt.text == f"{'CRISIS' * 10}\n\nPERSONA\n\nReply in English (en)."
    assert (turn.abstain, turn.skill_layer, turn.source_refs) == (False, None, [])


@given(st.integers(1, 1000), st.sampled_from(["refund", "hello"]))
def test_the_prompt_keeps_its_budget_and_the_manifest_adds_up(budget, text):
    prompt = answer(text, budget).prompt
    sizes = [entry.chars for entry in prompt.manifest if entry.chars]
    assert len(prompt.text) == sum(sizes) + 2 * (len(sizes) - 1)
    assert len(prompt.text) <= max(budget, len(answer(text, 1).prompt.text))
