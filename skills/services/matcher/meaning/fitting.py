"""Solves for a fit, in closed form. docs/matching.md says how the constants were chosen."""

from collections.abc import Mapping

import numpy as np
from scipy import linalg

from skills.services.matcher.meaning import thresholds
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.fit import Fit, Floats, closeness
from skills.services.matcher.meaning.rows import Example
from skills.services.matcher.meaning.spelling import Spelling
from skills.services.matcher.meaning.typos import words_of
from skills.services.text.language import main_script

_RIDGE, _SPELLING_RIDGE = 0.1, 0.3
_SPELLING_SHARE, _MULTILINGUAL_SPELLING_SHARE = 0.25, 0.5
_NOTHING = np.zeros((0, 0), np.float32)


def fit(rows: list[Example], encoder: Encoder | None, vectors: Mapping[str, Floats]) -> Fit:
    """`vectors` has one for each row's text that the encoder can read."""
    skills = sorted({skill for row in rows for skill in row.skills})
    is_example = _table([row.skills for row in rows], skills)
    is_counter = _table([row.against for row in rows], skills)
    spelling = Spelling.of([row.text for row in rows], [tuple(row.skills) for row in rows])
    alike = spelling.among_rows()
    row_scripts = [main_script(row.text) or "" for row in rows]
    scripts = sorted(set(row_scripts))
    is_telling = _telling(rows, is_example, vectors)

    def solve(kernel: Floats, ridge: float) -> Floats:
        return _solve(_factor(kernel, ridge), is_example, is_counter)

    points = centres = mixed_weights = mixed_thresholds = vector_weights = _NOTHING
    crowding = share = 0.0
    if encoder and vectors:
        unread = np.zeros_like(next(iter(vectors.values())))
        points = np.array([vectors.get(row.text, unread) for row in rows])
        sums = is_example.T @ points
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        crowding = thresholds.crowding(sums, is_example.T @ points.any(axis=1))
        near = closeness(points @ points.T)
        np.fill_diagonal(near, 1)
        is_multilingual = len(encoder.scripts) > 1
        share = _MULTILINGUAL_SPELLING_SHARE if is_multilingual else _SPELLING_SHARE
        if is_multilingual:
            vector_weights = solve(near.copy(), _RIDGE)
        for mixed, spelt in zip(near, alike, strict=True):  # in place, to need no third matrix
            mixed += share * (spelt - mixed)
        mixed_weights = _solve(factor := _factor(near, _RIDGE), is_example, is_counter)
        left_out = _left_out(factor, mixed_weights, is_example)
        mixed_thresholds = thresholds.by_trial(is_telling, left_out, points, sums)
    return Fit(
        skills=np.array(skills),
        countered=np.flatnonzero(is_counter.any(axis=0)),
        thresholds=thresholds.by_count(is_telling),
        spelling=spelling,
        spelling_weights=solve(alike, _SPELLING_RIDGE),
        encoder=encoder.id if encoder and vectors else "",
        words=" ".join(words_of(row.text for row in rows if row.text in vectors)),
        vectors=points,
        centres=centres,
        crowding=crowding,
        spelling_share=share,
        mixed_weights=mixed_weights,
        mixed_thresholds=mixed_thresholds,
        scripts=np.array(scripts),
        has_script=_table([[script] for script in row_scripts], scripts).T @ is_example > 0,
        vector_weights=vector_weights,
    )


def _telling(rows: list[Example], is_example: Floats, vectors: Mapping[str, Floats]) -> Floats:
    """The examples that tell what a paraphrase will score: no keyword, and none that is unread.

    A skill with no example that the model can read goes by those that it has.
    """
    sentences = is_example * np.array([[not row.is_term] for row in rows])
    read = sentences * np.array([[row.text in vectors] for row in rows])
    return np.asarray(np.where(read.any(axis=0), read, sentences), np.float32)


def _table(names_by_row: list[list[str]], names: list[str]) -> Floats:
    columns = {name: column for column, name in enumerate(names)}
    table = np.zeros((len(names_by_row), len(names)), np.float32)
    for row, its_names in enumerate(names_by_row):
        table[row, [columns[name] for name in its_names]] = 1
    return table


def _factor(kernel: Floats, ridge: float) -> Floats:
    """Cholesky's, lower. Overwrites `kernel`."""
    kernel[np.diag_indices_from(kernel)] += ridge
    return np.asarray(linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False))


def _solve(factor: Floats, is_example: Floats, is_counter: Floats) -> Floats:
    examples = int(is_example.any(axis=1).sum())
    targets = is_example.copy()
    if examples < len(factor):
        # A counter-example says nothing about other skills, so they keep the score it had anyway.
        among, across = factor[:examples, :examples], factor[examples:, :examples]
        without = across @ linalg.solve_triangular(among, is_example[:examples], lower=True)
        targets[examples:] = without * (1 - is_counter[examples:])
    targets = np.hstack([targets, is_counter[:, is_counter.any(axis=0)]])
    return np.asarray(linalg.cho_solve((factor, True), targets, check_finite=False))


def _left_out(factor: Floats, weights: Floats, is_example: Floats) -> Floats:
    """What each example would score for its skills if the fit lacked it. Overwrites `factor`."""
    inverse, _ = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)
    leverage = np.einsum("ij,ij->j", inverse, inverse)  # the inverse kernel's diagonal
    return np.asarray(is_example - weights[:, : is_example.shape[1]] / leverage[:, None])
