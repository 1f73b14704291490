from datetime import date

import pytest

from skills.services.answers import Locale, read_answer
from skills.services.definition import Validation

CITY, PERSON, THING = "In which city?", "What is your name?", "Which one?"


def read(text, prompt, language="en"):
    locale = Locale(language, "US", date(2026, 3, 4))
    return read_answer(Validation(type="name"), text, locale, prompt)


@pytest.mark.parametrize(
    "name",
    [
        *["San Diego", "new york", "st. louis", "rio de janeiro", "Nice", "Paris, TX", "la"],
        *["Will Smith", "april", "mary-jane o'brien", "Dr. Amy K. Lin", "An Nguyen"],
        *["Alice In Chains", "Beauty and the Beast", "The Who", "iPhone 15 Pro", "pixel 8"],
        *["Flight Centre", "Book Depository", "Call of Duty", "So Yeon Kim", "7-Eleven"],
        *["Studio 54", "Friday Harbor"],
        *["12 Mill Road #4", "holiday inn", "رأس الخيمة", "محمد علي", "لندن", "张三", "王有为"],
    ],
)
def test_a_name_alone_is_stored_as_typed(name):
    assert read(name, THING) == name


@pytest.mark.parametrize(
    ("language", "prompt", "text", "name"),
    [
        ("en", CITY, "I'm going to San Diego.", "San Diego"),
        ("en", CITY, "im in denver pls", "denver"),
        ("en", CITY, "the Leeds area", "Leeds"),
        ("en", CITY, "DENVER PLEASE", "DENVER"),
        ("en", PERSON, "my name is ahmed", "ahmed"),
        ("en", PERSON, "It's for my son, Tom", "Tom"),
        ("en", "Which hotel?", "the Astoria hotel is fine", "Astoria"),
        ("en", THING, 'it is called "Take That"', "Take That"),
        ("ar", "في أي مدينة؟", "بالرياض لو سمحت", "الرياض"),
        ("zh", "您在哪个城市？", "就成都吧", "成都"),
        ("es", "¿En qué ciudad?", "estoy en la habana", "la habana"),
        ("fr", "Dans quelle ville ?", "je vais à Saint-Malo", "Saint-Malo"),
    ],
)
def test_a_name_is_taken_out_of_its_sentence(language, prompt, text, name):
    assert read(text, prompt, language) == name


@pytest.mark.parametrize(
    "text",
    [
        *["San Diego on Friday", "denver 4 people", "no, make it 3", "sorry I meant Boston"],
        *["not Boston", "Boston or Denver", "my name is Sam", "at the Astoria hotel", "tomorrow"],
        *[
            "which cities are there",
            "I don't know",
            "none of your business",
            "hello",
            "ok",
            "12345",
        ],
        *["nice weather today", "my parcel is late", "I moved to Denver last year", "this sucks"],
        *["reset password", "a@example.com", "🙂", "", "Denver " * 50],
        *["ما ادري", "الحمد لله", "كيف حالك", "不知道", "你是机器人", "no lo sé", "je ne sais pas"],
    ],
)
def test_a_reply_that_says_something_else_is_rejected(text):
    assert read(text, CITY) is None


def test_a_name_for_the_other_end_of_a_journey_is_rejected():
    assert read("from Boston", "Where to?") is None
    assert read("from Boston", "Where from?") == "Boston"


@pytest.mark.parametrize(
    "name", ["Can Yilmaz", "He Wei", "Bill", "Sunday Adeyemi", "Mr. Friday", "جمعة علي"]
)
def test_a_person_may_be_named_with_everyday_words(name):
    assert read(name, PERSON) == name


@pytest.mark.parametrize("text", ["Next Friday", "No Thanks", "Not Sure", "Cancel Order"])
def test_capitals_alone_make_no_name(text):
    assert read(text, PERSON) is None
