"""Finds the examples that are more like another skill's than like their own."""

from collections.abc import Mapping, Sequence

import numpy as np

from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.spelling import Spelling

_CLOSE_IN_MEANING, _CLOSE_IN_SPELLING = 0.6, 0.4
_MARGIN = 0.05


def closer_elsewhere(
    own: Sequence[str], others: Sequence[str], vectors: Mapping[str, Floats]
) -> dict[int, int]:
    """For each such example of `own`, the nearest of `others`; both by position."""
    texts = [*own, *others]
    spelling = None if all(text in vectors for text in own) else Spelling.of(texts)
    unread = np.zeros_like(next(iter(vectors.values()), np.zeros(1, np.float32)))
    points = np.array([vectors.get(text, unread) for text in texts])
    found = {}
    for index, text in enumerate(own if others else ()):
        if spelling is None or text in vectors:
            alike, close = points @ points[index], _CLOSE_IN_MEANING
        else:
            alike, close = spelling.similarities(text), _CLOSE_IN_SPELLING
        alike[index] = 0
        at_home, elsewhere = alike[: len(own)].max(), alike[len(own) :]
        if elsewhere.max() >= max(close, min(at_home + _MARGIN, 0.999)):
            found[index] = int(elsewhere.argmax())
    return found
