"""Values that are only mentioned, or counted from, and texts too long to be answers."""

import pytest

from skills.services.answers import find_answer, why_rejected
from tests.definitions import ask, end, flow
from tests.skills.services.answers.test_sentences import FRIDAY, read
from tests.skills.services.chat import Chat

ITEMS = {"type": "choice", "options": ["Lamp", "lámpara", "lampe", "台灯", "مصباح"]}
MUCH, CHILDREN = "How much?", "How many children?"


@pytest.mark.parametrize(
    ("kind", "place", "text", "value", "answers", "does_not_answer"),
    [
        ("number", "en", "I only have 300", 300, "How much do you have?", MUCH),
        ("number", "en", "I've got 3", 3, CHILDREN, MUCH),
        ("number", "es", "solo tengo 300", 300, "¿Cuánto tienes?", "¿Qué importe?"),
        ("number", "fr", "j'ai seulement 300", 300, "Combien avez-vous ?", "Quel montant ?"),
        ("number", "zh", "我只有300", 300, "您有多少钱？", "转多少钱？"),
        ("number", "ar", "عندي 300 بس", 300, "كم المبلغ الذي لديك؟", "كم المبلغ؟"),
        ("number", "en", "there are 4 of us", 4, "How many guests?", CHILDREN),
        ("number", "en", "table for 2", 2, "How many?", MUCH),
        ("number", "en", "we have 2 kids", 2, CHILDREN, "How many rooms?"),
        ("number", "en", "I'm 35", 35, "How old are you?", CHILDREN),
        ("number", "en", "I ordered 2", 2, "How many lamps?", MUCH),
        ("number", "es", "somos 4", 4, "¿Cuántas personas?", "¿Cuántas noches?"),
        ("number", "fr", "nous sommes 4", 4, "Combien de personnes ?", "Combien de nuits ?"),
        ("number", "zh", "我今年35", 35, "年龄？", "几个人？"),
        ("number", "ar", "عمري 35", 35, "كم العمر؟", "كم ليلة؟"),
        ("date", "en", "my flight is on Friday", FRIDAY, "Flight date?", "Which day?"),
        ("date", "es", "tengo vuelo el viernes", FRIDAY, "¿Cuándo es su vuelo?", "¿Qué día?"),
        ("date", "fr", "mon train est vendredi", FRIDAY, "Date du train ?", "Quel jour ?"),
        ("date", "zh", "周五我有航班", FRIDAY, "您的航班是哪天？", "哪天？"),
        ("time", "en", "my train is at 3pm", "15:00", "When is your train?", "What time?"),
        (ITEMS, "en", "the lamp is fine", "Lamp", "Which one?", "Which one is broken?"),
        (ITEMS, "en", "I have the lamp", "Lamp", "Which one?", "Which would you like?"),
        (ITEMS, "es", "la lámpara está bien", "lámpara", "¿Cuál?", "¿Cuál está roto?"),
        (ITEMS, "fr", "la lampe est bien", "lampe", "Lequel ?", "Lequel est cassé ?"),
        (ITEMS, "zh", "台灯不错", "台灯", "哪个？", "哪个有问题？"),
        (ITEMS, "ar", "المصباح ممتاز", "مصباح", "أي منتج؟", "أي منتج فيه مشكلة؟"),
    ],
)
def test_a_sentence_answers_one_question_and_not_another(
    kind, place, text, value, answers, does_not_answer
):
    assert [read(kind, text, place, each) for each in (answers, does_not_answer)] == [value, None]


def test_an_options_own_words_are_no_remark():
    payment = {"type": "choice", "options": ["I have a voucher", "Card"]}
    prompt = "How would you like to pay?"
    assert read(payment, "I have a voucher, thanks", prompt=prompt) == "I have a voucher"


def test_a_word_is_harmless_only_in_its_own_language():
    texts = ("my son is 5", "son 5", "ok son 5 please")
    assert [read("number", text, prompt=CHILDREN) for text in texts] == [None, 5, 5]


OFFSETS = {
    "date": {
        "a week from Friday": "2026-03-13",
        "two weeks from Monday": "2026-03-23",
        "2 days before March 20": "2026-03-18",
        "una semana después del viernes": "2026-03-13",
        "deux jours avant le 20 mars": "2026-03-18",
        "بعد أسبوع من الجمعة": "2026-03-13",
        "周五的一周后": "2026-03-13",
        **dict.fromkeys(["a week tomorrow", "the Monday after next", "Friday week"]),
        **dict.fromkeys(["3 days from Friday", "a week from Friday the 13th", "vendredi en huit"]),
        **dict.fromkeys(["el viernes en ocho", "الاثنين بعد القادم", "3月20日前两天"]),
    },
    "time": {
        "half past 7 pm": "19:30",
        **dict.fromkeys(["half 7 pm", "quarter of 7 pm", "10 to 7 pm", "晚上7点前半小时"]),
        **dict.fromkeys(["an hour before 7pm", "saturday after 5pm"]),
    },
}


@pytest.mark.parametrize("kind", OFFSETS)
def test_an_offset_is_never_dropped(kind):
    question = ask("when", "note", prompt="When?", validation={"type": kind})
    chat = Chat({"book": flow("book", question, ask("note", "done"), end("done", "Done"))})
    chat.say("book")
    asked, stored = chat.state, {}
    for text in OFFSETS[kind]:
        chat.state = asked
        stored[text] = chat.say(text).execution.collected_data.get("when")
    assert stored == OFFSETS[kind]


def test_a_long_text_is_no_answer_unless_it_is_searched():
    at_most_five, padding = {"type": "number", "max": 5}, "please " * 150
    assert read(at_most_five, padding[:994] + "4") == 4
    assert read(at_most_five, padding + "4") is None
    assert read(at_most_five, padding + "6", reader=why_rejected) is None
    assert read("email", padding + "kim@example.com") is None
    assert read("email", padding + "kim@example.com", reader=find_answer) == "kim@example.com"
    assert read("phone", padding + "+12025550143", reader=find_answer) == "+12025550143"
    assert read({"regex": r"\d{8}", "extract": True}, padding + "12345678") == "12345678"
    assert read("text", padding + "4") == padding + "4"
