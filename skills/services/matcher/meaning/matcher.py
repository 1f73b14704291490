from collections.abc import Mapping
from copy import copy
from functools import lru_cache

from skills.services.definition import Trigger
from skills.services.matcher import Evidence
from skills.services.matcher.counter_examples import CounterExamples
from skills.services.matcher.meaning.encoder import CachedEncoder, Encoder
from skills.services.matcher.meaning.fit import Fit
from skills.services.matcher.meaning.subjects import Subject
from skills.services.matcher.meaning.values import values_in, without_values
from skills.services.settings import Strictness
from skills.services.text.language import main_script
from skills.services.text.normalising import normalise

_ADJUSTMENTS: dict[Strictness, float] = {"strict": 0.08, "balanced": 0, "lenient": -0.08}
# A skill far behind the best is no match, or its priority alone could win it the message.
_SHARE_OF_THE_BEST = 0.7
_NEAR = 0.2  # from here, a skill that falls short is worth a question
_LIKELY = 0.35
_MOST_TOLD = 8  # enough to leave three near misses once conditions have had their say


class MeaningMatcher:
    """Scores the live skills that have examples. Those that fall short are not `matched`."""

    def __init__(
        self, fit: Fit, encoder: Encoder | None, strictness: Strictness, live: Mapping[str, Trigger]
    ) -> None:
        self._fit = fit
        self._read_with(encoder)
        self._adjustment = _ADJUSTMENTS[strictness]
        self._live = {at: skill for at, skill in enumerate(fit.skills.tolist()) if skill in live}
        self._triggers = live
        self._values = values_in(
            text for each in live.values() for text in (*each.examples, *each.counter_examples)
        )
        # By position in the fit, and made when first needed.
        self._subjects: dict[int, Subject] = {}
        self._counter_examples: dict[int, CounterExamples] = {}

    def with_encoder(self, encoder: Encoder | None) -> "MeaningMatcher":
        """The same, with its messages' vectors from elsewhere."""
        twin = copy(self)
        twin._read_with(encoder)
        return twin

    def as_encoded(self, text: str) -> str:
        """The text that the encoder is given for this message."""
        text = without_values(text, self._values)
        return self._fit.vocabulary.mend(text, self._model.knows) if self._model else text

    def match(self, text: str, intent: str | None) -> Mapping[str, Evidence]:
        words = without_values(text, self._values)
        if (script := main_script(words)) is None:
            return {}
        reader = self.encoder if self.encoder and script in self.encoder.scripts else None
        scores, thresholds, countered = (
            self._fit.by_meaning(words, script, reader.encode(text))
            if reader
            else self._fit.by_spelling(words)
        )
        best_first = (-scores).argsort(kind="stable").tolist()
        least = _SHARE_OF_THE_BEST * scores.item(best_first[0])
        found: dict[str, Evidence] = {}
        for at in best_first:
            score, has_room = scores.item(at), len(found) < _MOST_TOLD
            if score < least and not (has_room or countered):
                break
            threshold = thresholds.item(at) + self._adjustment
            near = min(_NEAR + self._adjustment, threshold)
            is_near = score >= max(least, near) and at in self._live
            fits = is_near and score >= threshold
            is_countered = at in countered or (is_near and self._has_a_counter_example(text, at))
            if is_countered:
                fits = is_near = False
            if is_near and not reader:
                fits = fits and self._is_on_its_subject(words, at, threshold)
                is_near = fits or self._is_on_its_subject(words, at, near)
            if (has_room or fits or is_countered) and (skill := self._live.get(at)):
                found[skill] = Evidence(
                    score=round(score, 4),
                    matched=fits,
                    countered=is_countered,
                    is_weak=fits and not reader and score < threshold + _ADJUSTMENTS["strict"],
                    margin=score - threshold,
                    is_near=is_near,
                    is_likely=is_near and bool(reader) and score >= _LIKELY + self._adjustment,
                )
        return found

    def _read_with(self, model: Encoder | None) -> None:
        self._model = self.encoder = model if model and model.id == self._fit.encoder else None
        if reader := self._model:
            # Moves are looked for in the same message, which is to be encoded once.
            vector_of = lru_cache(maxsize=32)(lambda text: reader.encode(self.as_encoded(text)))
            self.encoder = CachedEncoder(reader, vector_of)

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
