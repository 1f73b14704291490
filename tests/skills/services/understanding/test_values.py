"""Values in opening messages, and beside an answer."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.services.answers import read_answer
from skills.services.understanding import Reading, means_the_same, understand
from tests.skills.services.understanding.flows import (
    COACH,
    FRIDAY,
    MONDAY,
    PIZZA,
    RETURN,
    STAY,
    TABLE,
    THURSDAY,
    locale,
    read,
    slots_of,
)

MAY = {"check_in": "2026-05-03", "check_out": "2026-05-09"}
NIGHTS = [STAY[0], ("nights", "How many nights?", {"type": "number"}, 2)]
TRIP = {"seats": 2, "date": FRIDAY}


@pytest.mark.parametrize(
    ("flow", "text", "values"),
    [
        (TABLE, "table for 4 tomorrow at 7pm", {"party": 4, "date": THURSDAY, "time": "19:00"}),
        (TABLE, "for two tonight at 8", {"party": 2, "date": "2026-03-04", "time": "20:00"}),
        (TABLE, "book Casa Luna restaurant in leeds", {"restaurant": "Casa Luna", "city": "leeds"}),
        (TABLE, "do you have a table for 4?", {"party": 4}),
        (TABLE, "next week, maybe on friday", {"date": "2026-03-13"}),
        (STAY, "2 adults and 1 child", {"adults": 2, "children": 1}),
        (STAY, "from the 3rd to the 9th of May", MAY),
        (STAY, "May 3 to 9", MAY),
        (TABLE, "a week from Friday", {"date": "2026-03-13"}),
        (NIGHTS, "3 days from May 3", {"nights": 3, "check_in": "2026-05-03"}),
        (NIGHTS, "for 3 days from May 3", {"nights": 3, "check_in": "2026-05-03"}),
        (STAY, "checking out on May 9, checking in on May 3", MAY),
        (STAY, "monday to friday", {"check_in": MONDAY}),
        (STAY, "I'm Ann Cole, no breakfast", {"guest": "Ann Cole", "breakfast": False}),
        (RETURN, "return the mugs from order 10045822", {"order": "10045822", "item": "mugs"}),
        (RETURN, "the headphones don't work", {"item": "headphones"}),
        (RETURN, "I don't want a refund, I want an exchange", {"resolution": "exchange"}),
        (RETURN, "order 10045822 never came", {"order": "10045822"}),
        (RETURN, "I want 3 lamps gone", {"item": "lamp", "quantity": 3}),
        (RETURN, "call me on 202-555-0188", {"phone": "+12025550188"}),
        (
            COACH,
            "york to bath from friday",
            {"origin": "york", "destination": "bath", "date": FRIDAY},
        ),
        (COACH, "a coach to 12 Mill Road", {"destination": "12 Mill Road"}),
        (PIZZA, "ham and olives but no onions", {"toppings": ["ham", "olives"]}),
        (PIZZA, "my zip is 90210, come at 3pm", {"zip": "90210", "slot": "pm"}),
    ],
)
def test_an_opening_gives_its_values(flow, text, values):
    assert read(flow, text, at=None) == Reading(values)


@pytest.mark.parametrize(
    ("language", "text", "origin", "destination"),
    [
        ("ar", "ابي تذكرتين من الرياض لجدة يوم الجمعة", "الرياض", "جدة"),
        ("zh", "周五从北京到上海两张票", "北京", "上海"),
        ("es", "dos billetes de madrid a sevilla el viernes", "madrid", "sevilla"),
        ("fr", "deux billets de Paris à Lyon vendredi", "Paris", "Lyon"),
    ],
)
def test_in_other_languages(language, text, origin, destination):
    values = TRIP | {"origin": origin, "destination": destination}
    assert read(COACH, text, None, language).values == values


@pytest.mark.parametrize(
    ("flow", "text"),
    [
        (TABLE, "I'd like to book in advance"),
        (TABLE, "I want a table at the window"),
        (TABLE, "I want an Italian restaurant"),
        (TABLE, "restaurant suggestions please"),
        (TABLE, "are you open on Sunday?"),
        (TABLE, "table for 3 or 4"),
        (TABLE, "table for 2 adults and 2 kids"),
        (TABLE, "any day before Friday"),
        (TABLE, "in April, on the 9th"),
        (TABLE, "a table for 50"),
        (STAY, "is breakfast included?"),
        (RETURN, "return 10039918 and 10045822"),
        (RETURN, "my order is not 10039918"),
        (RETURN, "invoice 10039918"),
        (RETURN, "I have 2 questions"),
        (COACH, "I need time to decide and want to rebook"),
        (TABLE, "friday " * 100),
        (TABLE, "table for 4. " + "Some more words. " * 100),
    ],
)
def test_an_opening_that_gives_none(flow, text):
    assert read(flow, text, at=None) == Reading()


@pytest.mark.parametrize(
    ("flow", "at", "text", "values"),
    [
        (TABLE, "city", "San Diego on Friday", {"city": "San Diego", "date": FRIDAY}),
        (TABLE, "city", "not boston, denver", {"city": "denver"}),
        (TABLE, "date", "friday, sorry, monday", {"date": MONDAY}),
        (TABLE, "date", "I ordered it on Monday", {}),
        (TABLE, "city", "it is snowing today", {}),
        (STAY, "adults", "3, and 2 kids", {"adults": 3, "children": 2}),
        (STAY, "adults", "2, kids are 5 and 7", {"adults": 2}),
        (STAY, "guest", "Sunday Adeyemi", {"guest": "Sunday Adeyemi"}),
        (PIZZA, "toppings", "I hate olives, ham please", {"toppings": ["ham"]}),
        (STAY, "adults", "2 children", {"children": 2}),
        (COACH, "origin", "to denver", {"destination": "denver"}),
        (
            RETURN,
            "item",
            "the second one, and an exchange",
            {"item": "mugs", "resolution": "exchange"},
        ),
    ],
)
def test_a_reply_gives_more_than_was_asked(flow, at, text, values):
    assert read(flow, text, at) == Reading(values)


@pytest.mark.parametrize(
    ("flow", "text", "typed", "values"),
    [
        (STAY, "no, make it 3", "3", {"adults": 3, "children": 3}),
        (STAY, "move it to Friday", "Friday", {"check_in": FRIDAY, "check_out": FRIDAY}),
        (COACH, "change it to Austin", "Austin", {"origin": "Austin", "destination": "Austin"}),
        (PIZZA, "no, 20000", "20000", {"zip": "20000", "tip": 20000}),
    ],
)
def test_a_value_that_fits_two_questions_is_not_guessed(flow, text, typed, values):
    reading = read(flow, text)
    assert reading.values == {}
    assert [(each.text, each.values) for each in reading.ambiguous] == [(typed, values)]


@pytest.mark.parametrize("text", ["no, 3", "actually 3", "oops 3"])
def test_a_corrected_number_may_be_for_the_question_before(text):
    assert [each.values for each in read(STAY, text, "children").ambiguous] == [
        {"adults": 3, "children": 3}
    ]


@pytest.mark.parametrize(
    ("flow", "at", "text"),
    [
        (PIZZA, "toppings", "I'm allergic to olives"),
        (PIZZA, "tip", "my balance is 300"),
        (PIZZA, "tip", "track order 12345678"),
        (PIZZA, "tip", "pizza for 2"),
        (TABLE, "date", "tomorrow is bad"),
        (TABLE, "date", "Friday is out"),
        (TABLE, "date", "I'm away on Friday"),
        (TABLE, "date", "the Friday after next"),
        (TABLE, "date", "Friday, March 6 doesn't work"),
        (STAY, "children", "my son is 5"),
        (RETURN, "item", "the mugs are fine, it's something else"),
        (RETURN, "email", "b@example.com is my old one"),
        (RETURN, "email", "b@example.com is not mine"),
        (RETURN, "email", "b@example.com bounces"),
        (STAY, "adults", "00000065"),
        (PIZZA, "toppings", "olives make me sick"),
        (TABLE, "date", "I have plans on Friday"),
    ],
)
def test_a_value_that_is_rejected_or_only_mentioned(flow, at, text):
    assert read(flow, text, at).values == {}


def test_a_cue_says_which_question_a_value_is_for():
    slots = slots_of(STAY, "confirmed")
    assert understand("no, 3 toddlers", slots, "confirmed", locale()).values == {}
    slots[3] = replace(slots[3], cues=["toddler"])
    assert understand("no, 3 toddlers", slots, "confirmed", locale()).values == {"children": 3}


def test_a_confirmation_is_never_answered_unasked():
    assert read(TABLE, "confirmed, yes that is right", at=None) == Reading()


@pytest.mark.parametrize(
    ("text", "is_same"),
    [
        *((each, True) for each in ["the same order", "same as before", "same one", "نفس الطلب"]),
        *((each, True) for each in ["同一个订单", "el mismo pedido", "la même commande"]),
        *((each, False) for each in ["not the same", "is it the same price?", "same problem"]),
        *((each, False) for each in ["same day delivery", "same but 10045822", "another one"]),
    ],
)
def test_means_the_same(text, is_same):
    assert means_the_same(text, locale()) is is_same


def test_only_an_opening_may_say_more_than_the_same():
    assert means_the_same("where is the same order now", locale(), is_reply=False)
    assert not means_the_same("where is the same order now", locale())
    assert not means_the_same("my wife has the same", locale())


PIECES = [
    *[
        "no",
        "yes",
        "but",
        "not",
        "to",
        "from",
        "2",
        "15",
        "friday",
        "7pm",
        "mugs",
        "Lyon",
        "?",
        ",",
    ],
    *['"', "a@example.com", "لل", "و", "لجدة", "三", "张", "l'", "ـ"],
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map(" ".join),
    st.sampled_from([TABLE, STAY, RETURN, COACH]),
    st.sampled_from([None, "confirmed"]),
)
def test_whatever_is_read_is_valid_and_no_yes_comes_with_a_change(text, flow, at):
    reading, slots = read(flow, text, at), {slot.id: slot for slot in slots_of(flow, at)}
    assert not (reading.values.get("confirmed") and reading.is_objection)
    for key, value in reading.values.items():
        validation = slots[key].validation
        assert value != slots[key].value
        if validation.type in ("number", "date", "time", "text", "email"):
            assert read_answer(validation, str(value), locale()) == value
