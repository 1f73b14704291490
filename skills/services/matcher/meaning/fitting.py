"""Solves for a fit, in closed form. docs/matching.md says how the constants were chosen."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from skills.services.language import main_script
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.fit import Fit, Floats, closeness
from skills.services.matcher.meaning.rows import Row
from skills.services.matcher.meaning.spelling import Spelling

_RIDGE, _SPELLING_RIDGE = 0.1, 0.3
_SPELLING_SHARE, _MULTILINGUAL_SPELLING_SHARE = 0.2, 0.4
_NOTHING = np.zeros((0, 0), np.float32)


def fit(rows: list[Row], encoder: Encoder | None, vectors: Mapping[str, Floats]) -> Fit:
    """`vectors` has one for each row's text that the encoder can read."""
    skills = sorted({skill for row in rows for skill in row.skills})
    is_example = _table([row.skills for row in rows], skills)
    is_counter = _table([row.against for row in rows], skills)
    spelling = Spelling.of([row.text for row in rows])
    alike = spelling.among_rows()
    row_scripts = [main_script(row.text) or "" for row in rows]
    scripts = sorted(set(row_scripts))

    def solve(kernel: Floats, ridge: float) -> Floats:
        return _solve(kernel, ridge, is_example, is_counter)

    points = centres = mixed_weights = vector_weights = _NOTHING
    crowding = share = 0.0
    if encoder and vectors:
        unread = np.zeros_like(next(iter(vectors.values())))
        points = np.array([vectors.get(row.text, unread) for row in rows])
        sums = is_example.T @ points
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        crowding = _crowding(sums, is_example.T @ points.any(axis=1))
        near = closeness(points @ points.T)
        np.fill_diagonal(near, 1)
        is_multilingual = len(encoder.scripts) > 1
        share = _MULTILINGUAL_SPELLING_SHARE if is_multilingual else _SPELLING_SHARE
        if is_multilingual:
            vector_weights = solve(near.copy(), _RIDGE)
        for mixed, spelt in zip(near, alike, strict=True):  # in place, to need no third matrix
            mixed += share * (spelt - mixed)
        mixed_weights = solve(near, _RIDGE)
    return Fit(
        skills=np.array(skills),
        countered=np.flatnonzero(is_counter.any(axis=0)),
        thresholds=_thresholds(rows, is_example, vectors),
        spelling=spelling,
        spelling_weights=solve(alike, _SPELLING_RIDGE),
        encoder=encoder.id if encoder and vectors else "",
        vectors=points,
        centres=centres,
        crowding=crowding,
        spelling_share=share,
        mixed_weights=mixed_weights,
        scripts=np.array(scripts),
        has_script=_table([[script] for script in row_scripts], scripts).T @ is_example > 0,
        vector_weights=vector_weights,
    )


def _thresholds(rows: list[Row], is_example: Floats, vectors: Mapping[str, Floats]) -> Floats:
    """A skill's scores rise with its examples, up to about ten.

    Keywords, and examples that the model cannot read, do little for a paraphrase's score.
    """
    sentences = is_example[[not row.is_term for row in rows]].sum(axis=0)
    read = is_example[[not row.is_term and row.text in vectors for row in rows]].sum(axis=0)
    counts = np.clip(np.where(read > 0, read, sentences), 1, 10)
    return np.asarray(0.16 + 0.07 * np.log(counts), np.float32)


def _table(names_by_row: list[list[str]], names: list[str]) -> Floats:
    columns = {name: column for column, name in enumerate(names)}
    table = np.zeros((len(names_by_row), len(names)), np.float32)
    for row, its_names in enumerate(names_by_row):
        table[row, [columns[name] for name in its_names]] = 1
    return table


def _solve(kernel: Floats, ridge: float, is_example: Floats, is_counter: Floats) -> Floats:
    """Overwrites `kernel`."""
    examples = int(is_example.any(axis=1).sum())
    counters_to_examples = kernel[examples:, :examples].copy()
    kernel[np.diag_indices_from(kernel)] += ridge
    factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    targets = is_example.copy()
    if examples < len(kernel):
        # A counter-example says nothing about other skills, so they keep the score it had anyway.
        without = linalg.cho_solve((factor[:examples, :examples], True), is_example[:examples])
        targets[examples:] = counters_to_examples @ without * (1 - is_counter[examples:])
    targets = np.hstack([targets, is_counter[:, is_counter.any(axis=0)]])
    return np.ascontiguousarray(linalg.cho_solve((factor, True), targets, check_finite=False))


def _crowding(sums: Floats, counts: NDArray[np.floating]) -> float:
    """How much more to ask of a match where skills are alike, and so are the messages they lack.

    It fades as skills grow many: they then leave few gaps for a message to fall into.
    """
    means = sums[counts > 0] / counts[counts > 0, None]
    skills = len(means)
    if skills < 2:
        return 0.08
    between = (np.square(means.sum(axis=0)).sum() - np.square(means).sum()) / (skills**2 - skills)
    return float(np.clip(0.9 * between, 0, 0.17) * np.clip((100 - skills) / 50, 0, 1))
