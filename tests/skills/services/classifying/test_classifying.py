import pytest

from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.services.classifying import classify_locally, reads_classification
from skills.services.definition import Definition
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse
from tests.definitions import call, flow, guidance, say, when
from tests.embedding_models import folder_of

SENTIMENTS = {
    "neutral": [
        "", "yes", "ok thanks", "my order has not arrived", "I want a refund",
        "the kettle is broken", "it is late, damaged, scratched and doesn't work", "good morning",
        "is this one good?", "I don't like the colour, can I swap it?", "I'm not angry",
        "if it is terrible I will send it back", "nothing in my junk folder",
        "I will take the expensive one", "I always pay cash, never by cheque",
        "طلبي لم يصل", "الغلاية مكسورة", "我的订单还没到", "不好意思，水壶坏了",
        "mi pedido no ha llegado", "la bouilloire est cassée, s'il vous plaît",
    ],
    "negative": [
        "this is ridiculous, can I get a refund?", "I am not very happy", "soooo baaaad", "😡",
        "great, another useless answer", "nice lamp but the service is very poor",
        "والخدمة سيئة جدًا", "مش كويس", "太讓人失望了", "我不满意", "estoy harta", "je suis déçue",
    ],
    "positive": [
        "very helpful", "no problems at all", "❤️", "خدمة ممتازة", "很满意",
        "me encanta", "c'est parfait",
    ],
}  # fmt: skip
URGENCIES = {
    "high": ["URGENT", "my card was stolen", "الموضوع عاجل", "很急", "es urgente", "au plus vite"],
    "normal": [
        "it is not urgent", "what if my card is stolen?", "this is awful", "where is my order",
        "مش مستعجل", "不着急", "no es urgente", "ce n'est pas urgent",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("key", "texts"), [("sentiment", SENTIMENTS), ("urgency", URGENCIES)])
def test_by_words(key, texts):
    expected = {text: value for value, each in texts.items() for text in each}
    assert {text: classify_locally(text, None)[key] for text in expected} == expected


@pytest.mark.parametrize(
    ("remark", "calm"),
    [
        ("the menus are slow and confusing", "why are the menus slow and confusing"),
        ("the towels were very dirty", "hi, the towels arrived dirty"),
        ("the internet here is slow", "my internet is slow"),
        ("the subscription is rather expensive", "the expensive one"),
        ("the screen freezes all the time", "the screen freezes when it starts"),
        ("الخدمة عندهم بطيئة والمكان ضيق", "السلام عليكم، التحويل بطيء اليوم"),
    ],
)
def test_a_mild_word_is_negative_only_in_a_remark(remark, calm):
    assert classify_locally(remark, None)["sentiment"] == "negative"
    assert classify_locally(calm, None)["sentiment"] == "neutral"


@pytest.mark.parametrize(
    "text", ["it is not at all a good one", "لم يكن هناك أي شيء جميل", "غيرنظيف"]
)
def test_a_negation_is_read_past_small_words_and_with_no_space(text):
    assert classify_locally(text, None)["sentiment"] == "negative"


@pytest.mark.parametrize("text", ["اسمي حسن ومعي الأسرة كلها", "ما العملات المعتمدة لدى المتجر"])
def test_a_name_or_a_word_that_begins_like_an_opinion_is_none(text):
    assert classify_locally(text, None)["sentiment"] == "neutral"


def test_meaning_finds_an_opinion_that_has_no_listed_word_and_leaves_a_report():
    encoder = OnnxEncoder(folder_of("multilingual"))
    opinion = "Your staff were cold and acted as though we were not there"
    assert classify_locally(opinion, None)["sentiment"] == "neutral"
    assert classify_locally(opinion, encoder)["sentiment"] == "negative"
    for report in (
        "The kettle that I bought last week is broken",
        "I have a problem with the lid of the kettle",
        "My order from last Tuesday has not arrived at my house",
    ):
        assert classify_locally(report, encoder)["sentiment"] == "neutral"


@pytest.mark.parametrize(
    "text",
    [
        "the blue one",
        "No, it is for one person and not for two",
        "could you tell me where my parcel is right now",
        "the parcel was left with a neighbour down the road",
    ],
)
def test_an_answer_a_request_or_a_report_is_not_encoded(text):
    assert classify_locally(text, object()) == {"sentiment": "neutral", "urgency": "normal"}


def branch_on(field):
    branches = [{"conditions": [when(field, "eq", "high")]}]
    return flow("x", {"id": "a", "type": "condition", "branches": branches})


@pytest.mark.parametrize(
    ("data", "reads"),
    [
        (guidance("x", trigger={"conditions": [when("sentiment", "eq", "negative")]}), True),
        (guidance("x", escalation_rules=[{"conditions": [when("urgency", "eq", "high")]}]), True),
        (guidance("x", trigger={"conditions": [when("intent", "eq", "buy")]}), False),
        (branch_on("classification.urgency"), True),
        (branch_on("urgency"), False),
        (flow("x", say("a", "{{classification.sentiment}}")), True),
        (flow("x", call("a", "log", arguments={"all": "classification"})), True),
    ],
)
def test_what_reads_the_classification(data, reads):
    definition = parse(Definition, data, default_language="en")
    assert reads_classification(SpecialistSettings(), [definition]) is reads


def test_the_specialists_own_rule_reads_it():
    rules = [{"conditions": [when("sentiment", "eq", "negative")]}]
    assert reads_classification(parse(SpecialistSettings, {"escalation_rules": rules}), [])
