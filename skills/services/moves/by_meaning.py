"""Compares a message with the sentences of `examples.toml`."""

from functools import cache
from typing import TYPE_CHECKING

from skills.services.definition.fields import MoveName
from skills.services.matcher.meaning.encoder import Encoder, can_read
from skills.services.moves.grammar import PRECEDENCE
from skills.services.moves.sentence import Sentence
from skills.services.moves.vocabulary import NUMBER
from skills.services.text.tables import table_beside

if TYPE_CHECKING:
    from skills.services.matcher.meaning.encoder import Floats

_MOST_WORDS = 14
# Cosines, chosen with benchmarks/moves.py so that hardly any ordinary message is taken for a move.
_NEAR = 0.2  # to a move's first sentence, for its others to be tried
_CLOSE, _MULTILINGUAL_CLOSE = 0.5, 0.72
_CLOSER = {"human": 0.15, "cancel": 0.15}  # these end a run
_LEAD = 0.08  # over the sentences that are unlike the move

# By the model's id and the sentence: every specialist of a worker shares them.
_vectors: dict[tuple[str, str], "Floats"] = {}


def meant(text: str, sentence: Sentence, encoder: Encoder) -> MoveName | None:
    words = sentence.words
    if NUMBER in words or not 1 < len(words) <= _MOST_WORDS or not can_read(encoder, text):
        return None
    vector, examples = encoder.encode(text), _examples()

    def closeness(texts: list[str]) -> float:
        return max(float(_vector_of(each, encoder) @ vector) for each in texts)

    nearness = {name: closeness(examples[name]["like"][:1]) for name in PRECEDENCE}
    nearest = sorted(nearness, key=nearness.__getitem__)[-2:]
    scores = {
        name: closeness(examples[name]["like"]) for name in nearest if nearness[name] >= _NEAR
    }
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    close = _MULTILINGUAL_CLOSE if len(encoder.scripts) > 1 else _CLOSE
    if scores[best] < close + _CLOSER.get(best, 0):
        return None
    return best if scores[best] - closeness(examples[best]["unlike"]) >= _LEAD else None


def _vector_of(example: str, encoder: Encoder) -> "Floats":
    if (key := (encoder.id, example)) not in _vectors:
        _vectors[key] = encoder.encode(example)
    return _vectors[key]


@cache
def _examples() -> dict[str, dict[str, list[str]]]:
    return table_beside(__file__, "examples.toml")
