"""Paths such as `collected_data.order.items.0.sku`. They index JSON and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

ROOTS = frozenset({"collected_data", "context", "classification", "language", "message", "today"})
# Only these whole paths: any other that starts with `now` or `thread` has no root.
TURN_PATHS = frozenset({"thread", "now.time", "now.weekday", "now.open"})
RESERVED_KEYS = ROOTS | {"collectedData", "now", "thread", "run", "attachments"}


def split(path: str, default_root: str) -> list[str]:
    """The path's parts, starting with its root."""
    path = path.strip()
    first, *rest = path.split(".")
    if first == "collectedData":
        return ["collected_data", *rest]
    has_root = first in ROOTS or path in TURN_PATHS
    return [first, *rest] if has_root else [default_root, first, *rest]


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
        parts = split(path, self.default_root)
        # A host's classifier may have a field of its own by such a name.
        if parts[0] in ("now", "thread"):
            own = dig(self.roots, [self.default_root, *parts])
            if own is not None:
                return own
        return dig(self.roots, parts)
