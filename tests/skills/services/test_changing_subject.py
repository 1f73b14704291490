from skills.services import events
from tests.definitions import EMAIL, ask, flow, guidance
from tests.skills.services.chat import Chat, catalog_with

SHIPPING = guidance("ship", escalation_rules=[{"keywords": ["lawyer"]}])


def at_a_question(**question):
    skills = {
        "join": flow("join", ask("email", validation=EMAIL, **question)),
        "order": flow("order", ask("number")),
        "shipping": SHIPPING,
    }
    chat = Chat(skills, guidance_carry_turns=5)
    chat.asked = chat.say("join")
    return chat


def test_a_rejected_answer_that_matches_another_flow_pauses_this_one():
    chat = at_a_question()
    turn = chat.say("where is my order")
    assert (turn.reply, turn.execution.skill, turn.execution.collected_data) == (
        "number?",
        "order",
        {},
    )
    assert [(run.skill.slug, run.status) for run in chat.outcome.runs] == [
        ("join", "paused"),
        ("order", "in_progress"),
    ]


def test_a_side_question_is_answered_by_guidance_and_the_flow_asks_again():
    chat = at_a_question()
    for _ in range(4):
        turn = chat.say("do you ship?")
        assert (turn.action, turn.reply, turn.source_refs) == (
            "generate",
            "email?",
            ["id-shipping:1"],
        )
        assert turn.question_id == chat.asked.question_id
    assert chat.say("bad").action == "ask"
    assert chat.state.run.attempts == 1
    assert chat.say("a@example.com").execution.end_reason == "finished"


def test_a_side_question_can_escalate():
    turn = at_a_question().say("ship it or I call a lawyer")
    assert (turn.action, turn.execution.end_reason) == ("transfer", "escalated")


def test_a_flows_own_keyword_does_not_restart_it():
    chat = at_a_question()
    assert chat.say("join").execution.id == chat.asked.execution.id
    assert chat.state.run.attempts == 1


def test_a_step_that_is_not_interruptible_only_rejects():
    chat = at_a_question(interruptible=False)
    assert [chat.say(text).execution.skill for text in ("order", "ship")] == ["join", "join"]
    assert chat.state.run.attempts == 2


def test_guidance_is_carried_for_so_many_turns():
    chat = Chat({"shipping": SHIPPING}, guidance_carry_turns=2)
    texts = ["ship?", "and to Kuwait?", "ship?", "and Oman?", "and Qatar?", "and Mars?", "well?"]
    turns = [chat.say(text) for text in texts]
    assert [turn.abstain for turn in turns] == [False] * 5 + [True] * 2
    assert (turns[1].source_refs, turns[1].matches) == (["id-shipping:1"], [])


def test_guidance_is_not_carried_by_default_nor_once_it_is_not_live_nor_past_a_flow():
    plain = Chat({"shipping": SHIPPING})
    plain.say("ship?")
    assert plain.say("and to Kuwait?").abstain

    chat = Chat({"shipping": SHIPPING, "f": flow("go", ask("a"))}, guidance_carry_turns=9)
    assert [chat.say(text).abstain for text in ("ship?", "go", "x", "and?")][-1]
    chat.say("ship?")
    chat.catalog = catalog_with({}, guidance_carry_turns=9)
    assert chat.say("and to Kuwait?").abstain


def test_carried_guidance_keeps_its_escalation_rules():
    chat = Chat({"shipping": SHIPPING}, guidance_carry_turns=1)
    chat.say("ship?")
    assert chat.say("I will call a lawyer").action == "transfer"
    assert chat.outcome.all(events.GuidanceCarried)
