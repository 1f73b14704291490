"""Matching by topics, keywords and the host's intent."""

from collections import defaultdict
from collections.abc import Mapping

from ahocorasick_rs import AhoCorasick

from skills.services import limits
from skills.services.definition import KeywordMatch, Trigger
from skills.services.matcher import Evidence
from skills.services.matcher.counter_examples import CounterExamples
from skills.services.matcher.terms import squeezed, starts_of
from skills.services.text.normalising import normalise
from skills.services.text.spellings import Typed

_PIECE = 200  # characters


class KeywordMatcher:
    """Finds every skill's terms in one pass over the message, however many skills there are."""

    def __init__(self, triggers: Mapping[str, Trigger]) -> None:
        self._triggers = triggers
        # By a term's letters: the skills that have it, and how each of them writes it.
        self._by_letters: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._by_intent: dict[str, list[str]] = defaultdict(list)
        for skill_id, trigger in triggers.items():
            for written in dict.fromkeys(trigger.topics + trigger.keywords):
                if term := normalise(written):
                    self._by_letters[squeezed(term)].append((skill_id, term, written))
            for intent in trigger.intents:
                self._by_intent[intent.strip().casefold()].append(skill_id)
        self._automaton = AhoCorasick(list(filter(None, self._by_letters)))
        self._longest = max(map(len, self._by_letters), default=0)
        self._counter_examples: dict[str, CounterExamples] = {}  # made when first needed

    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        typed, text = Typed(text), normalise(text)
        found = self._terms_by_skill(text, typed)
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

    def _terms_by_skill(self, text: str, typed: Typed) -> defaultdict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        hits: dict[tuple[str, KeywordMatch], bool] = {}
        occurring = self._letters_in(squeezed(text))
        for letters in dict.fromkeys(["", *occurring]):  # a term such as "-" has none
            for skill_id, term, written in self._by_letters.get(letters, ()):
                mode = self._triggers[skill_id].keyword_match
                if (term, mode) not in hits:
                    hits[term, mode] = next(starts_of(term, text, mode), None) is not None
                if hits[term, mode] and not typed.contradicts(written):
                    found[skill_id].add(term)
        return found

    def _letters_in(self, text: str) -> list[str]:
        """A piece at a time, because terms such as 1, 11 and 111 all occur at every place."""
        found: list[str] = []
        for start in range(0, len(text), _PIECE):
            piece = text[start : start + _PIECE + self._longest]
            found += self._automaton.find_matches_as_strings(piece, overlapping=True)
            if len(found) > _PIECE * 10 + 20 * len(self._by_letters):  # trying each is now cheaper
                return [letters for letters in self._by_letters if letters in text]
        return found

    def _in_order(self, skill_id: str, found: set[str]) -> tuple[str, ...]:
        hits = [term for term in self._triggers[skill_id].terms if term in found]
        return tuple(hits[: limits.HITS])
