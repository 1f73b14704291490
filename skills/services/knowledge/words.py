"""An inverted index of words and their parts, which scores every row from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.spelling import features_of_word, spelt, words_in
from skills.services.matcher.meaning.subjects import FRAMING
from skills.services.text.caching import cached_if_short

Features = NDArray[np.uint32]

# A feature that more rows have tells little. Ignoring it bounds the time of a search.
_MOST_ROWS = 1_000
_LONGEST_WORD = 30  # without spaces, a token is a whole text, and not worth keeping
_ONE = 255  # weights are stored as bytes


def subject_words(text: str) -> list[str]:
    """Less those that only frame a question, such as "how do I"."""
    return words_in(FRAMING.sub(" ", spelt(text)))


@dataclass(frozen=True)
class WordIndex:
    features: Features  # sorted
    rarity: Floats  # inverse document frequency; 0 for a feature that is ignored
    starts: NDArray[np.intp]  # of each feature's cells
    columns: NDArray[np.unsignedinteger]  # the rows' headings, then their whole texts
    weights: NDArray[np.uint8]
    count: int

    @classmethod
    def of(cls, headings: Sequence[str], wholes: Sequence[str]) -> "WordIndex":
        """Each whole text includes its heading."""
        count = len(wholes)
        texts = [np.unique(_features(text), return_counts=True) for text in (*headings, *wholes)]
        cells, times = (np.concatenate(part) for part in zip(*texts, strict=True))
        columns = np.arange(2 * count, dtype=np.min_scalar_type(2 * count))
        columns = columns.repeat([len(features) for features, _ in texts])
        features = np.unique(cells)
        places, is_heading = features.searchsorted(cells), columns < count
        rows = np.bincount(places[~is_heading], minlength=len(features))
        rarity = np.where(rows <= _MOST_ROWS, _rarity(rows, count), 0).astype(np.float32)

        kept = np.flatnonzero(rarity[places])
        kept = kept[places[kept].argsort(kind="stable")]
        places, columns, times = places[kept], columns[kept], times[kept]
        # A heading is compared by its cosine, and a whole text as BM25 does.
        norms = np.sqrt(np.bincount(columns, rarity[places] ** 2, 2 * count))
        lengths = np.bincount(columns, times, 2 * count)
        damping = 0.125 + 0.375 * lengths / max(lengths[count:].mean(), 1)
        weights = np.where(
            columns < count, rarity[places] / norms[columns], times / (times + damping[columns])
        )
        starts = places.searchsorted(np.arange(len(features) + 1))
        as_bytes = np.rint(weights * _ONE).astype(np.uint8)
        return cls(features, rarity, starts, columns, as_bytes, count)

    def has(self, text: str) -> bool:
        features = _features(text)
        return len(self._places(features)) == len(features)

    def scores(self, text: str) -> tuple[Floats, Floats]:
        """How like each heading the text is, and how much of it each whole text covers."""
        features = np.unique(_features(text))
        known = self._places(features)
        rarity = self.rarity[known]
        if not rarity.any():
            return np.zeros(self.count, np.float32), np.zeros(self.count, np.float32)
        starts, ends = self.starts[known], self.starts[known + 1]
        spans = list(map(slice, starts.tolist(), ends.tolist()))
        columns = np.concatenate([self.columns[span] for span in spans])
        weights = np.concatenate([self.weights[span] for span in spans])
        sums = np.bincount(columns, weights * (rarity / _ONE).repeat(ends - starts), 2 * self.count)
        # A word that no article has lowers every score.
        unseen = np.full(len(features) - len(known), _rarity(np.array(1), self.count))
        asked = np.concatenate([rarity, unseen])
        headings, wholes = sums.astype(np.float32).reshape(2, -1)
        return headings / float(np.linalg.norm(asked)), wholes / float(asked.sum())

    def _places(self, features: Features) -> NDArray[np.intp]:
        places = self.features.searchsorted(features)
        return places[places < self.features.searchsorted(features, "right")]


def _features(text: str) -> Features:
    return np.frombuffer(b"".join(map(_features_of_token, spelt(text).split())), np.uint32)


@cached_if_short(8_192, longest=_LONGEST_WORD)
def _features_of_token(token: str) -> bytes:
    words = words_in(FRAMING.sub(" ", token))
    return np.fromiter(chain.from_iterable(map(features_of_word, words)), np.uint32).tobytes()


def _rarity(rows: NDArray[np.intp], count: int) -> NDArray[np.float64]:
    return np.log1p((count - rows + 0.5) / (rows + 0.5))
