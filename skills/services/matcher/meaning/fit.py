"""What is learned from a specialist's rows, and how a message is scored with it."""

import io
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skills.services.matcher.meaning.spelling import Spelling
from skills.services.matcher.meaning.typos import Vocabulary

Floats = NDArray[np.float32]

_SHARPNESS = 3
CENTRE_WEIGHT = 0.3
_COUNTER_FLOOR = 0.15  # below it, a message is like neither the examples nor their opposites
# Across scripts, unrelated sentences are closer than they are within one.
_ACROSS_SCRIPTS_PENALTY = 0.06


def closeness(cosines: Floats) -> Floats:
    """Overwrites `cosines`, which may take a hundred megabytes."""
    cosines -= 1
    cosines *= _SHARPNESS
    return np.exp(cosines, out=cosines)


class Scores(NamedTuple):
    """Skills go by their position in the fit."""

    score: Floats
    threshold: Floats
    countered: set[int]


@dataclass(frozen=True)
class Fit:
    """Weights have a column for each skill, then one for each of `countered`."""

    skills: NDArray[np.str_]
    countered: NDArray[np.intp]  # the skills that have counter-examples, by position
    thresholds: Floats  # by spelling, and across scripts
    spelling: Spelling
    spelling_weights: Floats
    # The rest is empty if there was no encoder.
    encoder: str
    words: str  # of the rows, with spaces between
    vectors: Floats
    centres: Floats
    crowding: float  # added to the thresholds
    spelling_share: float
    mixed_weights: Floats
    mixed_thresholds: Floats
    scripts: NDArray[np.str_]
    has_script: NDArray[np.bool_]  # by script and skill
    vector_weights: Floats  # for a skill that has no example in the message's script

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words.split())

    @cached_property
    def size(self) -> int:
        """The bytes of its arrays."""
        table = self.spelling.table
        parts = [*vars(self).values(), *vars(self.spelling).values(), table.data, table.indices]
        return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))

    def by_spelling(self, text: str) -> Scores:
        share, countered = self._split(self.spelling.similarities(text) @ self.spelling_weights)
        return Scores(share, self.thresholds, countered)

    def by_meaning(self, text: str, script: str, vector: Floats) -> Scores:
        spelt, near = self.spelling.similarities(text), closeness(self.vectors.dot(vector))
        alike = near + self.spelling_share * (spelt - near)
        share, countered = self._split(alike.dot(self.mixed_weights))
        threshold = self.mixed_thresholds
        if len(self.vector_weights) and (is_foreign := self._lacks(script)).any():
            foreign_share, foreign_countered = self._split(near @ self.vector_weights)
            share = np.where(is_foreign, foreign_share, share)
            countered = {at for at in countered if not is_foreign[at]}
            countered |= {at for at in foreign_countered if is_foreign[at]}
            threshold = np.where(is_foreign, self.thresholds + _ACROSS_SCRIPTS_PENALTY, threshold)
        # Lying near the best skill's centre adds confidence, but never changes the order.
        best = share.argmax()
        to_centre = self.centres[best].dot(vector).item()
        lift = CENTRE_WEIGHT * max(to_centre, 0) / max(share.item(best), 0.05)
        score = share * ((1 + lift) / (1 + CENTRE_WEIGHT))
        return Scores(score, threshold + self.crowding, countered)

    def to_bytes(self) -> bytes:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays |= arrays.pop("spelling").to_arrays()
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Fit":
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            arrays: dict[str, Any] = {k: a if a.ndim else a.item() for k, a in file.items()}
        arrays["spelling"] = Spelling.from_arrays(arrays)
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})

    def _lacks(self, script: str) -> NDArray[np.bool_]:
        return np.asarray(~self.has_script[self.scripts == script].any(axis=0))

    def _split(self, columns: Floats) -> tuple[Floats, set[int]]:
        if not len(self.countered):
            return columns, set()
        share, against = columns[: len(self.skills)], columns[len(self.skills) :]
        to_beat = np.maximum(share[self.countered], _COUNTER_FLOOR)
        return share, set(self.countered[against > to_beat].tolist())
