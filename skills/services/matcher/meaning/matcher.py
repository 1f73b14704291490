from collections.abc import Collection, Mapping
from copy import copy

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
        self._live = {at: skill for at, skill in enumerate(fit.skills.tolist()) if skill in live}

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
        scores, thresholds, countered = self._scores(text, script)
        best_first = (-scores).argsort(kind="stable").tolist()
        least = _SHARE_OF_THE_BEST * scores.item(best_first[0])
        found: dict[str, Evidence] = {}
        for at in best_first:
            score, has_room = scores.item(at), len(found) < _MOST_TOLD
            if score < least and not (has_room or countered):
                break
            is_countered = at in countered
            fits = score >= max(least, thresholds.item(at) + self._adjustment) and not is_countered
            if (has_room or fits or is_countered) and (skill := self._live.get(at)):
                rounded = round(score * 1e4) / 1e4
                found[skill] = Evidence(score=rounded, matched=fits, countered=is_countered)
        return found

    def _scores(self, text: str, script: str) -> Scores:
        if self._encoder and script in self._encoder.scripts:
            return self._fit.by_meaning(text, script, self._encoder.encode(self.as_encoded(text)))
        return self._fit.by_spelling(text)
