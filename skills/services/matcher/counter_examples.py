"""Whether a counter-example stops a message that a skill would otherwise take."""

from bisect import bisect
from collections.abc import Collection, Iterator

import regex

from skills.services.definition import Trigger
from skills.services.matcher.contractions import in_full
from skills.services.matcher.terms import starts_of
from skills.services.text.normalising import bare, occurrences
from skills.services.text.refusals import declined_in

_WORD = regex.compile(
    r"\p{Han}|[[\w'`ʼ]--\p{Han}]+|(?P<pause>[,.;!?،؛؟。][,.;!?،؛؟。 ]*+(?=\w))", regex.V1
)
_NEW_CLAUSE = regex.compile(
    r"[,.;:!?] |[,;!?،؛؟。]|(?<=\p{Han}) |但是?|可是|不过|我"
    r"|\b(?:but|just|so|i|pero|sino|mais|je|و?لكن|بل|بس)\b"
)


class CounterExamples:
    """One skill's. A message is compared with them word for word, however it is contracted."""

    def __init__(self, trigger: Trigger, terms: Collection[str]) -> None:
        """`terms` say what the skill is about: its keywords, or the words of its examples."""
        self._terms, self._mode = terms, trigger.keyword_match
        self._whole: set[str] = set()
        self._phrases: set[str] = set()  # those that say more about a term
        self._declined: set[str] = set()  # the terms that one ends by declining
        for text in map(bare, trigger.counter_examples):
            words, declined = _Words(text), declined_in(text)
            # A message may leave a pause out, but not add one: "No, quiero" is not "No quiero".
            spellings = words.joined, words.joined.replace(" , ", " ")
            self._whole.update(spellings)
            for term, start in self._hits(text):
                if len(words) > len(_Words(term)):
                    self._phrases.update(spellings)
                if start in declined and " " not in text[start + len(term) :]:
                    self._declined.add(term)
        # What the skill's own examples say is no reason to stop it.
        for text in map(bare, trigger.examples):
            joined = _Words(text).joined
            self._phrases = {phrase for phrase in self._phrases if phrase not in joined}
            if self._declined and (declined := declined_in(text)):
                self._declined -= {term for term, start in self._hits(text) if start in declined}

    def stop(self, text: str) -> bool:
        """`text` is normalised. A term in another clause keeps the message for the skill."""
        words = _Words(text)
        if len(words) and words.joined in self._whole:
            return True
        hits = list(self._hits(text))
        stopped = [start for phrase in self._phrases for start in words.starts_within(phrase)]
        if declined := [start for term, start in hits if term in self._declined]:
            stopped += declined_in(text).intersection(declined)
        breaks = [found.start() for found in _NEW_CLAUSE.finditer(text)] if stopped else []
        clauses = {bisect(breaks, start) for start in stopped}
        return bool(hits) and all(bisect(breaks, start) in clauses for _, start in hits)

    def _hits(self, text: str) -> Iterator[tuple[str, int]]:
        return ((term, at) for term in self._terms for at in starts_of(term, text, self._mode))


class _Words:
    """A text's words in full, with a comma for each pause between them."""

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []  # in the text
        self._numbers: dict[int, int] = {}  # by the place in `joined` of the space before each
        self.joined = " "
        for found in _WORD.finditer(text):
            for word in [","] if found["pause"] else in_full(found[0]).split():
                self._numbers[len(self.joined) - 1] = len(self._starts)
                self._starts.append(found.start())
                self.joined += f"{word} "

    def __len__(self) -> int:
        return len(self._starts)

    def starts_within(self, phrase: str) -> Iterator[int]:
        """Where each word starts, wherever the text has the `joined` words of another."""
        for first in map(self._numbers.__getitem__, occurrences(phrase, self.joined)):
            yield from self._starts[first : first + phrase.count(" ") - 1]
