import pytest
from hypothesis import given
from hypothesis import strategies as st

from executions.models import MessageVector
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.semantic.fits import text_digest
from skills.services.matcher.meaning.typos import Vocabulary, words_of
from tests.embedding_models import folder_of
from tests.executions.privacy.helpers import NAME, erase
from tests.skills.semantic.samples import NO_REFUND, REFUND, matched, taught

EXAMPLES = [
    "Do you take my Insurance?",
    "I want an agent",
    "change my appointment",
    "reactivate it, it doesn't work",
    "I am leaving, reset the price of the charge",
    "quiero cancelar mis pedidos",
    "我想退款了吗",
    "وصلني الطلب",
]
VOCABULARY = Vocabulary(words_of(EXAMPLES))


@pytest.fixture(scope="module", params=["english", "multilingual"])
def knows(request):
    return OnnxEncoder(folder_of(request.param)).knows


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("insurence?", "insurance?"),
        ("An AGNET, now", "An agent, now"),
        ("chnage my apointment", "change my appointment"),
        ("my appointmentt", "my appointment"),
    ],
)
def test_one_slip_is_mended(knows, typed, mended):
    assert VOCABULARY.mend(typed, knows) == mended


@pytest.mark.parametrize(
    "typed",
    [
        *EXAMPLES,
        "a second chance",  # a word in its own right
        "it is leaking",  # words that a model reads in pieces
        "the prize was resent with a charger",
        "están perdidos",
        "deactivate",
        "insurenze",
        "wnat",
        "I wasnt told and they arent here",
        "it doesnt",
        "appointment2",
        "我不想退款了吗",
        "وصلنيش",
    ],
)
def test_what_may_mean_something_else_is_left(knows, typed):
    assert VOCABULARY.mend(typed, knows) == typed


def test_of_two_words_as_near_the_commoner_is_taken():
    vocabulary = Vocabulary(words_of(["stack", "stock", "in stock"]))
    assert vocabulary.mend("stoack", lambda word: False) == "stock"


@given(st.lists(st.text(max_size=8) | st.sampled_from(["agnet", "İnsurence", "ß" * 50])))
def test_mending_keeps_the_number_of_words_and_is_done_in_one_pass(parts):
    once = VOCABULARY.mend(text := " ".join(parts), lambda word: False)
    assert len(once.split()) == len(text.split())
    assert VOCABULARY.mend(once, lambda word: False) == once


def test_a_misspelt_message_matches_and_a_misspelt_refusal_does_not(use_model, shop):
    use_model("english")
    shop.publish("refund", taught(REFUND, counter=[NO_REFUND]))
    assert matched(shop, "refnud") == ["refund"]
    assert matched(shop, "I do not want a refnud") == []


def test_a_mended_messages_vector_is_made_once_and_erased_with_it(
    use_model, api, specialist, encode
):
    use_model("english")
    api.configure(prompt_assembler_enabled=True)
    api.publish("refund", taught(REFUND))
    api.say("refnud for Quillfeather", NAME)
    api.ok("get", "skills/refund/impact/")
    encode.reset_mock()
    api.ok("get", "skills/refund/impact/")
    assert encode.call_count == 0
    recent = MessageVector.across_organizations
    assert recent.filter(digest=text_digest("refund for Quillfeather")).exists()
    assert specialist.vectors.count() == len(REFUND)
    erase(api)
    assert not recent.exists()
