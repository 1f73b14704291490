import pytest

from tests.definitions import ask, end, flow
from tests.skills.services.conversation.bookings import ORDER, Desk, buttons

UNCLEAR = "do not cancel my order 12345678"


def asked():
    question = ask("order", "done", validation=ORDER, prefill_from=["message"])
    steps = question, end("done", "{{order}} for {{context.plan}}")
    desk = Desk({"cancel": flow("cancel my order", *steps, title="Cancel an order")})
    desk.turn = desk.say(UNCLEAR, context={"plan": "gold"})
    return desk


def test_the_question_offers_titles_and_none():
    turn = asked().turn
    assert (turn.action, turn.clarifying, turn.execution) == ("ask", ["cancel"], None)
    assert buttons(turn) == ["cancel", "none"]
    assert turn.messages[-1].choices[0].label == "Cancel an order"


@pytest.mark.parametrize("text", [None, "cancel an order", "1", "the first one"])
def test_the_chosen_skill_gets_the_first_message(text):
    desk = asked()
    turn = desk.say(text) if text else desk.press(desk.turn, "cancel")
    assert (turn.reply, desk.outcome.shown_text) == ("12345678 for gold", text or "")


@pytest.mark.parametrize("text", ["none of these", "no", "2"])
def test_none_abstains(text):
    assert asked().say(text).abstain


def test_anything_else_is_routed_afresh_and_closes_the_question():
    desk = asked()
    assert desk.say("a table please").execution.skill == "table"
    assert desk.press(desk.turn, "cancel").execution.skill == "table"


@pytest.mark.parametrize("text", ["one sec", "say that again", " ", "ok"])
def test_a_message_that_says_nothing_new_leaves_the_question_open(text):
    desk = asked()
    assert desk.say(text).clarifying == ["cancel"]
    assert desk.press(desk.turn, "cancel").reply == "12345678 for gold"
