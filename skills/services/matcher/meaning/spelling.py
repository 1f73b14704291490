"""How alike texts are in characters and words. Features are hashed, so they store as numbers."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import Any
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from skills.services.matcher.contractions import with_negations_in_full
from skills.services.text.caching import cached_if_short
from skills.services.text.normalising import normalise

_LONGEST_TEXT = 2_000
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}\p{Hiragana}\p{Katakana}]{1,40}", regex.V1
)
_BLOCK = 200  # texts compared at once, which bounds the memory that it takes


@dataclass(frozen=True)
class Spelling:
    """Compares texts by the cosine of their weighted features, each of which counts once."""

    features: NDArray[np.uint32]  # sorted
    squares: NDArray[np.float32]  # each feature's weight, squared
    unseen: float  # the same for a feature that no text has
    # A row for each feature and a column for each text. Where the text has the feature, the cell
    # holds the feature's squared weight divided by the length of the text's vector.
    table: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[str], owners: Sequence[Hashable] | None = None) -> "Spelling":
        """A feature weighs more the fewer owners have it. By default each text is its own."""
        numbers: dict[Hashable, int] = {}
        owner_of = np.array([numbers.setdefault(each, len(numbers)) for each in owners or texts])
        by_text = [_features_of(text) for text in texts]
        columns = np.arange(len(texts)).repeat([len(each) for each in by_text])
        features, rows = np.unique(np.concatenate(by_text), return_inverse=True)
        owned = np.bincount(np.unique(rows * len(numbers) + owner_of[columns]) // len(numbers))
        squares, unseen = ((np.log((1 + len(numbers)) / (1 + n)) + 1) ** 2 for n in (owned, 1))
        lengths = np.sqrt(np.bincount(columns, squares[rows], len(texts)))
        cells = (squares[rows] / lengths[columns]).astype(np.float32)
        table = sparse.csr_array((cells, (rows, columns)), (len(features), len(texts)))
        return cls(features, squares.astype(np.float32), float(unseen), table)

    def similarities(self, text: str) -> NDArray[np.float32]:
        """To each of the texts. A feature that none of them has lowers them all."""
        features = _features_of(text)
        places = self.features.searchsorted(features)
        known = places[places < self.features.searchsorted(features, "right")]
        length = sqrt(self.squares[known].sum() + (len(features) - len(known)) * self.unseen)
        return np.asarray(self.table[known].sum(axis=0) / (length or 1), np.float32)

    def among_rows(self) -> NDArray[np.float32]:
        """The similarity of each of the texts to each other."""
        vectors = (self.table.T / np.sqrt(self.squares)).tocsr()
        count = vectors.shape[0]
        alike = np.empty((count, count), np.float32)
        for start in range(0, count, _BLOCK):
            block = slice(start, start + _BLOCK)
            alike[:, block] = vectors @ vectors[block].T.toarray()
        return alike

    def to_arrays(self) -> dict[str, Any]:
        """As a fit stores it: the table, after a first column for the weights."""
        first = sparse.csr_array((self.squares - self.unseen)[:, None])
        stored, count = sparse.hstack([first, self.table], "csr"), self.table.shape[1]
        cell = [("row", np.min_scalar_type(count)), ("adds", np.float32)]
        return {
            "features": self.features,
            "cells": np.rec.fromarrays([stored.indices, stored.data], cell),
            "bounds": stored.indptr.astype(np.int32),
            "unseen": self.unseen,
            "count": count,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Spelling":
        features, cells, unseen = arrays["features"], arrays["cells"], arrays["unseen"]
        shape = (len(features), 1 + arrays["count"])
        stored = sparse.csr_array((cells["adds"], cells["row"], arrays["bounds"]), shape)
        return cls(features, stored[:, 0].toarray() + unseen, unseen, stored[:, 1:])


def spelt(text: str) -> str:
    """As it is compared."""
    return with_negations_in_full(normalise(text[:_LONGEST_TEXT]))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def _features_of(text: str) -> NDArray[np.uint32]:
    words = words_in(spelt(text))
    pairs = {crc32(" ".join(pair).encode()) | 1 for pair in pairwise(words)}
    return np.fromiter(pairs.union(*map(features_of_word, words)), np.uint32)


@cached_if_short(8_192, longest=40)
def features_of_word(word: str) -> tuple[int, ...]:
    """The last bit tells a word from the same characters inside another."""
    padded = f" {word} "
    sizes = (3,) if word.isascii() else (2, 3)  # two letters tell much in Arabic, little in English
    grams = [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
    return crc32(word.encode()) | 1, *[crc32(gram.encode()) & ~1 for gram in grams]
