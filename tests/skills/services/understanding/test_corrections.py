"""What a reply to a confirmation changes, and when it is a yes."""

import pytest

from skills.services.understanding import Reading
from tests.skills.services.understanding.flows import (
    COACH,
    FRIDAY,
    PIZZA,
    RETURN,
    SATURDAY,
    STAY,
    TABLE,
    read,
)


@pytest.mark.parametrize(
    ("flow", "text", "values"),
    [
        (TABLE, "no, make it 3", {"party": 3}),
        (TABLE, "yes, but on Friday", {"date": FRIDAY}),
        (TABLE, "friday", {"date": FRIDAY}),
        (TABLE, "4 not 2", {"party": 4}),
        (TABLE, "change it from 2 to 5", {"party": 5}),
        (TABLE, "change thursday to saturday", {"date": SATURDAY}),
        (TABLE, "cant do thursday make it friday", {"date": FRIDAY}),
        (TABLE, "no, see if friday works", {"date": FRIDAY}),
        (TABLE, "can we do 8pm", {"time": "20:00"}),
        (TABLE, "no its in chicago, still 2 people", {"city": "chicago"}),
        (STAY, "not 2, 3", {"adults": 3}),
        (STAY, "change the check-in to friday", {"check_in": FRIDAY}),
        (STAY, "it's Sam Leigh not Sam Lee", {"guest": "Sam Leigh"}),
        (COACH, "Austin instead of Boston", {"origin": "Austin"}),
        (RETURN, "sorry, I meant the headphones", {"item": "headphones"}),
        (RETURN, "use b@example.com", {"email": "b@example.com"}),
        (PIZZA, "add olives", {"toppings": ["ham", "olives"]}),
        (PIZZA, "olives instead", {"toppings": ["olives"]}),
    ],
)
def test_a_change(flow, text, values):
    assert read(flow, text) == Reading(values, is_objection=True)


@pytest.mark.parametrize(
    ("language", "three", "friday", "wrong_day", "question", "yes_and_question"),
    [
        ("ar", "لا خليها ٣", "مش الخميس، الجمعة", "التاريخ غلط", "تفتحون الأحد؟", "ايوه كم السعر"),
        ("zh", "不是2个人是3个人", "可以，但是改到周五", "日期错了", "周日营业吗", "好的，多少钱"),
        (
            "es",
            "no, somos 3",
            "el jueves no, el viernes",
            "otro día",
            "abren el domingo?",
            "sí, ¿cuánto es?",
        ),
        (
            "fr",
            "non, on sera 3",
            "oui mais vendredi",
            "mauvais jour",
            "ouvert dimanche ?",
            "oui, c'est combien",
        ),
    ],
)
def test_in_other_languages(language, three, friday, wrong_day, question, yes_and_question):
    assert read(TABLE, three, language=language).values == {"party": 3}
    assert read(TABLE, friday, language=language).values == {"date": FRIDAY}
    assert read(TABLE, wrong_day, language=language).to_change == ["date"]
    assert read(TABLE, question, language=language).values == {}
    assert read(TABLE, yes_and_question, language=language).values == {"confirmed": True}


@pytest.mark.parametrize(
    ("flow", "text", "keys"),
    [
        (TABLE, "the date is wrong", ["date"]),
        (TABLE, "can I change the time", ["time"]),
        (TABLE, "no, a different day", ["date"]),
        (TABLE, "no I can't do thursday", ["date"]),
        (TABLE, "no, next week", ["date"]),
        (TABLE, "make it 7:30", ["time"]),
        (TABLE, "make it 50 people", ["party"]),
        (TABLE, "2 more people", ["party"]),
        (TABLE, "no, make it the other thing", []),
        (STAY, "the check out date is wrong", ["check_out"]),
        (RETURN, "wrong item", ["item"]),
        (RETURN, "not the lamp", ["item"]),
    ],
)
def test_an_objection_without_a_value(flow, text, keys):
    assert read(flow, text) == Reading(to_change=keys, is_objection=True)


@pytest.mark.parametrize(
    "text",
    [
        "are you open on Sunday?",
        "I called 3 times",
        "I ordered it on Monday",
        "no, my sister arrives on Friday",
        "yes, see you Friday",
        "give me 5 minutes",
        "I'll do it later",
        "no idea",
        "ok so who is Luigi",
        "right, who am I talking to",
        "Yes, thanks a million",
        "it hurts since Monday",
        "no, when do you close on Friday?",
        "Yes. What other days are there?",
        "I don't know if 3 can come",
        "yes if it's free",
        "Yes. Wait, is it free?",
        "Yes. Is it for Friday?",
        "yes but is there parking?",
        "yes! how much? no wait",
        "ok so 2 people, right?",
    ],
)
def test_neither_a_change_nor_an_answer(text):
    assert read(TABLE, text) == Reading()


@pytest.mark.parametrize(
    ("text", "answer", "aside"),
    [
        ("Sounds good. How much is it?", True, "How much is it?"),
        ("yes and are you open on Sunday", True, "are you open on Sunday"),
        ("yes, 2 people", True, ""),
        ("Yes. Will there be a wait?", True, "Will there be a wait?"),
        ("yes I'd also like the address", True, "I'd also like the address"),
        ("no thanks, I'll call back later", False, ""),
        ("no, I don't want to book anything yet", False, ""),
    ],
)
def test_an_answer_with_more_words(text, answer, aside):
    assert read(TABLE, text) == Reading({"confirmed": answer}, aside=aside)
