import pytest

from tests.definitions import EMAIL, ask, end, flow
from tests.skills.services.conversation.bookings import FRIDAY, THURSDAY, Desk, booking, buttons


def asking_email(**fields):
    step = ask("email", "done", validation=EMAIL, **fields)
    desk = Desk({"join": flow("join", step, end("done", "Joined"), end("sorry", "Another day"))})
    desk.asked = desk.say("join")
    return desk


@pytest.mark.parametrize(
    ("text", "move", "reply"),
    [
        ("say that again", "repeat", "email?"),
        ("let me find the email", "wait", "No hurry. I'll be here."),
        ("one sec", "wait", "No hurry. I'll be here."),
        ("hello", "greeting", "Hello!\n\nemail?"),
        ("thanks", "thanks", "You're welcome.\n\nemail?"),
        ("go back", "back", "email?"),
    ],
)
def test_a_move_costs_no_attempt(text, move, reply):
    desk = asking_email(max_attempts=1)
    turn = desk.say(text)
    assert (turn.move, turn.action, turn.reply) == (move, "ask", reply)
    assert turn.question_id == desk.asked.question_id
    assert desk.say("a@example.com").reply == "Joined"


def test_a_move_is_no_answer_to_a_question_that_takes_any_text():
    desk = Desk({"note": flow("note", ask("note"))})
    assert desk.says("note", "hang on").execution.collected_data == {}


def test_an_option_beats_a_move():
    options = {"type": "choice", "options": ["Agent", "Back", "Cancel"]}
    for text in options["options"]:
        turn = Desk({"f": flow("go", ask("role", validation=options))}).says("go", text.lower())
        assert (turn.move, turn.execution.collected_data) == (None, {"role": text})


def test_not_knowing_gets_the_help_once_and_then_the_failure_path():
    desk = asking_email(help="See your receipt.", on_failure_step_id="sorry")
    assert desk.say("I don't know").reply == "See your receipt.\n\nemail?"
    assert desk.say("no idea").reply == "Another day"


@pytest.mark.parametrize("reply", [{"text": "no idea"}, {"text": "Skip"}, {"choice": "skip"}])
def test_an_optional_question_is_skipped_with_null(reply):
    desk = asking_email(optional=True)
    assert buttons(desk.asked) == ["skip"]
    turn = desk.say(**{"text": "", **reply})
    assert (turn.reply, turn.execution.collected_data) == ("Joined", {"email": None})


def test_a_typed_cancel_counts_even_when_it_quotes_an_old_question():
    assert asking_email().say("cancel", in_reply_to="old").execution.end_reason == "cancelled"


def test_the_rest_of_a_cancel_may_start_another_flow():
    turn = asking_email().say("never mind, track 12345678")
    assert [(run.skill, run.end_reason) for run in turn.executions] == [
        ("join", "cancelled"),
        ("track", "finished"),
    ]


def test_back_asks_the_previous_question_and_keeps_the_rest():
    desk = Desk()
    assert desk.says("table", "tomorrow", "3", "go back").reply == "guests?"
    assert desk.say("go back").reply == "day?"
    assert desk.say("friday").reply == "guests?"
    assert desk.say("4").reply == f"4 on {FRIDAY}?"


def test_a_request_for_a_person_goes_to_the_rules_team():
    desk = Desk(escalation_rules=[{"moves": ["human"], "team": "front"}])
    turn = desk.says("table", "agent")
    assert (turn.move, turn.transfer.team, turn.execution.end_reason) == (
        "human",
        "front",
        "escalated",
    )


def test_a_team_without_agents_neither_hands_over_nor_offers_to():
    desk = Desk(escalation_rules=[])
    assert desk.says("who won?", "yes please").action == "generate"
    desk.say("table")
    for _ in range(6):
        turn = desk.say("agent")
        assert (turn.action, turn.offer, turn.messages[-1].text) == ("ask", None, "day?")


@pytest.mark.parametrize(
    ("reply", "action", "ending"),
    [("yes", "transfer", "colleague."), ("no", "ask", "day?"), ("tomorrow", "ask", "guests?")],
)
def test_a_person_is_offered_after_five_detours(reply, action, ending):
    desk = Desk()
    assert desk.says("table", "hello", "opening hours?", "one sec", "thanks").offer is None
    offer = desk.say("hang on")
    assert (offer.action, offer.offer, buttons(offer)) == ("ask", "person", ["yes", "no"])
    turn = desk.say(reply)
    assert (turn.action, turn.reply.endswith(ending)) == (action, True)


def test_a_no_to_an_offer_does_not_answer_the_flows_own_question():
    desk = Desk()
    turn = desk.says("table", "tomorrow", "3", *["one sec"] * 5, "no")
    assert turn.reply == f"3 on {THURSDAY}?"


@pytest.mark.parametrize(
    ("texts", "action"),
    [
        (["who won?", "yes please"], "transfer"),
        (["who won?", "no"], "generate"),
        (["who won?", "ok thanks"], "generate"),
        (["hello", "yes"], "generate"),
        (["who won?", "opening hours?", "yes"], "generate"),
    ],
)
def test_a_yes_hands_over_only_right_after_an_abstain(texts, action):
    assert Desk().says(*texts).action == action


def test_outside_a_flow_a_move_is_only_reported():
    turn = Desk().say("thank you")
    assert (turn.move, turn.action, turn.messages) == ("thanks", "generate", [])


def test_a_time_without_its_half_of_the_day_is_asked_about():
    desk = Desk({"f": flow("go", ask("at", validation={"type": "time"}, max_attempts=1))})
    assert desk.says("go", "at 7").reply == "Is that before noon, or after?"
    assert desk.say("pm").execution.collected_data == {"at": "19:00"}


def test_a_day_out_of_bounds_is_told_the_first_and_the_last():
    bounded = {"type": "date", "min_days": 1, "max_days": 2}
    turn = Desk({"f": flow("go", ask("day", validation=bounded))}).says("go", "today")
    assert "between Thursday, March 5, 2026 and Friday, March 6, 2026" in turn.reply


def test_a_cancel_says_that_what_was_done_stands():
    desk = Desk({"table": booking(then=ask("email", validation=EMAIL))})
    turn = desk.says("table", "tomorrow", "3", "yes", "cancel")
    assert turn.messages[-1].text == "What has already gone through is not undone."


@pytest.mark.parametrize(("text", "value"), [("ja", True), ("Nein.", False)])
def test_a_language_without_readers_has_its_yes_and_no(text, value):
    desk = Desk({"f": flow("go", ask("ok", validation={"type": "yes_no"}))}, default_language="de")
    assert desk.says("go", text).execution.collected_data == {"ok": value}


def test_a_question_that_nothing_answers_gets_the_help():
    turn = asking_email(help="See your receipt.").say("where do i find it")
    assert turn.reply == "See your receipt.\n\nemail?"


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("in the morning please", "10 am"),
        ("الصبح", "10 am"),
        ("afternoon", None),
        ("good morning", None),
        ("صباح الخير", None),
        ("not in the morning", None),
    ],
)
def test_a_part_of_the_day_names_the_one_time_in_it(text, slot):
    times = {"type": "choice", "options": ["10 am", "2 pm", "4 pm"]}
    turn = Desk({"f": flow("go", ask("slot", validation=times))}).says("go", text)
    assert turn.execution.collected_data.get("slot") == slot
