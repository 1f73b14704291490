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
    for part in parts:
        if isinstance(value, Mapping):
            value = value.get(part)
        elif isinstance(value, list) and is_index(part) and int(part) < len(value):
            value = value[int(part)]
        else:
            return None
    return value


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
