"""The languages in which a draft can be asked for. Keywords and examples do not name theirs."""

from functools import lru_cache
from typing import Any

from skills.services import limits
from skills.services.settings import SpecialistSettings
from skills.services.text.detecting import detect_language
from skills.services.text.language import base_language

_PHRASE_CHARS = 200


def trigger_languages(draft: dict[str, Any], settings: SpecialistSettings) -> list[str] | None:
    """None if it has no words to translate. A phrase in doubt is in the default language."""
    trigger = draft.get("trigger")
    if not isinstance(trigger, dict):
        return None
    lists = (trigger.get(key) for key in ("keywords", "topics", "examples"))
    phrases = [
        phrase[:_PHRASE_CHARS]
        for each in lists
        if isinstance(each, list)
        for phrase in each[: limits.EXAMPLES_PER_SKILL]
        if isinstance(phrase, str)
    ]
    expected = tuple(map(base_language, (settings.default_language, *settings.languages)))
    return sorted({_language(phrase, expected) for phrase in phrases}) or None


@lru_cache(maxsize=4096)  # every save asks again about the same phrases
def _language(phrase: str, expected: tuple[str, ...]) -> str:
    return detect_language(phrase, expected, is_first=True) or expected[0]
