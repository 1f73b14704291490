import numpy as np
import pytest

from skills.services.definition import Trigger
from skills.services.matcher.meaning.fit import Fit
from skills.services.matcher.meaning.fitting import fit
from skills.services.matcher.meaning.rows import rows_of


class Model:
    id, scripts = "model", frozenset({"Latin"})


def fitted(spreads, examples=6):
    """A skill for each spread, whose examples lie that far from its centre."""
    draw = np.random.default_rng(0)
    triggers, vectors = {}, {}
    for number, spread in enumerate(spreads):
        centre, texts = draw.normal(size=64), []
        for _ in range(examples):
            texts.append("".join(draw.choice(list("abcdefghijklmnopqrstuvwxyz"), 12)))
            point = centre + spread * draw.normal(size=64)
            vectors[texts[-1]] = (point / np.linalg.norm(point)).astype(np.float32)
        triggers[f"skill-{number}"] = Trigger(examples=texts)
    return triggers, vectors, Fit.from_bytes(fit(rows_of(triggers), Model, vectors).to_bytes())


def test_less_is_asked_of_a_skill_with_varied_examples():
    alike, varied, scattered = fitted([0.3, 1, 3])[2].mixed_thresholds
    assert alike > varied > scattered


def test_a_threshold_follows_what_its_examples_score_when_really_left_out():
    triggers, vectors, whole = fitted([0.5, 0.8])
    examples, scores = triggers["skill-0"].examples, []
    for text in examples:
        rest = triggers | {"skill-0": Trigger(examples=[e for e in examples if e != text])}
        without = fit(rows_of(rest), Model, vectors)
        scores.append(without.by_meaning(text, "Latin", vectors[text]).score[0])
    expected = 0.05 + 0.26 * np.mean(scores) + 0.045 * np.log(len(examples))
    assert whole.mixed_thresholds[0] == pytest.approx(expected, abs=0.002)


def test_a_lone_example_gets_the_lowest_threshold():
    assert fitted([1, 1], examples=1)[2].mixed_thresholds == pytest.approx([0.13, 0.13])
