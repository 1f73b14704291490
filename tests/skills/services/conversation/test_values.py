import pytest

from skills.services.text.masking import MASK
from tests.definitions import EMAIL, ask, call, end, flow, when
from tests.skills.services.conversation.bookings import (
    DATE,
    FRIDAY,
    NUMBER,
    ORDER,
    THURSDAY,
    YES_NO,
    Desk,
    booking,
    buttons,
)

ITEMS = {"type": "choice", "options_from": {"path": "found.items", "value": "sku", "label": "name"}}
STOCK = {
    "11111111": [{"sku": "B", "name": "Blender"}, {"sku": "H", "name": "Headphones"}],
    "22222222": [{"sku": "B", "name": "Blender", "price": 5}, {"sku": "K", "name": "Kettle"}],
}


def returning():
    steps = [
        ask("order", "found", validation=ORDER, remember=True),
        call("found", "look", "item", arguments={"order": "order"}),
        ask("item", "why", validation=ITEMS),
        ask("why", "sure"),
        ask("sure", prompt="{{item.name}} of {{order}}, as {{why}}?", validation=YES_NO),
    ]
    skills = {"return": flow("return", *steps)}
    return Desk(skills, answers=lambda arguments: {"items": STOCK[arguments["order"]]})


def test_an_opening_value_is_named_waits_and_is_not_asked():
    desk = Desk()
    turn = desk.say("a table for 4 guests")
    assert turn.reply == "Noted: guests: 4.\n\nday?"
    assert (turn.execution.collected_data, turn.execution.pending_data) == ({}, {"guests": 4})
    turn = desk.say("tomorrow")
    assert (turn.reply, turn.execution.pending_data) == (f"4 on {THURSDAY}?", {})
    assert desk.say("yes").reply == "Done"


def test_a_flow_without_a_confirmation_gets_one_for_unasked_values_only():
    asked = Desk({"table": booking(confirms=False)})
    assert asked.says("table", "tomorrow", "4").reply == "Done"

    desk = Desk({"table": booking(confirms=False)})
    turn = desk.say("a table for 4 guests tomorrow")
    assert "day: Thursday, March 5, 2026; guests: 4" in turn.reply
    assert (buttons(turn), desk.calls["book"]) == (["yes", "no"], [])
    assert "guests: 5" in desk.say("no, make it 5").reply
    change = desk.say("no")
    assert buttons(change) == ["day", "guests", "none"]
    assert desk.press(change, "day").reply == "day?"
    assert "Thursday" not in desk.say("friday").reply
    assert desk.calls["book"] == []
    assert desk.say("yes").reply == "Done"
    assert desk.calls["book"] == [{"day": FRIDAY, "guests": 5}]


def test_what_an_author_prefills_counts_as_asked():
    prefilled = {"prefill_from": ["message"]}
    desk = Desk({"table": booking(confirms=False, day=prefilled)})
    assert desk.say("a table tomorrow").reply == "guests?"
    assert desk.say("2").reply == "Done"


def test_an_override_cannot_hide_the_values_to_confirm():
    desk = Desk({"table": booking(confirms=False)}, phrases={"confirm": "OK?"})
    assert desk.says("a table for 4 guests", "friday").reply == "OK? guests: 4"


@pytest.mark.parametrize(
    ("text", "reply", "lookups"),
    [("no, make it 3", f"3 on {THURSDAY}?", 1), ("yes, but on Friday", f"2 on {FRIDAY}?", 2)],
)
def test_a_correction_goes_on_from_its_question_and_confirms_again(text, reply, lookups):
    desk = Desk()
    turn = desk.says("table", "tomorrow", "2", text)
    assert (turn.messages[-1].text, "sure" in turn.execution.collected_data) == (reply, False)
    assert (len(desk.calls["look"]), desk.calls["book"]) == (lookups, [])


def test_a_correction_without_a_value_asks_for_one():
    desk = Desk()
    assert desk.says("table", "tomorrow", "2", "the day is wrong").reply == "day?"
    assert desk.say("friday").reply == f"2 on {FRIDAY}?"


def test_later_answers_are_kept_only_where_they_are_still_valid():
    desk = returning()
    desk.says("return", "11111111", "blender", "it leaks")
    assert desk.say("sorry, I meant order 22222222").reply.endswith("of 22222222, as it leaks?")
    desk = returning()
    desk.says("return", "11111111", "headphones", "they hum")
    assert desk.say("sorry, I meant order 22222222").messages[-1].text == "item?"
    assert desk.say("kettle").reply == "Kettle of 22222222, as they hum?"


def test_a_correction_is_not_stored_as_a_text_answer():
    desk = returning()
    turn = desk.says("return", "11111111", "blender", "sorry, I meant the headphones")
    assert turn.reply == "Noted: item: Headphones.\n\nwhy?"
    assert desk.says("wrong item", "headphones").reply == "why?"
    assert desk.say("wrong item").execution.collected_data["why"] == "wrong item"


