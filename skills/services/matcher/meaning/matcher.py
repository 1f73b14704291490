from collections.abc import Mapping
from copy import copy

from skills.services.definition import Trigger
from skills.services.matcher import Evidence
from skills.services.matcher.counter_examples import CounterExamples
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.fit import Fit
from skills.services.matcher.meaning.subjects import Subject
from skills.services.settings import Strictness
from skills.services.text.language import main_script
from skills.services.text.normalising import normalise

_ADJUSTMENTS: dict[Strictness, float] = {"strict": 0.08, "balanced": 0, "lenient": -0.08}
# A skill far behind the best is no match, or its priority alone could win it the message.
_SHARE_OF_THE_BEST = 0.7
_MOST_TOLD = 8  # enough to leave three near misses once conditions have had their say


class MeaningMatcher:
    """Scores the live skills that have examples. Those that fall short are not `matched`."""

    def __init__(
        self, fit: Fit, encoder: Encoder | None, strictness: Strictness, live: Mapping[str, Trigger]
    ) -> None:
        self._fit = fit
        self._encoder = encoder if encoder and encoder.id == fit.encoder else None
        self._adjustment = _ADJUSTMENTS[strictness]
        self._live = {at: skill for at, skill in enumerate(fit.skills.tolist()) if skill in live}
        self._triggers = live
        # By position in the fit, and made when first needed.
        self._subjects: dict[int, Subject] = {}
        self._counter_examples: dict[int, CounterExamples] = {}

    def with_encoder(self, encoder: Encoder | None) -> "MeaningMatcher":
        """The same, with its messages' vectors from elsewhere."""
        twin = copy(self)
        twin._encoder = encoder if encoder and encoder.id == self._fit.encoder else None
        return twin

    def as_encoded(self, text: str) -> str:
        """The text that the encoder is given for this message."""
        return self._fit.vocabulary.mend(text, self._encoder.knows) if self._encoder else text

    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        if (script := main_script(text)) is None:
            return {}
        reader = self._encoder if self._encoder and script in self._encoder.scripts else None
        scores, thresholds, countered = (
            self._fit.by_meaning(text, script, reader.encode(self.as_encoded(text)))
            if reader
            else self._fit.by_spelling(text)
        )
        best_first = (-scores).argsort(kind="stable").tolist()
        least = _SHARE_OF_THE_BEST * scores.item(best_first[0])
        found: dict[str, Evidence] = {}
        for at in best_first:
            score, has_room = scores.item(at), len(found) < _MOST_TOLD
            if score < least and not (has_room or countered):
                break
            threshold = thresholds.item(at) + self._adjustment
            fits = score >= max(least, threshold) and at in self._live
            is_countered = at in countered or (fits and self._has_a_counter_example(text, at))
            fits = fits and not is_countered
            if fits and not reader:
                fits = self._is_on_its_subject(text, at, threshold)
            if (has_room or fits or is_countered) and (skill := self._live.get(at)):
                found[skill] = Evidence(
                    score=round(score, 4),
                    matched=fits,
                    countered=is_countered,
                    is_weak=fits and not reader and score < threshold + _ADJUSTMENTS["strict"],
                )
        return found

    def _has_a_counter_example(self, text: str, at: int) -> bool:
        """Other words around one dilute its likeness, so it is looked for word for word too."""
        trigger = self._triggers[self._live[at]]
        if trigger.counter_examples and at not in self._counter_examples:
            self._counter_examples[at] = CounterExamples(trigger, self._subject(at).words)
        return at in self._counter_examples and self._counter_examples[at].stop(normalise(text))

    def _is_on_its_subject(self, text: str, at: int, threshold: float) -> bool:
        return self._subject(at).is_in(
            text, threshold, lambda part: self._fit.by_spelling(part).score.item(at)
        )

    def _subject(self, at: int) -> Subject:
        if at not in self._subjects:
            self._subjects[at] = Subject(self._triggers[self._live[at]])
        return self._subjects[at]
