import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.matcher.meaning.spelling import Spelling

WORDS = ["a", "pay", "Pay", "payment", "my", "bill", "طلب", "الطلب", "退", "退款", "👍", "naïve"]
texts = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)


@given(st.lists(st.tuples(texts, st.sampled_from("abc")), min_size=1, max_size=30))
def test_a_row_scores_as_a_message_what_it_was_fitted_with(rows):
    sentences, owners = zip(*rows, strict=True)
    spelling = Spelling.of(sentences, owners)
    among = spelling.among_rows()
    assert among.dtype == np.float32
    assert np.allclose([spelling.similarities(text) for text in sentences], among, atol=1e-5)
    assert np.allclose(among.diagonal(), [any(map(str.isalpha, text)) for text in sentences])


def test_the_stored_layout_is_the_released_one():
    """Each of a feature's cells is a column and a value; column 0 adds to the message's length."""
    stored = {
        "features": Spelling.of(["a"]).features,  # the word, and its one trigram
        "cells": np.array([(0, 1), (1, 2), (0, 3), (2, 4)], [("row", "u1"), ("adds", "f4")]),
        "bounds": np.array([0, 2, 4], np.int32),
        "unseen": 6.0,
        "count": 2,
    }
    spelling = Spelling.from_arrays(stored)
    assert spelling.similarities("a").tolist() == [0.5, 1]
    np.testing.assert_equal(spelling.to_arrays(), stored)


def test_a_word_of_one_skill_counts_for_more_than_a_word_of_all():
    sentences = ["cat", "cat", "cat", "dog", "dog", "dog"]
    cat, *_, dog = Spelling.of(sentences, "aaaabc").similarities("cat dog")
    assert cat > dog
    cat, *_, dog = Spelling.of(sentences).similarities("cat dog")
    assert cat == pytest.approx(dog)


def test_words_that_no_row_has_lower_the_likeness():
    spelling = Spelling.of(["pay my bill"])
    exact, longer, unlike = (
        spelling.similarities(text)[0] for text in ("pay my bill", "pay my bill soon", "zoo")
    )
    assert exact > longer > unlike == 0


@pytest.mark.parametrize(
    ("in_full", "short"),
    [
        ("I do not want it", "I Don’t want it"),
        ("it has not come", "it hasnt come"),
        ("I can not pay", "I can't pay"),
        ("I can not pay", "I cannot pay"),
        ("it will not load", "it won't load"),
    ],
)
def test_a_negation_is_alike_however_it_is_spelt(in_full, short):
    assert Spelling.of([in_full]).similarities(short)[0] == pytest.approx(1)