def test_an_option_may_be_named_before_a_tool_has_listed_it():
    turn = returning().says("I want to return the blender", "11111111")
    assert turn.reply == "Noted: item: Blender.\n\nwhy?"


def test_a_correction_undoes_a_sum_and_uses_up_no_visit():
    add = {"key": "total", "operation": "add", "of": ["total", "guests"]}
    steps = [
        {"id": "zero", "type": "set", "assignments": [{"key": "total", "of": [{"value": 10}]}]},
        ask("guests", "add", validation=NUMBER, max_visits=1),
        {"id": "add", "type": "set", "assignments": [add], "next_step_id": "sure"},
        ask("sure", prompt="{{total}}?", validation=YES_NO, max_visits=1),
    ]
    steps[0]["next_step_id"] = "guests"
    desk = Desk({"f": flow("go", *steps)})
    assert desk.says("go", "2", "no, make it 3", "no, make it 4").messages[-1].text == "14?"


def test_a_correction_of_the_first_of_many_answers_does_not_hit_the_step_limit():
    notes = [ask(f"n{number}", f"n{number + 1}") for number in range(30)]
    desk = Desk(
        {"f": flow("go", ask("day", "n0", validation=DATE), *notes, ask("n30", validation=YES_NO))}
    )
    turn = desk.says("go", "tomorrow", *["x"] * 30, "no, on Friday")
    assert (turn.execution.current_step_id, len(turn.execution.collected_data)) == ("n30", 31)


def test_a_value_that_fits_two_questions_is_asked_about():
    steps = [
        ask("rooms", "nights", validation=NUMBER),
        ask("nights", "sure", validation=NUMBER),
        ask("sure", prompt="{{rooms}}, {{nights}}?", validation=YES_NO),
    ]
    desk = Desk({"f": flow("go", *steps)})
    turn = desk.says("go", "1", "2", "no, make it 3")
    assert buttons(turn) == ["rooms", "nights", "none"]
    assert desk.say("yes").execution.collected_data == {"rooms": 1, "nights": 2}
    assert desk.say("the nights").messages[-1].text == "1, 3?"


@pytest.mark.parametrize("then", [None, ask("email", validation=EMAIL)])
@pytest.mark.parametrize("text", ["wait, cancel that", "actually make it 5", "sorry, wrong day"])
def test_after_a_call_that_changes_something_it_is_too_late(then, text):
    desk = Desk({"table": booking(then=then)})
    turn = desk.says("table", "tomorrow", "2", "yes", text)
    assert (turn.action, turn.offer, "too late" in turn.reply) == ("ask", "person", True)
    assert desk.press(turn, "yes").action == "transfer"
    assert len(desk.calls["book"]) == 1


@pytest.mark.parametrize(
    ("correctable", "guests"), [(None, 2), (True, 3)], ids=["by default", "if allowed"]
)
def test_what_the_host_gave_is_changed_only_if_the_author_allows(correctable, guests):
    question = {"prefill_from": ["context.guests"], "correctable": correctable}
    desk = Desk({"table": booking(guests=question)})
    desk.say("table", context={"guests": 2})
    turn = desk.says("tomorrow", "no, make it 3")
    assert turn.execution.collected_data["guests"] == guests
    assert ("can't be changed" in turn.reply) == (not correctable)


def test_a_yes_with_a_question_is_taken_and_the_question_guided():
    desk = Desk()
    turn = desk.says("table", "tomorrow", "2", "Sounds good. What are your opening hours?")
    assert (turn.action, turn.source_refs, turn.reply) == ("generate", ["id-hours:1"], "Done")


@pytest.mark.parametrize("text", ["Yes. Wait, is it free?", "yes if it is by the window"])
def test_a_hedged_yes_books_nothing(text):
    desk = Desk()
    assert desk.says("table", "tomorrow", "2", text).execution.current_step_id == "sure"


def test_a_secret_is_neither_taken_unasked_nor_shown_when_it_is_kept():
    pin = ask("pin", "sure", validation={"regex": "[0-9]{6}", "extract": True}, sensitive=True)
    steps = [ask("day", "pin", validation=DATE), pin, ask("sure", validation=YES_NO)]
    desk = Desk({"f": flow("go", *steps)})
    assert desk.say("go, my pin is 482193").execution.pending_data == {}
    turn = desk.says("tomorrow", "482193", "the day is wrong")
    assert turn.execution.pending_data == {"pin": MASK}
    assert desk.say("friday").reply == "sure?"
    assert desk.state.run.data["pin"] == "482193"


