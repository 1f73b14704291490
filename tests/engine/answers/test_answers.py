from datetime import date

import pytest

from skills.services.answers import Locale, read_answer
from skills.services.definition import Validation
from skills.services.parsing import parse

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
