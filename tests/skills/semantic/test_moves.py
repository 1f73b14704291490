"""Moves by meaning, through the API and a stored fit."""

import pytest

pytestmark = pytest.mark.parametrize("model", ["english"], indirect=True)


def test_a_move_is_found_with_the_vector_that_matching_made(shop, encode):
    text = "I am deeply grateful, what a relief"
    encode.reset_mock()
    assert shop.say(text)["move"] == "thanks"
    assert [call.args[1] for call in encode.call_args_list].count(text) == 1