@pytest.mark.parametrize(
    ("reply", "order"),
    [("yes", "11111111"), ("the same order", "11111111"), ("22222222", "22222222"), ("no", None)],
)
def test_a_remembered_answer_is_offered(reply, order):
    desk = returning()
    turn = desk.says("track", "11111111", "return")
    assert turn.reply == "The same as before (order: 11111111)?"
    assert desk.say(reply).execution.collected_data.get("order") == order


def test_another_value_just_after_a_lookup_runs_it_again():
    turn = Desk().says("track", "11111111", "and the other one, 10045822?")
    assert turn.messages[-1].text == "10045822 is here"


def test_several_options_are_stored_as_a_list_however_they_come():
    toppings = {"type": "choice", "options": ["ham", "olives", "corn"], "multiple": True}
    skills = {"f": flow("go", ask("on", "done", validation=toppings), end("done"))}
    assert Desk(skills).says("go", "ham and corn").execution.collected_data == {
        "on": ["ham", "corn"]
    }
    desk = Desk(skills)
    assert desk.press(desk.say("go"), "olives").execution.collected_data == {"on": ["olives"]}


def paying():
    pin = {"regex": "[0-9]{4}", "extract": True}
    steps = [
        ask("amount", "pin", prompt="How much?", validation={"type": "number"}),
        ask("pin", "note", validation=pin, sensitive=True, label="PIN"),
        ask("note", "pay", optional=True),
        call("pay", "book", arguments={key: key for key in ("amount", "pin", "note")}),
    ]
    return Desk({"pay": flow("transfer", *steps)})


@pytest.mark.parametrize("text", ["sorry, the pin is 4821", "no, 4821"])
def test_a_secret_that_is_corrected_is_masked_and_asked_for(text):
    desk = paying()
    turn = desk.says("transfer", "20", "1111", text)
    assert (turn.action, desk.outcome.shown_text, desk.calls["book"]) == ("ask", MASK, [])
    assert "4821" not in str([turn.reply, turn.execution.collected_data, desk.state.run])


def test_a_correction_is_not_taken_for_the_secret():
    desk = paying()
    assert "pin" not in desk.says("transfer", "20", "sorry, make it 1500").execution.collected_data


def test_a_skipped_answer_is_left_out_of_a_call():
    desk = paying()
    desk.says("transfer", "20", "1111", "skip")
    assert desk.calls["book"] == [{"amount": 20, "pin": "1111"}]


@pytest.mark.parametrize(
    ("text", "is_too_late"),
    [("cancel the transfer", True), ("transfer 30", False), ("another transfer of 30", False)],
)
def test_after_a_flow_its_name_asks_for_another_unless_it_is_undone(text, is_too_late):
    turn = paying().says("transfer", "20", "1111", "rent", text)
    assert ("too late" in turn.reply, turn.execution is None) == (is_too_late, is_too_late)


@pytest.mark.parametrize("text", ["track order 12345678", "table for 2", "I want a table for 2"])
def test_a_request_for_another_flow_gives_this_one_no_value(text):
    desk = paying()
    desk.says("transfer", text)
    assert all("amount" not in run.data for run in desk.outcome.runs)


@pytest.mark.parametrize("acts_each_round", [True, False])
@pytest.mark.parametrize("texts", [["yes", "3 coffees"], ["yes, coffee", "3"]])
def test_in_a_loop_values_are_for_the_coming_round(acts_each_round, texts):
    again = {"conditions": [when("more", "eq", True)], "next_step_id": "drink"}
    steps = [
        ask("drink", "cups", validation={"type": "choice", "options": ["tea", "coffee"]}),
        ask("cups", "add", prompt="How many?", validation=NUMBER),
        call("add", "book" if acts_each_round else "look", "more", arguments={"of": "drink"}),
        ask("more", "fork", prompt="Another?", validation=YES_NO),
        {"id": "fork", "type": "condition", "branches": [again]},
    ]
    desk = Desk({"f": flow("go", *steps)})
    turn = desk.says("go", "tea", "2", *texts)
    assert turn.execution.collected_data["drink"] == "coffee"
    assert (turn.offer, desk.state.run.visits["drink"]) == (None, 2)


def test_two_noes_end_the_engines_own_confirmation():
    desk = Desk({"table": booking(confirms=False)})
    turn = desk.says("a table for 4 guests tomorrow", "no", "no thanks")
    assert (turn.execution.end_reason, desk.calls["book"]) == ("cancelled", [])


@pytest.mark.parametrize("confirms", [True, False])
def test_a_no_that_says_what_is_right_is_a_correction(confirms):
    desk = Desk({"table": booking(confirms=confirms)})
    desk.says("a table for 4 guests tomorrow", "nope, I said Friday", "yes")
    assert desk.calls["book"] == [{"day": FRIDAY, "guests": 4}]
