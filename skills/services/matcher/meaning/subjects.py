"""Whether a likeness of spelling is in what a message is about, or only in how it is framed.

A few examples cannot show that "I want" says less than "refund", so "I want a job" scores well.
"""

from collections import defaultdict
from collections.abc import Callable

import regex

from skills.services.definition import Trigger
from skills.services.matcher.meaning.spelling import features_of_word, spelt, words_in
from skills.services.text.language import main_script
from skills.services.text.normalising import normalise
from skills.services.text.tables import table_beside

_SAME_WORD = 0.7  # the share of its features that a skill must have, which allows for affixes
_WITHOUT_THE_FRAME = 0.5  # the share of the threshold that the subject must score alone
_LONGEST_FRAME = 2  # words, in a language that has no list


def _framing_words() -> regex.Pattern[str]:
    lists = table_beside(__file__, "framing_words.toml")
    unspaced = lists.pop("zh").split()
    spaced = normalise(" ".join(lists.values())).split()
    pattern = r"\b\L<spaced>\b|\L<unspaced>|\p{Hiragana}"
    return regex.compile(pattern, spaced=spaced, unspaced=unspaced)


FRAMING = _framing_words()


class Subject:
    """What one skill's examples and keywords are about."""

    def __init__(self, trigger: Trigger) -> None:
        texts = [spelt(text) for text in (*trigger.examples, *trigger.terms)]
        # An example such as "who are you" is about nothing but its framing words.
        plain = (text for text in texts if not words_in(FRAMING.sub(" ", text)))
        self._own_framing = {word for text in plain for word in FRAMING.findall(text)}
        self.words = {word for text in texts for word in words_in(self._without_frame(text))}
        self._features = set().union(*map(features_of_word, self.words))
        has_framing = defaultdict(list)
        for example in trigger.examples:
            has_framing[main_script(example)].append(bool(FRAMING.search(spelt(example))))
        self._unlisted = {
            script for script, each in has_framing.items() if sum(each) < len(each) / 3
        }

    def is_in(self, text: str, threshold: float, score_of: Callable[[str], float]) -> bool:
        """`score_of` gives the skill's score for a text."""
        subject = self._without_frame(spelt(text))
        words = set(words_in(subject))
        shared = sum(map(self._has, words))
        if not shared or score_of(subject) < _WITHOUT_THE_FRAME * threshold:
            return False
        may_be_a_frame = shared <= _LONGEST_FRAME and main_script(text) in self._unlisted
        return not may_be_a_frame or shared == len(words) or score_of(text) >= (1 + threshold) / 2

    def _without_frame(self, text: str) -> str:
        return FRAMING.sub(lambda word: word[0] if word[0] in self._own_framing else " ", text)

    def _has(self, word: str) -> bool:
        features = set(features_of_word(word))
        return len(features & self._features) >= _SAME_WORD * len(features)
