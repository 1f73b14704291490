"""Choices from data, prefilling, extracting, buttons and visits."""

from datetime import timedelta

import pytest

from skills.services.flow.tool_calls import ToolResult
from tests.definitions import ask, call, end, flow, when
from tests.skills.services.chat import Chat

ORDER_NUMBER = {"regex": r"\d{8}", "extract": True}
YES_NO = {"type": "yes_no"}
ITEMS = [
    {"sku": "K-1", "name": {"en": "Kettle", "ar": "غلاية"}, "price": 49},
    {"sku": 7, "name": "Mug {{context.plan}}", "price": 9},
]


def data(turn):
    return turn.execution.collected_data


def picking(items, **source):
    validation = {"type": "choice", "options_from": {"path": "found", **source}}
    steps = (
        call("found", "t", "item"),
        ask("item", validation=validation, on_failure_step_id="none"),
    )
    skills = {"f": flow("go", *steps, end("none", "Nothing."))}
    return Chat(skills, tools=["t"], tool=lambda _: ToolResult(items))


@pytest.mark.parametrize(
    ("text", "fields", "index"),
    [
        ("kettle", {}, 0),
        ("غلاية", {}, 0),
        ("2", {}, 1),
        ("", {"choice": 7}, 1),
        ("x", {"choice": "7"}, 1),
    ],
)
def test_a_choice_from_data_stores_the_whole_item(text, fields, index):
    chat = picking(ITEMS, value="sku", label="name")
    choices = chat.say("go", context={"plan": "pro"}).messages[-1].choices
    assert [(c.value, c.label) for c in choices] == [("K-1", "Kettle"), (7, "Mug {{context.plan}}")]
    assert data(chat.say(text, **fields))["item"] == ITEMS[index]


def test_a_list_of_strings_needs_no_paths():
    chat = picking(["09:00", "14:30"])
    chat.say("go")
    assert data(chat.say("14:30"))["item"] == "14:30"


@pytest.mark.parametrize("items", [[], None, "text", [{"other": 1}]])
def test_with_nothing_to_offer_the_failure_step_is_taken(items):
    assert picking(items, value="sku").say("go").reply == "Nothing."


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("my order is 10045678", "10045678"),
        ("#10045678, yes 10045678.", "10045678"),
        ("订单１００４５６７８谢谢", "10045678"),
        ("رقم١٠٠٤٥٦٧٨", "10045678"),
        ("10045678 or 10045679", None),
        ("100456789", None),
    ],
)
def test_extract_takes_exactly_one_distinct_whole_match(text, stored):
    chat = Chat({"f": flow("go", ask("n", validation=ORDER_NUMBER))})
    chat.say("go")
    assert data(chat.say(text)).get("n") == stored


def test_an_accepted_answer_never_switches_flows():
    chat = Chat(
        {"f": flow("go", ask("n", validation=ORDER_NUMBER)), "g": flow("my order", ask("a"))}
    )
    chat.say("go")
    turn = chat.say("my order is 10045678")
    assert (turn.execution.skill, data(turn), turn.matches) == ("f", {"n": "10045678"}, [])


@pytest.mark.parametrize(
    ("text", "context", "stored"),
    [
        ("go 10045678", {}, "10045678"),
        ("go 10045678", {"last": 99999999}, "99999999"),
        ("go 10045678", {"last": "invalid"}, "10045678"),
        ("go", {}, None),
    ],
)
def test_the_first_valid_prefill_is_stored_without_asking(text, context, stored):
    step = ask("n", validation=ORDER_NUMBER, prefill_from=["context.last", "message"])
    turn = Chat({"f": flow("go", step)}).say(text, context=context)
    assert (data(turn).get("n"), "n?" in turn.reply) == (stored, stored is None)


@pytest.mark.parametrize(
    ("validation", "given", "stored"),
    [
        ({"type": "number"}, 1.125, 1.125),
        ({"type": "number", "max": 1}, 2, None),
        (YES_NO, False, False),
        ({"type": "choice", "options": ["a", "b"]}, 2, None),
        ({"type": "choice", "options": [{"value": 1, "label": "One"}]}, "one", 1),
        ({"type": "date"}, "2026-01-02", "2026-01-02"),
        ({}, {"a": 1}, None),
    ],
)
def test_prefilled_data_is_read_as_data_not_as_typing(validation, given, stored):
    chat = Chat({"f": flow("go", ask("a", validation=validation, prefill_from=["context.a"]))})
    assert data(chat.say("go", language="es", context={"a": given})).get("a") == stored


