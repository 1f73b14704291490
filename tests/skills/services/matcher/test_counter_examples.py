"""Skills that match by keyword or intent. tests/meaning has those with examples."""

import pytest

from tests.definitions import guidance
from tests.skills.services.chat import Chat

KEYWORDS = ["refund", "chargeback", "استرداد", "退款", "reembolso", "remboursement"]
COUNTER_EXAMPLES = [
    "I do not want a refund", "Thanks, I've got my refund", "hello", "refund",
    "لا أريد استرداد المبلغ", "我不要退款", "No quiero un reembolso",
    "Je ne veux pas de remboursement",
]  # fmt: skip


def chat(counter_examples=COUNTER_EXAMPLES, **settings):
    trigger = {"counter_examples": counter_examples, "intents": ["money"]}
    return Chat({"refunds": guidance(*KEYWORDS, trigger=trigger)}, **settings)


@pytest.mark.parametrize(
    "text",
    [
        "I don't want a refund",
        "i DONT want a refund!!",
        "I don`t want a refund",
        "Hi, I don’t want a refund, just tell me when you open",
        "actually I do not want a refund for it or a chargeback",
        "we really don't need any refund",
        "no refund needed",
        "No refund please",
        "ok thanks i have got my refund now",
        "Refund?",
        "شكرا، لا اريد استرداد المبلغ الآن",
        "谢谢我不要退款了",
        "不需要退款",
        "hola, no quiero ningún reembolso",
        "merci, je ne veux pas de remboursement",
    ],
)
def test_a_counter_example_stops_its_spellings_among_other_words(text):
    assert chat().say(text).matches == []
    assert chat().say(text, classification={"intent": "money"}).matches == []
    assert chat([]).say(text).matches


@pytest.mark.parametrize(
    "text",
    [
        "I want a refund",
        "hello refund please",
        "I do not want it, refund me",
        "I have not got my refund",
        "still no refund please help",
        "why can't I get a refund",
        "I don't want a voucher I want a refund",
        "I don't want a refund for the mug, but refund the blanket",
        "I don't want a refund I will file a chargeback",
        "No, quiero un reembolso",
        "不要换货，我要退款",
    ],
)
def test_it_leaves_a_request(text):
    assert chat().say(text).matches


@pytest.mark.parametrize(
    ("counter_example", "examples", "text"),
    [
        ("I don't want the newsletter stopped", [], "I don't want the newsletter"),
        ("I don't need any newsletter", ["I don't want the newsletter"], "no newsletter please"),
        ("my newsletter", ["Stop my newsletter"], "cancel my newsletter"),
    ],
)
def test_it_stops_no_more_than_its_author_meant(counter_example, examples, text):
    trigger = {"counter_examples": [counter_example], "examples": examples}
    assert Chat({"unsubscribe": guidance("newsletter", trigger=trigger)}).say(text).matches


def test_guidance_is_not_carried_to_its_counter_example():
    carrying = chat(guidance_carry_turns=5)
    carrying.say("a refund please")
    assert carrying.say("and then?").source_refs
    assert carrying.say("I don't want a refund").source_refs == []
