from datetime import date

import pytest

from skills.services.answers import Locale, read_answer
from skills.services.definition import Validation
from skills.services.validation.parsing import parse

COLOURS = [
    {"value": "r", "label": {"en": "Red", "ar": "أحمر"}, "synonyms": ["crimson"]},
    {"value": 7, "label": "Dark red"},
]


@pytest.mark.parametrize(
    ("validation", "text", "value"),
    [
        ({}, "\u200f Hello ٤٢ \n", "Hello ٤٢"),
        ({"regex": r"\d{4}"}, " ١٢٣٤ ", "1234"),
        ({"regex": r"\d{4}"}, "12345", None),
        ({"regex": "a|b"}, "ab", None),
        ({"type": "email"}, "It is A@Example.com.", "a@example.com"),
        ({"type": "email"}, "a@example.com, yes a@example.com", "a@example.com"),
        ({"type": "email"}, "a@example.com or b@example.com", None),
        ({"type": "email"}, "a@example", None),
        ({"type": "phone"}, "call ٠٥٠ ١٢٣ ٤٥٦٧", "+971501234567"),
        ({"type": "phone"}, "+1 650-253-0000", "+16502530000"),
        ({"type": "phone"}, "12", None),
        ({"type": "number"}, "٤٢", 42),
        ({"type": "number"}, "-1.5", -1.5),
        ({"type": "number"}, "0", 0),
        ({"type": "number"}, "1e999", None),
        ({"type": "number", "min": 1, "max": 5}, "5", 5),
        ({"type": "number", "min": 1, "max": 5}, "0", None),
        ({"type": "number", "min": 1, "max": 5}, "6", None),
        ({"type": "choice", "options": COLOURS}, "RED!", "r"),
        ({"type": "choice", "options": COLOURS}, "احمر", "r"),
        ({"type": "choice", "options": COLOURS}, "crimson please", "r"),
        ({"type": "choice", "options": COLOURS}, "dark red please", 7),
        ({"type": "choice", "options": COLOURS}, "2", 7),
        ({"type": "choice", "options": COLOURS}, "7", 7),
        ({"type": "choice", "options": COLOURS}, "bored", None),
        ({"type": "choice", "options": COLOURS}, "red or dark red", None),
        ({"type": "choice", "options": ["2", "5"]}, "2", "2"),
    ],
)
def test_answers(validation, text, value):
    locale = Locale("en", "AE", date(2026, 3, 4))
    assert read_answer(parse(Validation, validation), text, locale) == value


@pytest.mark.parametrize(
    ("kind", "language", "text", "value"),
    [
        ("phone", "zh", "13812345678", None),
        ("phone", "en", "(650) 253-0000", None),
        ("phone", "zh", "+86 138 1234 5678", "+8613812345678"),
        ("date", "ar", "٠٣/٠٤", None),
        ("date", "en", "3/4/2026", None),
        ("date", "en", "25/12/26", None),
        ("date", "en", "25/12/2026", "2026-12-25"),
        ("date", "en", "12/25", "2026-12-25"),
        ("date", "en", "2026-04-03", "2026-04-03"),
        ("date", "fr", "3 avril", "2026-04-03"),
        ("number", "es", "1.500", None),
        ("number", "es", "1,500", None),
        ("number", "ar", "1.500", None),
        ("number", "es", "1,5", 1.5),
        ("number", "es-MX", "1,500", 1500),
        ("number", "en", "1,500", 1500),
        ("number", "fr", "1,500", 1.5),
    ],
)
def test_what_needs_a_region_is_not_guessed_without_one(kind, language, text, value):
    locale = Locale(language, None, date(2026, 3, 4))
    assert read_answer(parse(Validation, {"type": kind}), text, locale) == value
