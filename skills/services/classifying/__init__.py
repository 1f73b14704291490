"""The `local` classifier: a message's sentiment and urgency."""

from skills.services.classifying.by_words import read
from skills.services.classifying.readers import reads_classification
from skills.services.matcher.meaning.encoder import Encoder

__all__ = ["classify_locally", "reads_classification"]


def classify_locally(text: str, encoder: Encoder | None) -> dict[str, str]:
    tone = read(text)
    sentiment = "negative" if tone.score <= -1 else "positive" if tone.score >= 1 else "neutral"
    return {"sentiment": sentiment, "urgency": "high" if tone.is_urgent else "normal"}
