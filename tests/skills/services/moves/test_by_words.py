from importlib import import_module
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.moves import Move, find_move, guess_move, wants_to_undo
from skills.services.text.normalising import normalise

MOVES = {
    "human": [
        "agent", "I need a human", "speak to manager", "this is useless, get me a manager",
        "no, representative", "agnet pls 🙏", "can i talkto someone",
        "I'm tired of talking to a bot", "حولني لموظف", "وصلني بموظف", "أبي أكلم أحد", "請轉人工",
        "pásame con un asesor", "je veux parler à quelqu'un", "never mind, get me a person",
    ],
    "cancel": [
        "CANCEL 😡", "stoooop", "cancle that", "hi, no, forget it, thanks", "let's not do this",
        "لا، إلغاء", "خلاص كنسل", "不，取消", "no, cancelar", "ya no quiero seguir",
        "laissez tomber",
    ],
    "back": [
        "wait, go bakc", "can I fix my last answer", "السؤال السابق", "上一步", "atrás", "retour",
    ],
    "repeat": ["wait, what?", "I didnt follow", "ما فهمت", "再说一遍", "¿cómo?", "pas compris"],
    "wait": [
        "one sec", "let me find the email", "hang on", "gimme 10 mins", "لحظة", "等等啊",
        "dame un segundo", "attendez je cherche",
    ],
    "dont_know": [
        "I don’t know my loyalty card number", "can't find it", "مش عارف", "不记得了", "ni idea",
        "je sais plus",
    ],
    "greeting": [
        "heyyy 👋", "hello again", "hi agent", "السلام عليكم", "你好", "hola de nuevo", "bjr",
    ],
    "thanks": [
        "ok thankyou", "thanks again", "thanks, agent", "وشكراً", "ok 謝謝", "grasias", "merci",
    ],
    "goodbye": [
        "thanks for everything, byee", "مع السلامة", "再见", "hasta luego", "bonne journée",
    ],
}  # fmt: skip

NO_MOVES = {
    "answers": [
        "", "👍", "12345678", "yes", "no", "ok", "none", "no thanks", "yes thanks", "San Diego",
        "agent@example.com", "agent.smith@example.com", "2 people", "5 minutes", "morning",
        "checking", "tomorrow, thanks", "I'm leaving today", "yes, cancel it", "one stop",
        "not interested", "leave it there", "una persona", "une personne", "一个人", "لا شكرا",
    ],
    "words that are a slip from a move": [
        "Hunan", "Cancer", "waiter", "Thanksgiving", "Hi, I'm Ann", "Mercy", "بشرى", "ببلاش",
    ],
    "more than the move": [
        "hi, I lost my card", "wait, my PIN is 1234", "wait, the second", "Cancel my order",
        "cancel my session", "repeat my last order", "I forgot my password", "never mind the price",
        "I don't know how to change my address", "لحظة، رقمي 0501234567", "取消订单",
    ],
    "not cancelling": [
        "don't cancel", "no need to cancel", "can I cancel?", "hi, did you cancel it",
        "I forgot to cancel it", "never mind, go ahead", "I changed my mind, make it blue",
        "لا أريد الإلغاء", "不要取消", "我不想取消，继续", "no quiero cancelar", "ne pas annuler",
    ],
    "a person who is not asked for": [
        "my travel agent booked it", "I don't want a human", "I dont wnat a human", "no human",
        "are you a real person?", "are you a program or a real person", "I spoke to a live agent",
        "I need an agent code", "send this to someone", "I need a specialist for my knee",
        "I must talk to my manager first", "لا أريد موظف", "هل أنت شخص حقيقي؟", "你是真人吗",
        "¿eres una persona real?", "vous êtes une vraie personne ?",
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", MOVES)
def test_a_move_is_found_in_every_language(name):
    assert {text: find_move(text) for text in MOVES[name]} == dict.fromkeys(MOVES[name], Move(name))


@pytest.mark.parametrize("kind", NO_MOVES)
def test_other_messages_are_no_moves(kind):
    assert {text: find_move(text) for text in NO_MOVES[kind]} == dict.fromkeys(NO_MOVES[kind])


def test_every_phrase_of_the_first_default_rule_asks_for_a_person():
    for phrase in import_module("skills.migrations.0011_human_move").PHRASES:
        for text in (phrase, f"order 123 is late!! {phrase} about Dublin"):
            assert find_move(text) == Move("human"), text


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("never mind, where is my order?", "where is my order?"),
        ("Actually nevermind how long do Refunds take", "how long do Refunds take"),
        ("wait, cancel that. Don't stop my newsletter", "Don't stop my newsletter"),
        ("خلاص انسى، وين طلبي؟", "وين طلبي؟"),
        ("算了我要退貨", "我要退貨"),
        ("olvídalo, quiero una devolución", "quiero una devolución"),
        ("laisse tomber où est ma commande ?", "où est ma commande ?"),
    ],
)
def test_what_follows_a_cancel_is_kept_as_typed(text, rest):
    assert find_move(text) == Move("cancel", rest)


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("thanks a lot Maria", Move("thanks")),
        ("could you sau that again", Move("repeat")),
        ("this takes forever, forget it", Move("cancel")),
        ("my parcel is late, cancel it", None),
        ("block my card, thanks", None),
        ("I forgot my password", None),
        ("please cancel subscription now", None),
        ("hi, it is 12345678", None),
    ],
)
def test_a_guess_passes_over_a_stray_word_or_an_earlier_clause(text, guess):
    assert (find_move(text), guess_move(text, None)) == (None, guess)


def test_taking_back_what_was_just_done():
    undoing = [
        "wait, cancel that", "wait wrong item, cancel that return", "undo that", "no wait",
        "oops I picked the wrong one", "I meant the other day", "لا لا الغيه غلطت", "不对，选错了",
        "me equivoqué de talla", "annulez ça",
    ]  # fmt: skip
    other = [
        "cancel my newsletter", "I also want to return something else", "don't cancel that",
        "can I cancel it later?", "the wrong item arrived", "I meant to ask about delivery",
        "thanks", "ابغى الغي الاشتراك", "取消我的订阅",
    ]  # fmt: skip
    assert list(filter(wants_to_undo, undoing + other)) == undoing


def test_a_person_is_found_at_the_end_of_the_longest_message():
    declining = "I don't want a human. " * 900
    assert find_move(declining) is None
    assert find_move(declining + "Fine, get me a human") == Move("human")


def test_chinese_is_listed_as_messages_are_normalised():
    listed = (files("skills.services.moves") / "languages/zh.toml").read_text(encoding="utf-8")
    assert [each for each in set(listed) if not each.isascii() and normalise(each) != each] == []


PIECES = ["never mind", "agent", "no", "لموظف", "算了", ",", " ", "'", "’", "\u200f", "ﷺ", "1", "x"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_is_read_and_a_rest_is_its_end(text):
    wants_to_undo(text)
    move = find_move(text)
    assert move is None or text.strip().endswith(move.rest)
