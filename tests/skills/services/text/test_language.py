import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.text.language import language_of


def after(text, current=None, default="en", spoken=(), is_in_flow=False):
    return language_of(text, current, default, spoken, is_in_flow=is_in_flow)


@pytest.mark.parametrize(
    ("text", "default", "found"),
    [
        ("where is my order", "ar", "en"),
        ("hello", "ar", "en"),
        ("warranty claim", "ar", "en"),
        ("hello", "fr", "fr"),
        ("iPhone 15", "ar", "ar"),
        ("where is my order", "fr", "en"),
        ("où est ma commande", "en", "fr"),
        ("donde esta mi pedido", "en", "es"),
        ("NECESITO UN REEMBOLSO", "en", "es"),
        ("necesito ayuda", "en", "es"),
        ("mis AirPods no funcionan", "en", "es"),
        ("wo ist meine Bestellung", "en", "de"),
        ("أين طلبي", "en", "ar"),
        ("وين طلبي من Amazon Prime", "en", "ar"),
        ("ابي iphone pro max", "en", "ar"),
        ("الAirPods خربانة", "en", "ar"),
        ("سفارش من کجاست", "en", "fa"),
        ("سفارش من", "fa", "fa"),
        ("میرا آرڈر کہاں ہے", "en", "ur"),
        ("بريدي someone.with.a.long.name@example.com", "en", "ar"),
        ("انظر https://example.com/a/long/address", "en", "ar"),
        ("amazon.ae وين", "en", "ar"),
        ("طلبي ABCDEFGH123", "en", "ar"),
        ("my name is محمد", "ar", "en"),
        ("ok ¯\\_(ツ)_/¯", "en", "en"),
        ("我的AirPods坏了", "en", "zh"),
        ("我的订单10045678在哪里", "en", "zh"),
        ("邮箱是somebody@example.com", "en", "zh"),
        ("注文はどこ", "zh", "ja"),
        ("注文", "ja", "ja"),
        ("환불", "en", "ko"),
        ("где заказ", "en", "ru"),
        ("где мой заказ", "uk", "ru"),
        ("де моє замовлення", "en", "uk"),
        ("хочу повернути гроші", "en", "uk"),
        ("שלום", "en", "he"),
        ("γεια", "en", "el"),
        ("สวัสดี", "en", "th"),
        ("नमस्ते", "en", "hi"),
        ("என் ஆர்டர் எங்கே", "en", "ta"),
        ("12345 👍", "fr", "fr"),
        ("a@example.com", "ar", "ar"),
    ],
)
def test_a_first_message(text, default, found):
    assert after(text, default=default) == found


@pytest.mark.parametrize("current", [None, "en"])
@pytest.mark.parametrize(
    "text",
    ["wheres my stuff", "ok thx", "refund pls", "nah im good", "idk man", "cant log in", "no no no",
     "double charge on visa", "La Roche Posay serum leaked", "de longhi espresso machine broken"],
)  # fmt: skip
def test_hurried_english_is_english(text, current):
    assert after(text, current) == "en"


@pytest.mark.parametrize("is_in_flow", [False, True])
@pytest.mark.parametrize("current", ["ar", "es", "zh-TW"])
@pytest.mark.parametrize(
    "text",
    ["Nike Air Zoom please", "nike air zoom please", "SAMSUNG GALAXY WATCH", "ok", "ok thank you",
     "The Lord of the Rings", "iPhone 15 Pro Max", "sam@example.com", "👍", ""],
)  # fmt: skip
def test_a_short_message_or_a_name_keeps_the_language(text, current, is_in_flow):
    assert after(text, current, is_in_flow=is_in_flow) == current


@pytest.mark.parametrize(
    ("text", "current", "found"),
    [
        ("can we do this in english", "ar", "en"),
        ("no entiendo la pregunta", "en", "es"),
        ("ما فهمت السؤال", "en", "ar"),
        ("محمد علي", "en", "en"),
        ("in los angeles", "en", "en"),
        ("maria de la cruz", "en", "en"),
    ],
)
def test_in_a_flow_only_a_sentence_changes_the_language(text, current, found):
    assert after(text, current, is_in_flow=True) == found


@pytest.mark.parametrize(
    ("text", "current", "spoken", "found"),
    [
        ("où est ma commande", None, ["en", "ar"], "en"),
        ("où est ma commande", "ar", ["en", "ar"], "ar"),
        ("où est ma commande", "de", ["en", "ar"], "en"),
        ("où est ma commande", "en", ["en", "fr-CA"], "fr-CA"),
        ("where is my order", "ar", ["ar"], "en"),
        ("where is my order", "en-GB", [], "en-GB"),
        ("سلام", None, ["fa"], "fa"),
    ],
)
def test_only_a_language_that_the_specialist_speaks(text, current, spoken, found):
    assert after(text, current, spoken=spoken) == found


@given(st.text(), st.sampled_from([None, "ar", "ta", "xx"]), st.booleans())
def test_any_text_has_a_spoken_language(text, current, is_in_flow):
    assert after(text, current, "en", ["ar", "ta"], is_in_flow) in ("en", "ar", "ta")
