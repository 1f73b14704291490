"""One value in an ordinary sentence."""

import pytest

from skills.services.answers import find_answer, read_answer, whole_matches, why_rejected
from skills.services.definition import Validation
from skills.services.validation.parsing import parse
from tests.skills.services.answers.locales import at

FRIDAY = "2026-03-06"


def read(validation, text, place="en", prompt="", reader=read_answer):
    validation = {"type": validation} if isinstance(validation, str) else validation
    return reader(parse(Validation, validation), text, at(place), prompt)


@pytest.mark.parametrize(
    ("kind", "place", "text", "value"),
    [
        ("date", "en", "I want to check in on March 2nd.", "2027-03-02"),
        ("date", "en", "saturday after 5pm", "2026-03-07"),
        ("date", "en", "how about Friday?", FRIDAY),
        ("date", "en", "could you book the table for the 6th of March?", FRIDAY),
        ("date", "en", "we're hoping to travel on Friday, if that works", FRIDAY),
        ("date", "en GB", "15 07 64", "1964-07-15"),
        ("date", "es", "nos gustaría llegar el viernes por la tarde", FRIDAY),
        ("date", "es", "¿qué tal el viernes?", FRIDAY),
        ("date", "fr", "nous comptons arriver vendredi après 17h", FRIDAY),
        ("date", "fr", "pourquoi pas vendredi ?", FRIDAY),
        ("date", "ar", "أبغى أحجز موعد يوم الجمعة", FRIDAY),
        ("date", "ar", "ينفع يوم الجمعة؟", FRIDAY),
        ("date", "zh", "我们打算周五入住", FRIDAY),
        ("date", "zh", "周五可以吗？", FRIDAY),
        ("time", "en", "please schedule the visit for ten past six in the evening", "18:10"),
        ("time", "en", "can we come at 7pm?", "19:00"),
        ("time", "es", "quisiera reservar una mesa a las 9 de la noche", "21:00"),
        ("time", "fr", "on aimerait partir vers 18h30", "18:30"),
        ("time", "ar", "بدي احجز طاولة الساعة ٨ المسا", "20:00"),
        ("time", "zh", "我想订晚上七点的位子", "19:00"),
        ("number", "en", "I'll need tickets for three.", 3),
        ("number", "en", "just the one", 1),
        ("number", "en", "how about 4?", 4),
        ("number", "en", "No. 5", 5),
        ("number", "es", "queremos una mesa para cuatro personas", 4),
        ("number", "fr", "on sera cinq, moi compris", 5),
        ("number", "ar", "نبغى نحجز طاولة ل ٤ أشخاص", 4),
        ("number", "zh", "我们打算买三张票", 3),
        ("number", "fr FR", "12€50", 12.5),
        ("number", "fr FR", "douze euros cinquante", 12.5),
        ("number", "en", "12€05", 12.05),
        ("number", "en", "12 dollars and 5 cents", 12.05),
        ("number", "zh", "99块5", 99.5),
        ("number", "zh", "九十九块五毛", 99.5),
        ("number", "zh", "99块05", 99.05),
        ("number", "ar", "١٢ ريال و ٥٠ هللة", 12.5),
        ("phone", "es MX", "+52 1 55 1234 5678", "+525512345678"),
        ("phone", "en", "<tel:+12025550143|202-555-0143>", "+12025550143"),
        ("email", "en", "<mailto:sam@example.com|sam@example.com>", "sam@example.com"),
        ("email", "en", "it's [sam@example.com](mailto:sam@example.com)", "sam@example.com"),
        ("email", "zh", "wang＠example。com", "wang@example.com"),
        ("email", "zh", "wang@example。com。cn。", "wang@example.com.cn"),
    ],
)
def test_a_value_in_a_sentence(kind, place, text, value):
    assert read(kind, text, place) == value


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("date", text) for text in ("I have an appointment on Friday", "I can't come on Friday")),
        *(("date", text) for text in ("I work on Friday", "I need it before Friday", "Friday?")),
        *(("date", text) for text in ("how about Friday or Saturday?", "book Friday to Sunday")),
        *(("date", text) for text in ("how about Friday? how much is it?", "3 people on Friday")),
        *(("date", text) for text in ("are you open on Friday?", "I'm coming back on Friday")),
        *(("date", text) for text in ("sorry I meant Friday", "can I cancel on Friday?")),
        *(("date", text) for text in ("عندي موعد يوم الجمعة", "tengo una cita el viernes")),
        *(
            ("date", text)
            for text in ("j'ai un rendez-vous vendredi", "我周五有个会", "06 12 34 56 78")
        ),
        *(("time", text) for text in ("I have a meeting at 7pm", "I need to be home by 7pm")),
        *(
            ("number", text)
            for text in ("12€5", "2 €50", "12 euros 500", "12 euros, 50", "the one")
        ),
        *(("number", text) for text in ("12 dollars 50 euros", "12 dinars 50", "no, make it 3")),
        ("email", "<mailto:sam@example.com|kim@example.com>"),
    ],
)
def test_a_sentence_that_says_something_else(kind, text):
    assert read(kind, text) is None