def test_only_the_first_visit_is_prefilled_and_one_visit_too_many_fails():
    step = ask("n", "n", prefill_from=["message"], max_visits=3, on_failure_step_id="enough")
    chat = Chat({"f": flow("go", step, end("enough", "Enough."))})
    turns = [chat.say(text) for text in ("go", "two", "three")]
    assert [turn.reply for turn in turns] == ["n?", "n?", "Enough."]
    assert turns[0].question_id != turns[1].question_id


def test_a_tool_step_is_not_called_past_its_visits():
    calls = []
    skills = {"f": flow("go", call("a", "t", "a", max_visits=2))}
    turn = Chat(skills, tools=["t"], tool=lambda c: calls.append(c) or ToolResult()).say("go")
    assert (len(calls), turn.transfer.code) == (2, "attempts_exhausted")


def test_a_second_run_starts_with_empty_data():
    chat = Chat({"f": flow("go", ask("a", prefill_from=["a"]))})
    chat.say("go")
    assert data(chat.say("x")) == {"a": "x"}
    again = chat.say("go")
    assert (again.action, data(again)) == ("ask", {})


def test_an_earlier_questions_yes_button_creates_nothing():
    calls = []
    steps = ask("first", "confirm", validation=YES_NO), ask("confirm", "create", validation=YES_NO)
    chat = Chat(
        {"f": flow("go", *steps, call("create", "t"))},
        tools=["t"],
        tool=lambda c: calls.append(c) or ToolResult(),
    )
    old = chat.say("go").question_id
    new = chat.say("Yes", choice="yes", in_reply_to=old).question_id
    for _ in range(4):
        turn = chat.say("Yes", choice="yes", in_reply_to=old)
        assert (turn.reply, turn.question_id, data(turn)) == ("confirm?", new, {"first": True})
    assert calls == []
    assert data(chat.say("Yes", choice="yes", in_reply_to=new))["confirm"] is True
    assert len(calls) == 1


def test_a_button_at_a_question_without_buttons_is_no_answer():
    chat = Chat({"f": flow("go", ask("name"))})
    chat.say("go")
    assert data(chat.say("Yes", choice="yes")) == {}


def test_a_value_that_was_not_offered_is_rejected_whatever_the_text():
    chat = Chat({"f": flow("go", ask("a", validation=YES_NO))})
    chat.say("go")
    assert data(chat.say("yes", choice="maybe")) == {}


def test_yes_and_no_are_labelled_in_the_turns_language_and_their_labels_understood():
    chat = Chat({"f": flow("go", ask("a", validation=YES_NO))}, phrases={"no": {"ar": "دعك منه"}})
    choices = chat.say("go", language="ar").messages[0].choices
    assert [(c.value, c.label) for c in choices] == [("yes", "نعم"), ("no", "دعك منه")]
    assert data(chat.say("دعك منه")) == {"a": False}


def test_cancel_is_the_option_where_there_is_one():
    chat = Chat(
        {"f": flow("go", ask("a", validation={"type": "choice", "options": ["Cancel", "Keep"]}))}
    )
    chat.say("go")
    turn = chat.say("cancel")
    assert (data(turn), turn.execution.end_reason) == ({"a": "Cancel"}, "finished")


@pytest.mark.parametrize(
    ("delivered", "reply"), [("2026-02-03", "in"), ("2026-02-02", "out"), (None, "unknown")]
)
def test_a_thirty_day_window_counts_from_today_in_the_specialists_zone(delivered, reply):
    window = {"field": "context.on", "operator": "gte", "value_from": "today", "offset_days": -30}
    branch = {"conditions": [window, when("today", "eq", "2026-03-05")], "next_step_id": "in"}
    fork = {"id": "c", "type": "condition", "branches": [branch], "default_next_step_id": "out"}
    ends = [end(name, name) for name in ("in", "out", "unknown")]
    fork["on_failure_step_id"] = "unknown"
    chat = Chat({"f": flow("go", fork, *ends)}, time_zone="Pacific/Auckland")
    assert chat.say("go", context={"on": delivered}).reply == reply


