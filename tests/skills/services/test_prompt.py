import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.evaluation.grading import Labelled, judge
from skills.services.renderer import ABSTAIN_POSTURE, render
from tests.definitions import guidance
from tests.skills.services.chat import NOW, Chat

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


def test_a_cut_skill_degrades_the_turn_and_a_cut_layer_does_not():
    whole = len(answer().prompt.text)
    assert [answer(budget=whole - less).degraded for less in (0, 1, 200)] == [False, False, True]


@pytest.mark.parametrize("name", ["crisis", "soul", "context", "kb", "corrections"])
def test_no_layer_of_the_hosts_pushes_out_the_best_skill_or_the_abstain_line(name):
    layers = {name: {"text": "x" * 66_000}}
    turn = answer(layers=layers)
    is_before_the_skills = name in ("crisis", "soul", "context")
    assert "Thirty days." in turn.prompt.text and "Never promise." in turn.prompt.text
    assert len(turn.source_refs) == (1 if is_before_the_skills else 2)
    assert turn.degraded == is_before_the_skills
    unmatched = answer("hello", layers=layers)
    assert ABSTAIN_POSTURE in unmatched.prompt.text and not unmatched.degraded
    if name not in ("crisis", "soul"):
        assert len(turn.prompt.text) == len(unmatched.prompt.text) == 64_000


def test_carried_guidance_comes_with_the_abstain_line():
    chat = Chat(SKILLS, guidance_carry_turns=1)
    assert ABSTAIN_POSTURE not in chat.say("refund").prompt.text
    turn = chat.say("do you sell iphones", layers={"context": {"text": "x" * 66_000}})
    assert turn.skill_layer.startswith("ACTIVE SKILLS: these applied to an earlier message")
    assert turn.prompt.text.endswith(f"Never promise.\n\n{ABSTAIN_POSTURE}")
    assert len(turn.prompt.text) == 64_000


def test_a_small_budget_does_not_stop_grading():
    catalog = Chat(SKILLS, prompt_budget_chars=1).catalog
    assert judge(catalog, Labelled("refund", "first"), NOW).chosen == "first"


def test_a_best_skill_longer_than_the_whole_budget_is_cut_and_the_turn_is_degraded():
    turn = answer(budget=1)
    assert turn.prompt.text == f"{'CRISIS' * 10}\n\nPERSONA\n\nReply in English (en)."
    assert (turn.abstain, turn.skill_layer, turn.source_refs) == (False, None, [])
    assert turn.degraded


@given(st.integers(1, 1000), st.sampled_from(["refund", "hello"]))
def test_the_prompt_keeps_its_budget_and_the_manifest_adds_up(budget, text):
    turn = answer(text, budget)
    prompt = turn.prompt
    sizes = [entry.chars for entry in prompt.manifest if entry.chars]
    assert len(prompt.text) == sum(sizes) + 2 * (len(sizes) - 1)
    if len(prompt.text) > budget:
        assert len(turn.source_refs) <= 1
        assert not any(LAYERS[name]["text"][:2] in prompt.text for name in ("context", "kb"))
