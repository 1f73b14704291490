"""A value counts only if it accounts for the rest of its message."""

from itertools import product

import pytest

from skills.services.answers import find_answer, read_answer
from skills.services.answers.lexicon import Common, common_words
from skills.services.answers.remainder import CHOICE, EMAIL, NUMBER, PATTERN, PHONE, vocabulary
from skills.services.answers.words import known_languages
from skills.services.definition import Validation
from skills.services.validation.parsing import parse
from tests.skills.services.answers.locales import at

LANGUAGES = ("en", "ar", "zh", "es", "fr")
REFUND = ("refund", "استرداد", "退款", "reembolso", "remboursement")
EXCHANGE = ("exchange", "استبدال", "换货", "cambio", "échange")
OPTIONS = [
    {"value": names[0], "label": dict(zip(LANGUAGES, names, strict=True))}
    for names in (REFUND, EXCHANGE)
]
ORDER = {"regex": r"\d{8}", "extract": True}

# The question, the value, and a right answer in each language.
ANSWERS = {
    "yes": ({"type": "yes_no"}, True, ("yes", "نعم", "是的", "sí", "oui")),
    "agreement": ({"type": "yes_no"}, True, ("ok", "تمام", "好的", "vale", "d'accord")),
    "no": ({"type": "yes_no"}, False, ("no", "لا", "不要", "no", "non")),
    "label": ({"type": "choice", "options": OPTIONS}, "refund", REFUND),
    "position": (
        {"type": "choice", "options": OPTIONS},
        "exchange",
        ("the second one", "الثاني", "第二个", "el segundo", "le deuxième"),
    ),
    "digits": ({"type": "number"}, 37, ("37", "٣٧", "37", "37", "37")),
    "number word": ({"type": "number"}, 8, ("eight", "ثمانية", "八", "ocho", "huit")),
    "date": ({"type": "date"}, "2026-03-05", ("tomorrow", "غدا", "明天", "mañana", "demain")),
    "email": ({"type": "email"}, "kim@example.com", ("kim@example.com",) * 5),
    "phone": ({"type": "phone"}, "+12025550143", ("+1 202 555 0143",) * 5),
    "pattern": (ORDER, "12345678", ("12345678",) * 5),
}

# Written as customers write, and not taken from the readers' tables.
POLITE = {
    "en": ["{} please", "{}, thank you", "um, {}!"],
    "ar": ["{} من فضلك", "{}، شكرا"],
    "zh": ["{}，谢谢", "{}吧"],
    "es": ["{} por favor", "{}, muchas gracias"],
    "fr": ["{} s'il vous plaît", "{}, merci"],
}
SPOILING = {
    "en": {
        "question": ["{}?", "did you say {}", "{}, how long will that take", "why would I say {}"],
        "negation": ["I never said {}", "{} is out of the question", "anything besides {}"],
        "condition": ["{} assuming it's free", "{}, once my wife agrees", "suppose I said {}"],
        "unit": ["{} furlongs", "{} mins", "{} a head"],
        "correction": ["{}, scratch that", "{}... oops, my bad", "earlier I typed {}"],
        "further value": ["{}, make it 60", "{} and the blanket too", "{} plus a spare"],
    },
    "ar": {
        "question": ["{}؟", "هل قلت {}", "{}، كم يستغرق ذلك"],
        "negation": ["لم أقل {}", "{} مستبعد نهائيا", "أي شيء سوى {}"],
        "condition": ["{} في حال كان مجانيا", "{} شريطة موافقة زوجتي"],
        "unit": ["{} فراسخ", "{} دقايق"],
        "correction": ["{}، انس كلامي", "كتبت {} سهوا"],
        "further value": ["{}، خليها ٦٠", "{} والبطانية كمان"],
    },
    "zh": {
        "question": ["{}？", "你刚才说{}吗", "{}，要多长时间"],
        "negation": ["我从没说过{}", "{}免谈"],
        "condition": ["{}，前提是免费", "假如我说{}"],
        "unit": ["{}海里", "{}分钟"],
        "correction": ["{}，当我没说", "刚才误发了{}"],
        "further value": ["{}，改成60", "{}，毯子也要"],
    },
    "es": {
        "question": ["¿{}?", "dijiste {}", "{}, cuánto tarda"],
        "negation": ["yo nunca puse {}", "{} queda descartado"],
        "condition": ["{} con tal de que sea gratis", "{} si mi mujer acepta"],
        "unit": ["{} leguas", "{} por cabeza"],
        "correction": ["{}, borra eso", "escribí {} sin querer"],
        "further value": ["{}, que sean 60", "{} y la manta también"],
    },
    "fr": {
        "question": ["{} ?", "vous avez dit {}", "{}, ça prend combien de temps"],
        "negation": ["je n'ai jamais écrit {}", "{} est exclu"],
        "condition": ["{} pourvu que ce soit gratuit", "{} si ma femme accepte"],
        "unit": ["{} lieues", "{} par tête"],
        "correction": ["{}, oubliez ça", "j'ai tapé {} par mégarde"],
        "further value": ["{}, mettez 60", "{} et la couverture aussi"],
    },
}


def read(validation, text, language="en", prompt="", reader=read_answer):
    return reader(parse(Validation, validation), text, at(language), prompt)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ANSWERS)