def test_dotted_arguments_nest():
    calls = []
    arguments = {
        "items.1.sku": {"value": "B"},
        "items.0.sku": "message",
        "items.0.n": {"value": 2},
        "to.city": "language",
    }
    Chat(
        {"f": flow("go", call("a", "t", arguments=arguments))},
        tools=["t"],
        tool=lambda c: calls.append(c) or ToolResult(),
    ).say("go")
    assert calls[0].arguments == {
        "items": [{"sku": "go", "n": 2}, {"sku": "B"}],
        "to": {"city": "en"},
    }


def test_a_skills_own_timeout_wins():
    chat = Chat({"f": flow("go", ask("a"), timeout_minutes=5)}, flow_timeout_minutes=60)
    chat.say("go")
    chat.now += timedelta(minutes=5)
    assert chat.say("x").execution.end_reason == "expired"


TWINS = [{"sku": "A", "name": "Red mug"}, {"sku": "A", "name": "Blue mug"}, {"sku": "B"}]


@pytest.mark.parametrize("place", range(3))
def test_items_that_share_a_value_each_have_their_own_button(place):
    chat = picking(TWINS, value="sku", label="name")
    choices = chat.say("go").messages[-1].choices
    assert [choice.value for choice in choices] == ["A (1)", "A (2)", "B"]
    assert data(chat.say("", choice=choices[place].value))["item"] == TWINS[place]


@pytest.mark.parametrize("fields", [{"text": "A"}, {"text": "", "choice": "A"}])
def test_the_shared_value_chooses_neither(fields):
    chat = picking(TWINS, value="sku", label="name")
    chat.say("go")
    assert "item" not in data(chat.say(**fields))


NUMBER, COLOUR = {"type": "number"}, {"type": "choice", "options": ["red", "blue", "green"]}


@pytest.mark.parametrize(
    ("first", "second", "text", "stored"),
    [
        (NUMBER, NUMBER, "3", None),
        (NUMBER, COLOUR, "3", None),
        (COLOUR, NUMBER, "3", None),
        ({}, NUMBER, "room 3", None),
        (NUMBER, {}, "3 please", None),
        (YES_NO, YES_NO, "yes", None),
        (ORDER_NUMBER, ORDER_NUMBER, "10045678", None),
        ({}, ORDER_NUMBER, "10045678", None),
        ({"regex": r"\d{10}"}, {"type": "phone"}, "2025550143", None),
        ({}, ORDER_NUMBER, "order 10045678 came broken", "10045678"),
    ],
)
def test_one_answer_is_not_stored_for_two_questions(first, second, text, stored):
    steps = ask("a", "b", validation=first), ask("b", validation=second, prefill_from=["message"])
    chat = Chat({"f": flow("go", *steps)})
    chat.say("go")
    turn = chat.say(text)
    assert ("a" in data(turn), data(turn).get("b")) == (True, stored)


@pytest.mark.parametrize(
    ("second", "stored"),
    [(ORDER_NUMBER, None), (NUMBER, None), ({"regex": "[A-Z]{3}", "extract": True}, "LHR")],
)
def test_an_opening_message_gives_each_of_its_values_once(second, stored):
    first = ask("a", "b", validation=ORDER_NUMBER, prefill_from=["message"])
    chat = Chat({"f": flow("go", first, ask("b", validation=second, prefill_from=["message"]))})
    assert data(chat.say("go 10045678 LHR")) == {"a": "10045678"} | (
        {"b": stored} if stored else {}
    )


@pytest.mark.parametrize("has_expired", [False, True])
@pytest.mark.parametrize("left_out", [None, "choice", "in_reply_to"])
def test_a_button_pressed_after_its_run_has_ended_starts_nothing(has_expired, left_out):
    calls, options = [], {"type": "choice", "options": ["refund"]}
    steps = ask("a", "pay", validation=options, prefill_from=["message"]), call("pay", "t")
    skill = flow("refund", *steps, trigger={"keywords": ["go", "refund"]})
    chat = Chat({"f": skill}, tools=["t"], tool=lambda c: calls.append(c) or ToolResult())
    asked = chat.say("go").question_id
    button = {"choice": "refund", "in_reply_to": asked}
    button.pop(left_out, None)
    if has_expired:
        chat.now += timedelta(days=1)
    else:
        chat.say("refund", **button)
    turn = chat.say("refund", **button)
    assert (turn.action, turn.reply) == ("end", "That question is no longer open. How can I help?")
    assert (len(calls), chat.state.run) == (0 if has_expired else 1, None)
