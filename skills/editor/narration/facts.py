"""Data of any shape, in words."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_MOST_FACTS = 200


@dataclass(frozen=True)
class Facts:
    """Data of any shape, as labelled rows."""

    title: str
    rows: list[tuple[str, str]]
    left_out: int

    @classmethod
    def of(cls, title: str, value: Any) -> "Facts":
        rows = list(_flattened(value, "")) if value not in (None, {}) else []
        return cls(title, rows[:_MOST_FACTS], max(0, len(rows) - _MOST_FACTS))


def in_words(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | "" | []:
            return "(empty)"
        case dict():
            return ", ".join(f"{key}: {in_words(item)}" for key, item in value.items()) or "(empty)"
        case list():
            return ", ".join(map(in_words, value))
    return value if isinstance(value, str) else json.dumps(value)


def _flattened(value: Any, label: str) -> Iterator[tuple[str, str]]:
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(item, f"{label} / {key}" if label else str(key))
    else:
        yield label, in_words(value)
