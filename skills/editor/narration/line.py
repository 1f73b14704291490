"""One sentence of a narration."""

from dataclasses import dataclass
from typing import Any, Protocol

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from skills.editor.narration.facts import Facts, in_words
from skills.services.flow.formats import Style, format_value

_VALUE_CHARS = 200


@dataclass(frozen=True)
class Quote:
    """A long text, such as a prompt, that is shown whole."""

    title: str
    text: str


@dataclass(frozen=True)
class Line:
    icon: str
    sentence: SafeString  # with users' text escaped, and set apart for its direction
    tone: str = ""  # "good", "warn" or "bad"
    folded: tuple[Facts, ...] = ()
    quotes: tuple[Quote, ...] = ()  # folded too


class Named(Protocol):
    """Quotes skills by their names, given their slugs."""

    def __call__(self, *slugs: str) -> SafeString: ...


def told(icon: str, words: str, *values: object, tone: str = "") -> Line:
    return Line(icon, format_html(words, *values) if values else SafeString(words), tone)


def quoted(*texts: str) -> SafeString:
    return format_html_join(", ", "“<bdi>{}</bdi>”", ((text,) for text in texts))


def quoted_value(value: Any) -> SafeString:
    """An object, such as a chosen item, goes by its name."""
    items = value if isinstance(value, list) else [value]
    text = in_words([_name_of(item) if isinstance(item, dict) else item for item in items])
    return quoted(text if len(text) <= _VALUE_CHARS else f"{text[:_VALUE_CHARS]}…")


def percent(score: float) -> str:
    return f"{min(max(score, 0), 1):.0%}"


def _name_of(item: dict[str, Any]) -> str:
    return format_value(item, None, Style("en")) or in_words(item)
