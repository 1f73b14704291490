from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.definition import Trigger
from skills.services.matcher import Evidence
from skills.services.matcher.keywords import KeywordMatcher
from skills.services.matcher.terms import starts_of
from skills.services.ranker import rank
from skills.services.text.normalising import normalise
from tests.definitions import guidance, when
from tests.skills.services.chat import NOW, Chat, catalog_with


def is_hit(keyword, text, mode="auto"):
    return bool(
        KeywordMatcher({"s": Trigger(keywords=[keyword], keyword_match=mode)}).match(text, None)
    )


@pytest.mark.parametrize(
    ("keyword", "text", "mode", "result"),
    [
        ("refund", "I was Refunded", "auto", True),
        ("art", "restart", "auto", False),
        ("start", "restart", "auto", False),
        ("hi", "history", "auto", False),
        ("hi", "history? hi!", "auto", True),
        ("退款", "我想申请退款", "auto", True),
        ("طلب", "والطلبات", "auto", True),
        ("환불", "전액환불해주세요", "auto", True),
        ("vip", "我是VIP会员", "auto", True),
        ("c++", "in C++20", "auto", True),
        ("money back", "MONEY\n back", "auto", True),
        ("refund", "refunded", "word", False),
        ("refund", "要refund吗", "word", True),
        ("طلب", "الطلب", "word", False),
        ("art", "restart", "substring", True),
    ],
)
def test_where_a_keyword_hits(keyword, text, mode, result):
    assert is_hit(keyword, text, mode) is result


@given(st.text("ab ط退1", min_size=1, max_size=5), st.text("ab ط退1", max_size=12))
def test_rules_and_triggers_agree_on_what_hits(keyword, text):
    assert is_hit(keyword, text) == bool([*starts_of(normalise(keyword), normalise(text))])


def test_hits_are_distinct_topics_first_and_at_most_eight():
    words = [f"word{letter}" for letter in "abcdefghij"]
    chat = Chat({"s": guidance(*words, "TOPIC", trigger={"topics": ["Topic"]})})
    (match,) = chat.say(" ".join([*reversed(words), "topic", "topic"])).matches
    assert match.hits == ["topic", *words[:7]]


def test_an_intent_matches_without_case_and_conditions_must_hold():
    trigger = {"intents": ["Refund"], "conditions": [when("sentiment", "neq", "negative")]}
    chat = Chat({"s": guidance(trigger=trigger)})
    (match,) = chat.say("hm", classification={"intent": "REFUND"}).matches
    assert (match.intent, match.hits) == (True, [])
    assert not chat.say("hm", classification={"intent": "refund", "sentiment": "negative"}).matches


def test_ranking():
    skill = catalog_with({"s": guidance("x")}).skills["id-s"]

    def candidate(slug, priority=0, days=0, **evidence):
        definition = skill.definition.model_copy(update={"priority": priority})
        published_at = NOW + timedelta(days=days)
        changed = replace(skill, slug=slug, definition=definition, published_at=published_at)
        return changed, Evidence(**evidence)

    best_first = [
        candidate("z-priority", priority=-1),
        candidate("y-intent", intent=True),
        candidate("x-hits", hits=("a", "b")),
        candidate("w-score", hits=("a",), score=0.9),
        candidate("v-low-score", hits=("a",), score=-0.1),
        candidate("u-newer", hits=("a",), days=1),
        candidate("a", hits=("a",)),
        candidate("b", hits=("a",)),
    ]
    assert [m.skill for m in rank(reversed(best_first))] == [s.slug for s, _ in best_first]
