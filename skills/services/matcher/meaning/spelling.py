"""How alike texts are in characters and words. Features are hashed, so they store as numbers."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import sqrt
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from skills.services.text import normalise

_LONGEST_TEXT = 2_000
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]{1,40}", regex.V1
)
_ASCII_WORD = re.compile(r"\w{1,40}")  # the same for such text, and quicker


@dataclass(frozen=True)
class Spelling:
    """The cosine of two texts' weighted features, each counted once."""

    features: NDArray[np.uint32]  # sorted
    squares: NDArray[np.float32]  # of their weights, and lastly of a feature that no row has
    holders: NDArray[np.int32]  # the rows that have the first feature, then the second, and so on
    bounds: NDArray[np.intp]  # where each feature's holders start, and where the last end
    lengths: NDArray[np.float32]  # by row

    @classmethod
    def of(cls, texts: Sequence[str], owners: Sequence[Hashable] | None = None) -> "Spelling":
        """A feature weighs more the fewer owners have it. By default each text is its own."""
        numbers: dict[Hashable, int] = {}
        owner_of = np.array([numbers.setdefault(each, len(numbers)) for each in owners or texts])
        by_text = [_features_of(text) for text in texts]
        rows = np.arange(len(texts), dtype=np.int32).repeat([len(each) for each in by_text])
        features, places = np.unique(np.concatenate(by_text), return_inverse=True)
        owned = np.bincount(np.unique(places * len(numbers) + owner_of[rows]) // len(numbers))
        squares = (np.log((1 + len(numbers)) / (1 + np.append(owned, 1))) + 1) ** 2
        lengths = np.sqrt(np.bincount(rows, squares[places], len(texts)))
        return cls(
            features=features,
            squares=squares.astype(np.float32),
            holders=rows[places.argsort(kind="stable")],
            bounds=np.append(0, np.bincount(places).cumsum()),
            lengths=np.maximum(lengths, 1).astype(np.float32),  # a text may have no features
        )

    def similarities(self, text: str) -> NDArray[np.float32]:
        """To each row. What no row has still counts in the text's length, and lowers them all."""
        features = _features_of(text)
        places = self.features.searchsorted(features)
        known = places[self.features.searchsorted(features, "right") > places]
        squares, starts, ends = self.squares[known], self.bounds[known], self.bounds[1:][known]
        length = sqrt(sum(squares.tolist()) + (len(features) - len(known)) * self.squares.item(-1))
        # Slicing bytes is much quicker than slicing a sparse matrix.
        holders = self.holders.data
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        rows = np.frombuffer(b"".join([holders[start:end] for start, end in spans]), np.int32)
        shared = np.bincount(rows, squares.repeat(ends - starts), len(self.lengths))
        return shared.astype(np.float32) / (self.lengths * (length or 1))

    def among_rows(self) -> NDArray[np.float32]:
        sizes, count = np.diff(self.bounds), len(self.lengths)
        cells = np.sqrt(self.squares[:-1]).repeat(sizes) / self.lengths[self.holders]
        by_feature = sparse.csr_array((cells, self.holders, self.bounds), (len(sizes), count))
        # A few features are in many rows, and are quicker to multiply as a dense table.
        is_common = sizes > count // 12
        common, rare = by_feature[is_common].toarray(), by_feature[~is_common]
        alike = np.asarray(common.T @ common, np.float32)
        by_row = rare.T.tocsr()
        for block in (slice(start, start + 200) for start in range(0, count, 200)):
            alike[block] += (by_row[block] @ rare).toarray()
        return alike


def _features_of(text: str) -> NDArray[np.uint32]:
    text = normalise(text[:_LONGEST_TEXT])
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    pairs = {crc32(" ".join(pair).encode()) | 1 for pair in pairwise(words)}
    return np.fromiter(pairs.union(*map(_features_of_word, words)), np.uint32)


@lru_cache(maxsize=8_192)
def _features_of_word(word: str) -> tuple[int, ...]:
    """The last bit tells a word from the same characters inside another."""
    padded = f" {word} "
    sizes = (3,) if word.isascii() else (2, 3)  # two letters tell much in Arabic, little in English
    grams = [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
    return crc32(word.encode()) | 1, *[crc32(gram.encode()) & ~1 for gram in grams]
