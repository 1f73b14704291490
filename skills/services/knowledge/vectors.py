"""The rows' vectors. A search scans short sketches of all, and reads only the best in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from skills.services.matcher.meaning.fit import Floats

Packed = NDArray[np.int8]  # a direction, in a quarter of the memory

_SKETCH = 64


def pack(vector: Floats) -> Packed:
    return np.asarray(np.rint(vector * (127 / np.abs(vector).max())), np.int8)


def unpack(packed: Packed) -> Floats:
    """Each of length one. A missing vector stays zero."""
    vectors = packed.astype(np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1)[..., None], np.float32)


@dataclass(frozen=True)
class VectorIndex:
    pairs: Packed  # for each row, its heading's vector and its whole text's; or zeros
    axes: Floats  # the principal components
    sketches: Floats  # by axis and row

    @classmethod
    def of(cls, pairs: Sequence[tuple[Packed, Packed] | None]) -> "VectorIndex":
        size = next((len(pair[0]) for pair in pairs if pair), 0)
        packed = np.zeros((len(pairs), 2, size), np.int8)
        for row, pair in enumerate(pairs):
            packed[row] = pair or 0
        means = unpack(packed).mean(axis=1)
        axes = np.linalg.eigh(means.T @ means).eigenvectors.T[-_SKETCH:].copy()
        return cls(packed, axes, axes @ means.T)

    @cached_property
    def is_encoded(self) -> NDArray[np.bool_]:
        return np.asarray(self.pairs[:, 0].any(axis=1))

    def rough_scores(self, vector: Floats) -> Floats:
        return (self.axes @ vector) @ self.sketches

    def scores(self, vector: Floats, rows: NDArray[np.intp]) -> Floats:
        """A question may repeat a heading, or ask about a detail that only the text has."""
        heading, whole = (unpack(self.pairs[rows]) @ vector).T
        return np.asarray((np.maximum(heading, whole) + whole) / 2)

    def likeness(self, row: int, others: Sequence[int]) -> Floats:
        """Of the whole texts."""
        return unpack(self.pairs[list(others), 1]) @ unpack(self.pairs[row, 1])
