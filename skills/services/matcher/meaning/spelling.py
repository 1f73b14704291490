"""TF-IDF over a text's characters and words. Features are hashed, so they store as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from skills.services.text import normalise

_LONGEST_TEXT = 2_000
_GRAM_SIZES = range(2, 6)
_SHARES = np.array([0.7, 0.3])  # of characters and of words, which a feature's last bit tells apart
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]{1,40}", regex.V1
)

Counts = tuple[NDArray[np.uint32], NDArray[np.intp]]


@dataclass(frozen=True)
class Spelling:
    features: NDArray[np.uint32]  # sorted
    idf: NDArray[np.float32]  # one more than features: the last is for those that no row has
    rows_by_feature: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spelling":
        counted = [_count(text) for text in texts]
        every, counts = (np.concatenate(part) for part in zip(*counted, strict=True))
        rows = np.repeat(np.arange(len(texts)), [len(features) for features, _ in counted])
        features, places, seen_in = np.unique(every, return_inverse=True, return_counts=True)
        idf = (np.log((1 + len(texts)) / (1 + np.append(seen_in, 0))) + 1).astype(np.float32)
        weights = _weights(counts, idf[places], 2 * rows + (every & 1))
        shape = (len(features), len(texts))
        return cls(features, idf, sparse.csr_array((weights, (places, rows)), shape=shape))

    def similarities(self, text: str) -> NDArray[np.float32]:
        """To each row. What no row has still counts in the text's length, and lowers them all."""
        features, counts = _count(text)
        places = self.features.searchsorted(features)
        if len(self.features):
            places[self.features.take(places, mode="clip") != features] = len(self.features)
        weights = _weights(counts, self.idf[places], features & 1)
        known = places < len(self.features)
        return np.asarray(self.rows_by_feature[places[known]].T @ weights[known])

    def among_rows(self) -> NDArray[np.float32]:
        by_row = self.rows_by_feature.T.tocsr()
        blocks = (by_row[start : start + 500] for start in range(0, by_row.shape[0], 500))
        return np.vstack([(block @ self.rows_by_feature).toarray() for block in blocks])


def _weights(
    counts: NDArray[np.intp], idf: NDArray[np.float32], groups: NDArray[np.integer]
) -> NDArray[np.float32]:
    """Sublinear, and scaled so that each group's squares add up to its share."""
    weights = (1 + np.log(counts)) * idf
    squares = np.bincount(groups, weights * weights)[groups]
    return np.asarray(weights * np.sqrt(_SHARES[groups & 1] / squares), np.float32)


def _count(text: str) -> Counts:
    words = _WORD.findall(normalise(text[:_LONGEST_TEXT]))
    pairs = (crc32(" ".join(pair).encode()) | 1 for pair in pairwise(words))
    features = np.fromiter(chain(*map(_features_of, words), pairs), np.uint32)
    return np.unique(features, return_counts=True)


@lru_cache(maxsize=8_192)
def _features_of(word: str) -> tuple[int, ...]:
    padded = f" {word} "
    grams = (padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1))
    return (crc32(word.encode()) | 1, *(crc32(gram.encode()) & ~1 for gram in grams))
