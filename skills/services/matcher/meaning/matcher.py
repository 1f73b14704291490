from collections.abc import Collection, Mapping
from copy import copy

import numpy as np

from skills.services.language import main_script
from skills.services.matcher import Evidence
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.fit import Fit, Scores
from skills.services.settings import Strictness

_ADJUSTMENTS: dict[Strictness, float] = {"strict": 0.08, "balanced": 0, "lenient": -0.08}
# A skill far behind the best is no match, or its priority alone could win it the message.
_SHARE_OF_THE_BEST = 0.7
_MOST_TOLD = 8  # enough to leave three near misses once conditions have had their say


class MeaningMatcher:
    """Scores the live skills that have examples. Those that fall short are not `matched`."""

    def __init__(
        self, fit: Fit, encoder: Encoder | None, strictness: Strictness, live: Collection[str]
    ) -> None:
        self._fit = fit
        self._encoder = encoder if encoder and encoder.id == fit.encoder else None
        self._adjustment = _ADJUSTMENTS[strictness]
        self._skills: list[str] = fit.skills.tolist()
        self._live = np.flatnonzero([skill in live for skill in self._skills])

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
        scores = self._scores(text, script)
        least = _SHARE_OF_THE_BEST * scores.score.item(scores.score.argmax())
        fits = scores.score >= np.maximum(scores.threshold + self._adjustment, least)
        fits[scores.is_countered] = False
        best_first = self._live[(-scores.score[self._live]).argsort(kind="stable")]
        worth_telling = (fits | scores.is_countered)[best_first]
        worth_telling[:_MOST_TOLD] = True
        return {
            self._skills[at]: Evidence(
                score=round(scores.score.item(at), 4),
                matched=fits.item(at),
                countered=scores.is_countered.item(at),
            )
            for at in best_first[worth_telling].tolist()
        }

    def _scores(self, text: str, script: str) -> Scores:
        if self._encoder and script in self._encoder.scripts:
            return self._fit.by_meaning(text, script, self._encoder.encode(self.as_encoded(text)))
        return self._fit.by_spelling(text)
