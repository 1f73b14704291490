import pytest

from tests.definitions import flow, guidance, say, when
from tests.skills.services.brain.bot import DOWN, Bot, asks, text
from tests.skills.services.conversation.bookings import booking

ANGRY = "this is outrageous, you are useless and I am furious"


def test_the_model_chooses_among_near_skills_only_when_the_rules_have_none():
    bot = Bot(asks(decide={"skill": "table"}))
    assert bot.say("somewhere to sit and eat").reply == "day?"
    assert "table" in bot.asked[0].tools[0].parameters["properties"]["skill"]["enum"]


@pytest.mark.parametrize("said", [asks(decide={"skill": "vip"}), asks(decide=None), text("Hm")])
def test_what_the_model_was_not_offered_is_passed_over(said):
    vip = flow("vip", say("a", "Welcome"))
    vip["trigger"]["conditions"] = [when("context.plan", "eq", "gold")]
    turn = Bot(said, text("I do not know."), skills={"vip": vip}).say("let me in")
    assert (turn.reply, turn.abstain) == ("I do not know.", True)


def test_a_negated_flow_is_not_the_models_to_start():
    bot = Bot(text("All right."))
    assert bot.say("I do not want a table").execution is None
    assert [call.purpose for call in bot.asked] == ["generate"]


def pointing(quote, question="guests"):
    return asks(decide={"answers": [{"question": question, "quote": quote}]})


def test_a_quoted_value_is_read_by_its_question_and_confirmed():
    bot = Bot(pointing("three"), skills={"table": booking(confirms=False)})
    turn = bot.says("table", "tomorrow", "as many as a tricycle has wheels, which has three spokes")
    assert (turn.reply, bot.calls["book"]) == ("Before I go ahead: guests: 3. Is that right?", [])


@pytest.mark.parametrize("quote", ["4", "3", "zebra", ""])
def test_a_value_that_is_not_the_customers_whole_words_is_not_taken(quote):
    turn = Bot(pointing(quote)).says("table", "tomorrow", "the zebra has 13 or 3.5 stripes")
    assert "guests" not in turn.execution.collected_data


def test_a_yes_is_never_taken_from_the_model():
    bot = Bot(pointing("yes", "sure"))
    bot.says("table", "tomorrow", "2", "yes if the zebra may come")
    assert (len(bot.asked), bot.calls["book"]) == (1, [])


def test_the_model_may_point_at_a_move_and_its_failure_leaves_the_rules():
    assert Bot(asks(decide={"move": "wait"})).says("table", "zebra crossing").move == "wait"
    bot = Bot(DOWN)
    assert (bot.says("table", "zebra crossing").degraded, bot.state.run.attempts) == (True, 1)


def test_a_message_is_classified_only_if_something_reads_that():
    assert Bot(answered_by="host").say(ANGRY).classification == {}
    assert Bot(classify="off").say(ANGRY).classification == {}
    rule = {"conditions": [when("sentiment", "eq", "negative")]}
    bot = Bot(answered_by="host", escalation_rules=[rule])
    assert bot.say(ANGRY).action == "transfer"
    assert bot.say(ANGRY, classification={"sentiment": "neutral"}).action == "generate"


@pytest.mark.parametrize(("intent", "matches"), [("refund", ["refund"]), ("other", [])])
def test_a_model_classifies_with_the_intents_that_are_named(intent, matches):
    said = asks(classify={"sentiment": "positive", "urgency": "??", "intent": intent})
    skills = {"refund": guidance(trigger={"intents": ["refund"]})}
    turn = Bot(said, skills=skills, classify="model", answered_by="host").say("give it back")
    assert [match.skill for match in turn.matches] == matches
    assert (turn.classification["sentiment"], turn.classification["urgency"]) == (
        "positive",
        "normal",
    )
