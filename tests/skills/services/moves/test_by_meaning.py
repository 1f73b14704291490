from unittest.mock import Mock

import pytest

from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.services.moves import Move, by_meaning, find_move, guess_move
from tests.embedding_models import folder_of


@pytest.fixture(scope="module")
def english():
    return OnnxEncoder(folder_of("english"))


@pytest.fixture
def encoder(english, monkeypatch):
    """The real one with a spy on it, in a worker that has encoded nothing yet."""
    monkeypatch.setattr(by_meaning, "_vectors", {})
    return Mock(wraps=english, id=english.id, scripts=english.scripts)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I am deeply grateful, what a relief", "thanks"),
        ("please repeat whichever snippet you just wrote", "repeat"),
        ("farewell, till our paths cross", "goodbye"),
    ],
)
def test_meaning_finds_what_words_miss(encoder, text, name):
    assert (find_move(text), guess_move(text, None)) == (None, None)
    assert guess_move(text, encoder) == Move(name)


def test_requests_and_refusals_are_no_moves_by_meaning(encoder):
    texts = [
        "cancel my order", "stop my subscription", "please don't stop this", "no thanks",
        "are you a real person?", "I don't want to talk to a real person", "hi, I lost my card",
    ]  # fmt: skip
    assert [text for text in texts if guess_move(text, encoder)] == []


def test_few_examples_are_encoded_and_each_only_once(encoder):
    guess_move("I am deeply grateful, what a relief", encoder)
    assert encoder.encode.call_count <= 25
    encoder.encode.reset_mock()
    guess_move("I am deeply grateful, what a relief", encoder)
    encoder.encode.assert_called_once_with("I am deeply grateful, what a relief")


def test_nothing_is_encoded_where_meaning_cannot_help(encoder):
    for text in ("thanks", "blue", "order 12345678", "وين طلبي", "a long story " * 10):
        guess_move(text, encoder)
    encoder.encode.assert_not_called()


def test_a_failing_model_finds_no_move(encoder):
    encoder.encode.side_effect = RuntimeError("out of order")
    assert guess_move("I am deeply grateful, what a relief", encoder) is None
