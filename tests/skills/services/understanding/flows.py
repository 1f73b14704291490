"""Flows as slots, each with the answers that it has by the time of its confirmation."""

from datetime import date

from skills.services.answers import Locale
from skills.services.definition import Validation
from skills.services.understanding import Slot, understand

TODAY = date(2026, 3, 4)
THURSDAY, FRIDAY, SATURDAY, MONDAY = "2026-03-05", "2026-03-06", "2026-03-07", "2026-03-09"


def choice(*labels, **fields):
    options = [{"value": each.split()[-1].lower(), "label": {"en": each}} for each in labels]
    return {"type": "choice", "options": options, **fields}


def pattern(regex):
    return {"type": "text", "regex": regex, "extract": True}


NAME, DATE, TIME, NUMBER = ({"type": each} for each in ("name", "date", "time", "number"))
TABLE = [
    ("restaurant", "Which restaurant?", NAME, "Luigi"),
    ("city", "In which city?", NAME, "Boston"),
    ("date", "On what day?", DATE, THURSDAY),
    ("time", "What time?", TIME, "19:00"),
    ("party", "For how many people?", NUMBER | {"min": 1, "max": 20}, 2),
]
STAY = [
    ("check_in", "What day do you arrive?", DATE, THURSDAY),
    ("check_out", "What day do you leave?", DATE, "2026-03-20"),
    ("adults", "How many adults?", NUMBER, 2),
    ("children", "How many children?", NUMBER, 1),
    ("breakfast", "Would you like breakfast?", {"type": "yes_no"}, True),
    ("guest", "What is your name?", NAME, "Sam Lee"),
]
RETURN = [
    ("order", "What is your order number?", pattern(r"\d{8}"), "10039918"),
    ("item", "Which item?", choice("Wireless headphones", "Set of four mugs", "Lamp"), "lamp"),
    ("quantity", "How many?", NUMBER | {"min": 1, "max": 10}, 2),
    ("resolution", "Refund or exchange?", choice("Refund", "Exchange"), "refund"),
    ("email", "Your email?", {"type": "email"}, "a@example.com"),
    ("phone", "Your phone number?", {"type": "phone"}, "+12025550143"),
]
COACH = [
    ("origin", "Where are you leaving from?", NAME, "Boston"),
    ("destination", "Where to?", NAME, "Denver"),
    ("date", "Which day do you travel to {{destination}}?", DATE, THURSDAY),
    ("seats", "How many seats?", NUMBER, 2),
]
PIZZA = [
    ("toppings", "Which toppings?", choice("Ham", "Olives", "Onions", multiple=True), ["ham"]),
    ("zip", "Your postcode?", pattern(r"\d{5}"), "10001"),
    ("tip", "How much is the tip?", NUMBER, 5),
    ("slot", "When?", choice("11:00 AM", "3:00 PM"), "am"),
]


def locale(language="en"):
    return Locale(language, "US", TODAY)


def slots_of(flow, at):
    """The questions before `at` are answered."""
    questions = [*flow, ("confirmed", "Is that right?", {"type": "yes_no"}, None)]
    answered = [key for key, *_ in questions].index(at) if at else 0
    return [
        Slot(key, key, Validation(**fields), prompt, value=value if index < answered else None)
        for index, (key, prompt, fields, value) in enumerate(questions)
    ]


def read(flow, text, at="confirmed", language="en"):
    return understand(text, slots_of(flow, at), at, locale(language))
