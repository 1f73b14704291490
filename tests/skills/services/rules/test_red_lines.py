import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from skills.services.rules import red_line_patterns
from skills.services.rules.guidance_use import violations
from skills.services.text import patterns
from tests.definitions import guidance
from tests.skills.services.chat import catalog_with


def is_crossed(pattern, draft):
    catalog = catalog_with({"s": guidance("x", red_lines=[{"rule": "No.", "pattern": pattern}])})
    return bool(violations(draft, catalog.skills.values()))


@pytest.mark.parametrize(
    ("pattern", "draft"),
    [
        ("we'll refund", "We’ll refund you"),
        ("we’ll refund", "We'll refund you"),
        ("we[’]ll", "weʼll"),
        ("أضمن", "اضمن لك"),
        ("اضمن", "أَضْمَـنُ لك"),
        ("أَضمن", "اضمن"),
        ("[أإ]ضمن", "اضمن"),
        (r"\d+ ?%", "خصم ٥٠%"),
        (r"\d+ ?%", "خصم ۵۰٪"),
        (r"\d+ ?%", "５０％"),
        ("[٠-٩]{2}٪", "50%"),
        ("garantía", "GARANTIA"),
        ("garanti\u0301a", "garantía"),
        (r"\brembourse\b", "remboursé"),
        ("rembourse\u0301e?s", "rembourses"),
        ("refund", "ｒｅ\u200bfu\u00adn\u034fd"),
        ("money-back", "money\u2011back"),
        ("保证（全额）退款？", "保证(全额)退款?"),
        (r"\Qsûr (100%)\E", "sur (100%)"),
        (r"(?P<é>sûr)\S\W\D", "sure, ok"),
        (r"[]é]x", "ex"),
        ("５０％", "５０％"),
        ("ـ{3}", "ـــ"),
    ],
)
def test_a_red_line_is_found_in_any_spelling(pattern, draft):
    assert is_crossed(pattern, draft)


@pytest.mark.parametrize(
    ("pattern", "draft"),
    [
        ("we'll refund", "we will refund"),
        (r"é\S", "e "),
        (r"é\D", "e5"),
        ("保证（全额）", "保证全额"),
        ("a．c", "abc"),
        ("a＊", "b"),
        ("[؀-ۿ]", "50 in English"),
        (r"[\x{0660}-\x{0669}]", "50"),
        (r"\x{e9}", "e"),
        (r"\p{Arabic}", "50"),
        ("[^é]", "é"),
        ("[a－z]", "m"),
        ("[＾a]", "b"),
        ("(?-i)US", "tell us, José"),
        ("ـ+", "anything"),
        ("\u200b|never", "anything"),
    ],
)
def test_folding_keeps_what_a_pattern_means(pattern, draft):
    assert not is_crossed(pattern, draft)


PIECES = [*"aé[]^-()?*|\\أ٠٩（＼］ﬁ\u0301", r"\d", r"\Q", r"\E", r"\pL", "{2}", "[:alpha:]"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_valid_pattern_stays_valid_and_one_in_ascii_stays_as_it_is(pattern):
    assume(patterns.fault_in(pattern) is None)
    folded = red_line_patterns._for_folded(pattern)
    assert patterns.fault_in(folded) is None
    assert folded == pattern or not pattern.isascii() or r"\Q" in pattern
