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

from skills.services.matcher.contractions import with_negations_in_full
from skills.services.text.normalising import normalise

_LONGEST_TEXT = 2_000
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]{1,40}", regex.V1
)
_ASCII_WORD = re.compile(r"\w{1,40}")  # the same for such text, and quicker


@dataclass(frozen=True)
class Spelling:
    """The cosine of two texts' weighted features, each counted once.

    A feature's cells say what it adds to each row that has it. Its first cell is for row 0, which
    stands for the message: what the feature adds to its squared length, beyond `unseen`.
    """

    features: NDArray[np.uint32]  # sorted
    cells: NDArray[np.void]  # the first feature's, then the second's, and so on
    bounds: NDArray[np.int32]  # where each feature's cells start, and where the last end
    unseen: float  # the squared weight of a feature that no row has
    count: int  # of rows

    @classmethod
    def of(cls, texts: Sequence[str], owners: Sequence[Hashable] | None = None) -> "Spelling":
        """A feature weighs more the fewer owners have it. By default each text is its own."""
        numbers: dict[Hashable, int] = {}
        owner_of = np.array([numbers.setdefault(each, len(numbers)) for each in owners or texts])
        by_text = [_features_of(text) for text in texts]
        rows = np.arange(len(texts)).repeat([len(each) for each in by_text])
        features, places = np.unique(np.concatenate(by_text), return_inverse=True)
        owned = np.bincount(np.unique(places * len(numbers) + owner_of[rows]) // len(numbers))
        squares, unseen = ((np.log((1 + len(numbers)) / (1 + n)) + 1) ** 2 for n in (owned, 1))
        lengths = np.sqrt(np.bincount(rows, squares[places], len(texts)))
        cells = np.rec.fromarrays(
            [
                np.append(np.zeros_like(owned), rows + 1),
                np.append(squares - unseen, squares[places] / lengths[rows]),
            ],
            [("row", np.min_scalar_type(len(texts))), ("adds", np.float32)],
        )
        places = np.append(np.arange(len(features)), places)
        return cls(
            features=features,
            cells=np.asarray(cells[places.argsort(kind="stable")]),
            bounds=np.append(0, np.bincount(places).cumsum()).astype(np.int32),
            unseen=float(unseen),
            count=len(texts),
        )

    def similarities(self, text: str) -> NDArray[np.float32]:
        """To each row. What no row has still counts in the text's length, and lowers them all."""
        features = _features_of(text)
        starts = self.bounds.take(self.features.searchsorted(features)).tolist()
        ends = self.bounds.take(self.features.searchsorted(features, "right")).tolist()
        stored = self.cells.data  # much quicker to slice than an array or a sparse matrix
        spans = [stored[start:end] for start, end in zip(starts, ends, strict=True)]
        cells = np.frombuffer(b"".join(spans), self.cells.dtype)
        sums = np.bincount(cells["row"], cells["adds"], 1 + self.count)
        length = sqrt(sums.item(0) + len(features) * self.unseen)
        return sums[1:].astype(np.float32) / (length or 1)

    def among_rows(self) -> NDArray[np.float32]:
        sizes, count = np.diff(self.bounds), self.count
        rows, adds = self.cells["row"].copy(), self.cells["adds"]
        weights = np.sqrt(adds[self.bounds[:-1]] + self.unseen).repeat(sizes)
        table = sparse.csr_array((adds / weights, rows, self.bounds), (len(sizes), 1 + count))
        by_feature = table[:, 1:]
        # A few features are in many rows, and are quicker to multiply as a dense table.
        is_common = sizes > count // 12
        common, rare = by_feature[is_common].toarray(), by_feature[~is_common]
        alike = np.asarray(common.T @ common, np.float32)
        by_row = rare.T.tocsr()
        for block in (slice(start, start + 200) for start in range(0, count, 200)):
            alike[block] += (by_row[block] @ rare).toarray()
        return alike


def spelt(text: str) -> str:
    """As it is compared."""
    return with_negations_in_full(normalise(text[:_LONGEST_TEXT]))


def words_in(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def _features_of(text: str) -> NDArray[np.uint32]:
    words = words_in(spelt(text))
    pairs = {crc32(" ".join(pair).encode()) | 1 for pair in pairwise(words)}
    return np.fromiter(pairs.union(*map(features_of_word, words)), np.uint32)


@lru_cache(maxsize=8_192)
def features_of_word(word: str) -> tuple[int, ...]:
    """The last bit tells a word from the same characters inside another."""
    padded = f" {word} "
    sizes = (3,) if word.isascii() else (2, 3)  # two letters tell much in Arabic, little in English
    grams = [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
    return crc32(word.encode()) | 1, *[crc32(gram.encode()) & ~1 for gram in grams]
