"""The engine's own sentences to customers. A specialist may override each, by name."""

import re
from collections.abc import Mapping
from typing import Literal, cast

from skills.services.text.tables import table_beside

PhraseName = Literal[
    "invalid_answer", "old_button", "stray_secret",
    "cancelled", "finished", "handing_over", "apology", "yes", "no", "skip", "none",
    "open_list", "greeting", "thanks", "goodbye", "wait", "no_person",
    "offer_person", "offer_resume", "offer_resume_titled", "offer_declined", "clarify",
    "noted", "confirm", "which_question", "what_to_change",
    "too_late", "already_done", "cannot_change", "remembered", "unanswered",
    "half_of_day", "between", "from", "up_to",
    "welcome", "farewell", "not_sure", "near_skills", "source",
    "confirm_tool", "tool_done", "tool_declined", "away", "away_until",
]  # fmt: skip

PHRASES = cast(
    dict[PhraseName, dict[str, str]],
    table_beside(__file__, "phrases.toml"),
)
_BLANK = re.compile(r"\{+(\w+)\}+")


def with_values(words: str, values: Mapping[str, str]) -> str:
    """A value that an override has no place for is added, since customers confirm what they see."""
    if not values:
        return words
    left_out = [value for name, value in values.items() if name not in _BLANK.findall(words)]
    return " ".join([_BLANK.sub(lambda blank: values.get(blank[1], blank[0]), words), *left_out])
