"""The `local` classifier: a message's sentiment and urgency.

A rule may hand over whoever is negative or urgent, so a calm report of a problem is neither.
"""

from skills.services.classifying import by_meaning, by_words
from skills.services.classifying.readers import VALUES, reads_classification
from skills.services.matcher.meaning.encoder import Encoder

__all__ = ["VALUES", "classify_locally", "reads_classification"]

_BEYOND_DOUBT = 2


def classify_locally(text: str, encoder: Encoder | None) -> dict[str, str]:
    tone = by_words.read(text)
    score = tone.score
    # To a model, a calm report on the customer's own case sounds much like a complaint.
    if encoder and tone.purpose == "remark" and abs(score) < _BEYOND_DOUBT:
        score += by_meaning.leaning(text, encoder)
    sentiment = "negative" if score <= -1 else "positive" if score >= 1 else "neutral"
    return {"sentiment": sentiment, "urgency": "high" if tone.is_urgent else "normal"}
