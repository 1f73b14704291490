"""TF-IDF over a text's characters and words. Features are hashed, so they store as numbers."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from skills.services.text import normalise

_LONGEST_TEXT = 2_000
_GRAM_SIZES = range(2, 6)
_SHARES = np.array([0.7, 0.3])  # of characters and of words, which a feature's last bit tells apart
_RARE, _UNKNOWN = -1, -2
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]{1,40}", regex.V1
)

Counts = tuple[NDArray[np.uint32], NDArray[np.float32]]


@dataclass(frozen=True)
class Spelling:
    features: NDArray[np.uint32]  # sorted
    idf: NDArray[np.float32]  # one more than features: the last is for those that no row has
    rows_by_feature: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spelling":
        counted = [_count(text) for text in texts]
        every, counts = (np.concatenate(part) for part in zip(*counted, strict=True))
        sizes = [len(features) for features, _ in counted]
        rows = np.arange(len(texts), dtype=np.int32).repeat(sizes)
        features, places, seen_in = np.unique(every, return_inverse=True, return_counts=True)
        idf = (np.log((1 + len(texts)) / (1 + np.append(seen_in, 0))) + 1).astype(np.float32)
        places = places.astype(np.int32)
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
        lines, table = self._common
        lines = lines[places]
        is_common, is_rare = lines >= 0, lines == _RARE
        rare = _sum_of_rows(self.rows_by_feature, places[is_rare], weights[is_rare])
        return rare + weights[is_common] @ table[lines[is_common]]

    @cached_property
    def _common(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """A few features are in many rows, and are quicker to add up from a dense table.

        Gives each feature's line in that table, and the table.
        """
        sizes = np.diff(self.rows_by_feature.indptr)
        common = np.flatnonzero(sizes > self.rows_by_feature.shape[1] // 12)
        lines = np.full(len(self.features) + 1, _RARE, np.int32)
        lines[common], lines[-1] = np.arange(len(common)), _UNKNOWN
        return lines, self.rows_by_feature[common].toarray()

    def among_rows(self) -> NDArray[np.float32]:
        lines, common = self._common
        rare = self.rows_by_feature[np.flatnonzero(lines == _RARE)]
        alike: NDArray[np.float32] = common.T @ common
        by_row = rare.T.tocsr()
        for block in (slice(start, start + 200) for start in range(0, len(alike), 200)):
            alike[block] += (by_row[block] @ rare).toarray()
        return alike


def _sum_of_rows(
    matrix: sparse.csr_array, rows: NDArray[np.intp], weights: NDArray[np.float32]
) -> NDArray[np.float32]:
    """`matrix[rows].T @ weights`, but quicker: scipy checks each matrix that it makes."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    cells = (starts - sizes.cumsum() + sizes).repeat(sizes)
    cells += np.arange(len(cells))
    products = matrix.data.take(cells) * weights.repeat(sizes)
    return np.bincount(matrix.indices.take(cells), products, matrix.shape[1]).astype(np.float32)


def _weights(
    counts: NDArray[np.float32], idf: NDArray[np.float32], groups: NDArray[np.integer]
) -> NDArray[np.float32]:
    """Sublinear, and scaled so that each group's squares add up to its share."""
    weights = (1 + np.log(counts)) * idf
    squares = np.bincount(groups, weights * weights)[groups]
    return np.asarray(weights * np.sqrt(_SHARES[groups & 1] / squares), np.float32)


def _count(text: str) -> Counts:
    words = _WORD.findall(normalise(text[:_LONGEST_TEXT]))
    pairs = array("I", [crc32(" ".join(pair).encode()) | 1 for pair in pairwise(words)])
    counts = Counter(array("I", b"".join([*map(_features_of, words), pairs])))
    return np.fromiter(counts, np.uint32), np.fromiter(counts.values(), np.float32)


@lru_cache(maxsize=8_192)
def _features_of(word: str) -> bytes:
    padded = f" {word} "
    grams = [padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1)]
    features = [crc32(word.encode()) | 1, *[crc32(gram.encode()) & ~1 for gram in grams]]
    return array("I", features).tobytes()
