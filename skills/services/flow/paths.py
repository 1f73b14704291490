"""Paths such as `collected_data.order.items.0.sku`. They index JSON and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

ROOTS = frozenset({"collected_data", "context", "classification", "language", "message", "today"})
RESERVED_KEYS = ROOTS | {"collectedData", "now", "thread", "run", "attachments"}


def split(path: str, default_root: str) -> list[str]:
    """The path's parts, starting with its root."""
    first, *rest = path.strip().split(".")
    if first == "collectedData":
        return ["collected_data", *rest]
    return [first, *rest] if first in ROOTS else [default_root, first, *rest]


def dig(value: Any, parts: list[str]) -> Any:
    """What the parts lead to, or None. A key with dots in it spans several parts."""
    if not parts:
        return value
    first, *rest = parts
    if isinstance(value, list):
        is_item = is_index(first) and int(first) < len(value)
        return dig(value[int(first)], rest) if is_item else None
    if not isinstance(value, Mapping):
        return None
    found = dig(value.get(first), rest)
    if found is not None:
        return found
    spans = (key.split(".") for key in value if key.startswith(f"{first}."))
    fitting = (span for span in spans if span == parts[: len(span)])
    inside = (dig(value[".".join(span)], parts[len(span) :]) for span in fitting)
    return next((each for each in inside if each is not None), None)


def is_index(part: str) -> bool:
    return part.isascii() and part.isdecimal()


@dataclass(frozen=True)
class Scope:
    """The data that paths can name at one moment."""

    roots: Mapping[str, Any]
    default_root: str
    zone: tzinfo

    def lookup(self, path: str) -> Any:
        return dig(self.roots, split(path, self.default_root))