def test_a_right_answer_is_asked_again_once_it_is_wrapped(kind, language):
    validation, value, answers = ANSWERS[kind]
    plain = [each.format(answers[LANGUAGES.index(language)]) for each in ["{}", *POLITE[language]]]
    assert {text: read(validation, text, language) for text in plain} == dict.fromkeys(plain, value)

    wrappers = [each for group in SPOILING[language].values() for each in group]
    guesses = (language, LANGUAGES[LANGUAGES.index(language) - 1])  # the turn's may be wrong
    stored = {
        (wrapper.format(text), guess)
        for wrapper, text, guess in product(wrappers, plain, guesses)
        if read(validation, wrapper.format(text), guess) is not None
    }
    assert stored == set()


@pytest.mark.parametrize(
    ("kind", "prompt", "text", "value"),
    [
        ("number", "How many lamps?", "we ordered 14 lamps.", 14),
        ("number", "How many lamps?", "1 lamp", 1),
        ("number", "How many lamps?", "14 bulbs", None),
        ("number", "您买了几个杯子？", "我一共买了3个杯子", 3),
        ("number", "How many minutes?", "5 mins", 5),
        ("number", "How many minutes?", "5 hours", None),
        ("number", "How long?", "5 hours", None),
        ("number", "What does it weigh? In kg, please.", "3kg", 3),
        ("number", "ما النسبة؟", "٥ بالمئة", 5),
        ("number", "How many guests?", "3 personnes", 3),
        ("number", "How many guests?", "3 rooms", None),
        ("number", "How many guests?", "50 dollars", None),
        ("number", "How much for the room?", "50 dollars", 50),
        ("number", "How much, in dollars?", "50 euros", None),
        ("yes_no", "Send 50?", "yes, send it", True),
        ("yes_no", "Send 50?", "yes send 50", True),
        ("yes_no", "Send 50?", "yes send 60", None),
        ("yes_no", "Send 50?", "no, don't send it", False),
        ("yes_no", "Send 50?", "no, send it", None),
        ("yes_no", "Shall I cancel the order?", "yes cancel it", True),
        ("yes_no", "Shall I cancel the order?", "no, cancel it", None),
        ("yes_no", "You can cancel it later. Create the return?", "yes cancel it", None),
        ("yes_no", "Create the return?", "no, cancel it", False),
        ("yes_no", "Return the blanket and the mugs?", "yes, the mugs", None),
        ("phone", "What is the phone number on the order?", "my order is 2025550143", None),
    ],
)
def test_the_question_says_which_other_words_belong(kind, prompt, text, value):
    assert read({"type": kind}, text, prompt=prompt) == value


def test_a_choice_may_repeat_its_question_but_not_part_of_another_option():
    items = {"type": "choice", "options": ["Wool blanket", "Mugs"]}
    prompt = "Which would you like to return, blanket or mugs?"
    assert read(items, "I want to return the mugs", prompt=prompt) == "Mugs"
    assert read(items, "mugs, the blanket", prompt=prompt) is None


@pytest.mark.parametrize(
    ("text", "is_reply", "is_found"),
    [
        ("my order is 12345678", True, True),
        ("12345678, yes 12345678", True, True),
        ("رقم طلبي هو ١٢٣٤٥٦٧٨", True, True),
        ("where is my order 12345678?", False, True),
        ("I didn't get my order 12345678", False, True),
        ("order 12345678 never came", False, True),
        ("我的订单12345678没到", False, True),
        ("https://shop.example/orders/12345678?tab=items", False, True),
        ("not 12345678", False, False),
        ("no es 12345678", False, False),
        ("where is my parcel? don't use 12345678", False, False),
        ("12345678 is not my order", False, False),
        ("track 12345678, no wait", False, False),
        ("my phone is 12345678", False, False),
    ],
)
def test_a_pattern_in_a_reply_and_in_passing(text, is_reply, is_found):
    found = [read(ORDER, text, "en", "Order number?", each) for each in (read_answer, find_answer)]
    assert found == ["12345678" if each else None for each in (is_reply, is_found)]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("number", "book a table for 4", 4),
        ("number", "can I book a table for four on Friday?", 4),
        ("number", "book a table at 7", None),
        ("number", "book a table in 5 mins", None),
        ("number", "book table 12", None),
        ("number", "book a table for the 4th", None),
        ("number", "quiero un cambio", None),
        ("number", "I can't book a table for 4", None),
        ("choice", "my mug is broken and I want a refund", "refund"),
        ("choice", "my mug is broken but I don't want a refund", None),
        ("choice", "how long is a refund", None),
        ("choice", "the refund takes ages", None),
        ("email", "I can't log in, my email is kim@example.com", "kim@example.com"),
        ("email", "send the invoice, but don't use kim@example.com", None),
        ("phone", "please verify my number +1 202 555 0143", "+12025550143"),
        ("phone", "verify me, my order number is 2025550143", None),
        ("phone", "track 2025550143", None),
        ("date", "can I come tomorrow?", "2026-03-05"),
        ("yes_no", "yes I want to return something", None),
    ],
)
def test_an_opening_message_is_judged_by_the_words_near_the_value(kind, text, value):
    validation = {"type": kind, "options": OPTIONS if kind == "choice" else []}
    assert read(validation, text, reader=find_answer) == value


@pytest.mark.parametrize("topic", [CHOICE, EMAIL, NUMBER, PATTERN, PHONE])
def test_no_table_makes_a_negation_harmless(topic):
    """As "nº" would, which is "no" once it is normalised."""
    words = [item for language in known_languages() for item in common_words(language).items()]
    negations = {phrase for phrase, kind in words if kind is Common.NEGATION}
    for language in known_languages():
        meanings = vocabulary(topic, language)
        assert {meanings[phrase] for phrase in negations & meanings.keys()} == {Common.NEGATION}
