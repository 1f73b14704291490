"""The score from which each skill matches. docs/matching.md says how the constants were chosen."""

import numpy as np
from numpy.typing import NDArray

from skills.services.matcher.meaning.fit import CENTRE_WEIGHT, Floats

_LOWEST = 0.13  # a lone example scores nothing when it is left out


def by_count(is_telling: Floats) -> Floats:
    """A skill's scores rise with its examples, up to about ten."""
    return 0.18 + 0.07 * _log_count(is_telling)


def by_trial(is_telling: Floats, left_out: Floats, points: Floats, sums: Floats) -> Floats:
    """Asks less of a skill whose own examples score low when each is left out of the fit.

    Its examples are varied, or like another skill's, and so its customers' messages will be.
    """
    rows, skills = is_telling.nonzero()
    others = sums[skills] - points[rows]
    lengths = np.maximum(np.linalg.norm(others, axis=1), 1e-3)
    to_centre = np.einsum("ij,ij->i", points[rows], others) / lengths
    scores = (left_out[rows, skills] + CENTRE_WEIGHT * to_centre) / (1 + CENTRE_WEIGHT)
    typical = np.bincount(skills, scores, len(sums)) / np.maximum(is_telling.sum(axis=0), 1)
    thresholds = 0.05 + 0.26 * typical + 0.045 * _log_count(is_telling)
    return np.asarray(np.maximum(thresholds, _LOWEST), np.float32)


def crowding(sums: Floats, counts: NDArray[np.floating]) -> float:
    """How much more to ask of a match where skills are alike, and so are the messages they lack.

    It fades as skills grow many: they then leave few gaps for a message to fall into.
    """
    means = sums[counts > 0] / counts[counts > 0, None]
    skills = len(means)
    if skills < 2:
        return 0.08
    between = (np.square(means.sum(axis=0)).sum() - np.square(means).sum()) / (skills**2 - skills)
    return float(np.clip(0.9 * between, 0, 0.17) * np.clip((100 - skills) / 50, 0, 1))


def _log_count(is_telling: Floats) -> Floats:
    return np.asarray(np.log(np.clip(is_telling.sum(axis=0), 1, 10)), np.float32)
