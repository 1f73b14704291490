"""The short cuts that keep large input cheap give the same results. Times are in benchmarks."""

import tracemalloc
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services import limits
from skills.services.definition import Definition, Trigger
from skills.services.definition.limiting import require_within_limits
from skills.services.errors import Invalid
from skills.services.matcher.keywords import KeywordMatcher
from skills.services.matcher.meaning.spelling import features_of_word
from skills.services.text import masking
from skills.services.text.masking import MASK, mask
from skills.services.text.normalising import fold_digits, normalise, plain
from skills.services.validation.cleaning import has_more_values, to_json
from skills.services.validation.parsing import parse
from tests.skills.services.chat import Chat


@contextmanager
def at_most(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()


def hits(keywords, text):
    found = KeywordMatcher({"s": Trigger(keywords=keywords)}).match(text, None)
    return found["s"].hits if found else ()


def test_nested_keywords_are_not_listed_at_every_place():
    nested = ["1" * n for n in range(1, 201)]
    with at_most(30):
        assert hits([*nested, "refund"], "1" * 19_000 + " refund") == (*nested[3:11],)
    assert hits([*nested, "refund"], "x" + "1" * 19_000 + " refund") == ("refund",)


@pytest.mark.parametrize("before", range(190, 202))
def test_a_keyword_is_found_across_two_pieces_of_a_message(before):
    assert hits(["my refund"], "x" * before + " my refund") == ("my refund",)


def test_a_text_of_signs_does_not_swell():
    assert plain("㌖") == "キロメートル"
    assert plain("word " * 100 + "㌖") == "word " * 100 + "キロメートル"
    assert normalise("ﷺ" * 1_000 + " Ｒｅｆｕｎｄ") == "ﷺ" * 1_000 + " refund"


letters = st.text('aAiIıİsSſßσςΣ1١ -/%é"', max_size=9)


@given(letters, letters, letters)
def test_the_quick_look_for_a_secret_misses_none(before, secret, after):
    text = before + secret.swapcase() + after
    forms = masking.spellings(fold_digits(secret)) if secret else set()
    if any(masking._finder(forms)(text)):
        assert mask(text, [secret]) != text


def test_a_long_secret_is_masked_without_a_long_pattern():
    secret = "😀" * 10_000 + "x" + "😀" * 9_000
    with at_most(4):
        assert mask({"echo": f"You said {secret}."}, [secret]) == {"echo": f"You said {MASK}."}


def test_options_from_data_have_a_limit():
    question = {"id": "ask", "type": "collect_input", "input_key": "town", "input_prompt": "Which?"}
    question["input_validation"] = {"type": "choice", "options_from": {"path": "context.towns"}}
    steps = [question | {"next_step_id": "end"}, {"id": "end", "type": "end"}]
    skills = {"towns": {"name": "Towns", "trigger": {"keywords": ["go"]}, "steps": steps}}
    towns = list(range(limits.OPTIONS_FROM_DATA + 1))
    assert Chat(skills).say("go", context={"towns": towns[1:]}).action == "ask"
    (chat := Chat(skills)).say("go", context={"towns": towns})
    assert "more options than the limit of 5,000" in chat.outcome.run.failed_reason


def test_the_first_of_very_many_problems_are_named_as_any_others():
    def first_problems(count):
        with pytest.raises(Invalid) as refusal:
            parse(Definition, {"name": "A" * 201, "title": {"?": "x"}, "red_lines": [{}] * count})
        return refusal.value.problems

    assert first_problems(2_000) == first_problems(200)


@given(
    st.recursive(
        st.none() | st.text('",[]{}\\ '),
        lambda c: st.lists(c) | st.dictionaries(st.text('",:{'), c),
    )
)
def test_values_are_counted_exactly_without_parsing(value):
    def count(each):
        inside = each.values() if isinstance(each, dict) else each if isinstance(each, list) else ()
        return 1 + sum(map(count, inside))

    assert not has_more_values(to_json(value), count(value))
    assert count(value) == 1 or has_more_values(to_json(value), count(value) - 1)


def test_what_was_stored_past_a_limit_runs_and_can_be_edited():
    lines = [{"rule": "No."}] * (limits.ITEMS + 1)
    stored = {"name": "Old", "trigger": {"keywords": ["go"]}, "instructions": "Help."}
    stored["red_lines"] = lines
    assert Chat({"old": stored}).say("go").action == "generate"
    require_within_limits(Definition, stored | {"name": "New"}, stored)
    for data, before in [(stored, None), (stored | {"tools": ["a"] * len(lines)}, stored)]:
        with pytest.raises(Invalid, match="the limit of 1,000 items"):
            require_within_limits(Definition, data, before)


def test_patterns_have_a_limit_together():
    lines = [{"rule": "No.", "pattern": rf"\p{{L}}{{1,100}} {n}"} for n in range(10)]
    require_within_limits(Definition, {"red_lines": lines[:2]})
    with pytest.raises(Invalid, match=r"red_lines\.2\.pattern: .* 300,000 instructions"):
        require_within_limits(Definition, {"red_lines": lines})


def test_options_have_a_limit_together():
    step = {"input_validation": {"options": ["a"] * 1_000}}
    require_within_limits(Definition, {"steps": [step] * 5})
    require_within_limits(Definition, {"steps": [step] * 7}, {"steps": [step] * 6})
    with pytest.raises(Invalid, match="the limit of 5,000 options"):
        require_within_limits(Definition, {"steps": [step] * 6})


def test_long_words_are_not_kept():
    with at_most(2):
        for number in range(30):
            features_of_word(f"{number}" + "é" * 2_000)


def test_a_long_number_is_searched_for_cards_in_little_memory():
    digits = "7" * 200_000
    with at_most(5):
        assert masking.mask_cards(f"{digits}, 4111 1111 1111 1111") == f"{digits}, {MASK}"