@pytest.mark.parametrize(
    ("kind", "prompt", "text", "value"),
    [
        ("date", "When do you check in?", "we arrive on Friday", FRIDAY),
        ("date", "When do you check in?", "I'm checking out on Friday", None),
        ("date", "When do you check out?", "we're leaving on Friday", FRIDAY),
        ("date", "When is your return?", "I'm coming back on Friday", FRIDAY),
        ("date", "What day should the courier come?", "i bought it on monday", None),
        ("date", "您希望快递员哪天上门？", "我是周一买的", None),
        (
            "date",
            "When did you buy what you want to return?",
            "i bought it on monday",
            "2026-03-02",
        ),
        ("date", "When will you return the car?", "I need it until Friday", FRIDAY),
        ("date", "When will you return the car?", "I'll pick it up on Friday", None),
        ("date", "When will you collect the car?", "I need it from Friday", FRIDAY),
        ("date", "When will you collect the car?", "I need it until Friday", None),
        ("date", "Which day?", "I'll be at a meeting on Friday", None),
        ("number", "How many people?", "it's just me", 1),
        ("number", "How many people?", "not just me", None),
        ("number", "How many nights?", "just me", None),
        ("number", "كم ليلة؟", "ليلتين لو سمحت", 2),
        ("number", "كم ليلة؟", "لشخصين", None),
        ("time", "When shall we pick you up?", "I need to arrive at 5pm", None),
        ("number", "How many nights?", "I'd like a room for 3 nights", 3),
        ("number", "How many rooms?", "I'd like a room for 3 nights", None),
        ("number", "How many rooms?", "I'd like a room for 3", None),
        ("number", "How many people?", "4 seats", 4),
    ],
)
def test_a_value_that_is_said_to_be_for_something_else(kind, prompt, text, value):
    assert read(kind, text, prompt=prompt) == value


def test_a_date_in_passing_is_not_taken_from_a_story():
    assert read("date", "I bought a lamp on Friday, book a pickup", reader=find_answer) is None


def test_days_are_bounded_from_today():
    soon = {"type": "date", "min_days": 1, "max_days": 3}
    texts = ("today", "tomorrow", "Saturday", "Sunday", "soon")
    assert [read(soon, text) for text in texts] == [None, "2026-03-05", "2026-03-07", None, None]
    reasons = [read(soon, text, reader=why_rejected) for text in texts]
    assert reasons == ["out_of_bounds", None, None, "out_of_bounds", None]
    assert read({"type": "number", "max": 5}, "six", reader=why_rejected) == "out_of_bounds"


@pytest.mark.parametrize(
    ("pattern", "text", "value"),
    [
        (r"\d{8}", "No. 12345678", "12345678"),
        (r"\d{8}", "nº 12345678", "12345678"),
        (r"\d{8}", "no 12345678", None),
        (r"ORD-(?P<value>\d{5})", "it's ORD-12345, thanks", "12345"),
        (r"(ORD-)?(?P<value>\d{5})", "ORD-12345, yes 12345", "12345"),
        (r"ORD-(?P<value>\d{5})", "ORD-123456", None),
        (r"ORD-(?P<value>\d{5})", "not ORD-12345", None),
        (r"ORD(-(?P<value>\d{5}))?", "ORD", None),
    ],
)
def test_what_a_pattern_extracts(pattern, text, value):
    assert read({"regex": pattern, "extract": True}, text) == value


def test_the_group_is_what_a_secret_is_known_by():
    assert whole_matches(r"PIN (?P<value>\d{4})", "my PIN 4821") == {"4821"}


def test_several_options_are_stored_as_a_list():
    toppings = {"type": "choice", "multiple": True, "options": ["ham", "olives", {"value": 3}]}
    assert [read(toppings, text) for text in ("olives and ham", "ham", "tuna")] == [
        ["ham", "olives"],
        ["ham"],
        None,
    ]
