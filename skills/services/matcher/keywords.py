"""Matching by topics, keywords and the host's intent."""

from collections import defaultdict
from collections.abc import Mapping

from ahocorasick_rs import AhoCorasick

from skills.services import limits
from skills.services.definition import KeywordMatch, Trigger
from skills.services.matcher import Evidence
from skills.services.scripts import is_word_boundary, joins_words
from skills.services.text import normalise, occurrences

_SHORT_WORD = 3


def hits(term: str, text: str) -> bool:
    """Whether a normalised term hits a normalised text, as `auto` does."""
    return term in text and any(_hits_at(term, text, at, "auto") for at in occurrences(term, text))


def _hits_at(term: str, text: str, start: int, mode: KeywordMatch) -> bool:
    if mode == "substring":
        return True
    starts_word = is_word_boundary(text, start)
    ends_word = is_word_boundary(text, start + len(term))
    if mode == "word":
        return starts_word and ends_word
    may_go_on = sum(map(str.isalnum, term)) > _SHORT_WORD or joins_words(term[-1])
    return (starts_word or joins_words(term[0])) and (ends_word or may_go_on)


class KeywordMatcher:
    """Finds every skill's terms in one pass over the message, however many skills there are."""

    def __init__(self, triggers: Mapping[str, Trigger]) -> None:
        self._triggers = triggers
        self._by_term: dict[str, list[str]] = defaultdict(list)
        self._by_intent: dict[str, list[str]] = defaultdict(list)
        for skill_id, trigger in triggers.items():
            for term in trigger.terms:
                self._by_term[term].append(skill_id)
            for intent in trigger.intents:
                self._by_intent[intent.strip().casefold()].append(skill_id)
        self._terms = list(self._by_term)
        self._automaton = AhoCorasick(self._terms)

    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        text = normalise(text)
        occurring = self._automaton.find_matches_as_indexes(text, overlapping=True)
        if not (occurring or intent):
            return {}
        found = self._terms_by_skill(text, occurring)
        intended = dict.fromkeys(self._by_intent.get((intent or "").strip().casefold(), ()))
        return {
            skill_id: Evidence(self._in_order(skill_id, found[skill_id]), skill_id in intended)
            for skill_id in [*found, *intended]
        }

    def _terms_by_skill(
        self, text: str, occurring: list[tuple[int, int, int]]
    ) -> defaultdict[str, set[str]]:
        starts = defaultdict(list)
        for index, start, _ in occurring:
            starts[self._terms[index]].append(start)
        found: defaultdict[str, set[str]] = defaultdict(set)
        for term, places in starts.items():
            verdicts: dict[KeywordMatch, bool] = {}
            for skill_id in self._by_term[term]:
                mode = self._triggers[skill_id].keyword_match
                if mode not in verdicts:
                    verdicts[mode] = any(_hits_at(term, text, at, mode) for at in places)
                if verdicts[mode]:
                    found[skill_id].add(term)
        return found

    def _in_order(self, skill_id: str, found: set[str]) -> tuple[str, ...]:
        return tuple(term for term in self._triggers[skill_id].terms if term in found)[
            : limits.HITS
        ]
