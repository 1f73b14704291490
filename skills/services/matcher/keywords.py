"""Matching by topics, keywords and the host's intent."""

from collections import defaultdict
from collections.abc import Mapping

from ahocorasick_rs import AhoCorasick

from skills.services import limits
from skills.services.definition import KeywordMatch, Trigger
from skills.services.matcher import Evidence
from skills.services.matcher.counter_examples import CounterExamples
from skills.services.matcher.terms import hits_at
from skills.services.text.normalising import normalise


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
        self._counter_examples: dict[str, CounterExamples] = {}  # made when first needed

    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        text = normalise(text)
        occurring = self._automaton.find_matches_as_indexes(text, overlapping=True)
        found = self._terms_by_skill(text, occurring)
        intended = dict.fromkeys(self._by_intent.get((intent or "").strip().casefold(), ()))
        return {
            skill_id: Evidence(
                self._in_order(skill_id, found[skill_id]),
                skill_id in intended,
                countered=self._is_countered(skill_id, text),
            )
            for skill_id in [*found, *intended]
        }

    def _is_countered(self, skill_id: str, text: str) -> bool:
        if not (trigger := self._triggers[skill_id]).counter_examples:
            return False
        if skill_id not in self._counter_examples:
            self._counter_examples[skill_id] = CounterExamples(trigger, trigger.terms)
        return self._counter_examples[skill_id].stop(text)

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
                    verdicts[mode] = any(hits_at(term, text, at, mode) for at in places)
                if verdicts[mode]:
                    found[skill_id].add(term)
        return found

    def _in_order(self, skill_id: str, found: set[str]) -> tuple[str, ...]:
        hits = [term for term in self._triggers[skill_id].terms if term in found]
        return tuple(hits[: limits.HITS])
