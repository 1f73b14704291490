"""Compares a message with the sentences of `examples.toml`."""

from functools import cache
from statistics import fmean
from typing import TYPE_CHECKING

from skills.services.matcher.meaning.encoder import Encoder, can_read
from skills.services.text.scripts import prose
from skills.services.text.tables import table_beside

if TYPE_CHECKING:
    from skills.services.matcher.meaning.encoder import Floats

# Chosen with benchmarks/sentiment.py, so that few calm messages become negative.
_FEWEST_WORDS = 7  # the vector of a shorter message tells its subject, and little of its tone
_LAG = 0.01  # in cosine: how far an opinion may trail the neutral sentences
_WEIGHT = 9

# By the model's id and the sentiment: every specialist of a worker shares them.
_vectors: dict[tuple[str, str], list["Floats"]] = {}


def leaning(text: str, encoder: Encoder) -> float:
    """On the scale of the words' score. It is 0 unless the message sounds like an opinion."""
    # A single character is half a word, as in Chinese.
    words = sum(min(len(word), 2) for word in prose(text)) / 2
    if words < _FEWEST_WORDS or not can_read(encoder, text):
        return 0
    vector = encoder.encode(text)
    negative, neutral, positive = (
        fmean(float(each @ vector) for each in _vectors_of(sentiment, encoder))
        for sentiment in ("negative", "neutral", "positive")
    )
    return _WEIGHT * (positive - negative) if neutral - max(negative, positive) < _LAG else 0


def _vectors_of(sentiment: str, encoder: Encoder) -> list["Floats"]:
    if (key := (encoder.id, sentiment)) not in _vectors:
        _vectors[key] = [encoder.encode(example) for example in _examples()[sentiment]]
    return _vectors[key]


@cache
def _examples() -> dict[str, list[str]]:
    return table_beside(__file__, "examples.toml")
