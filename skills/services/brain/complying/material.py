"""The texts that a draft may draw on. Most drafts name nothing, so they are read on demand."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from skills.services.text.normalising import fold_digits, plain

_MARKDOWN_ESCAPE = re.compile(r"\\([_*.$#+()-])")
_LOOKALIKES = re.compile("[‐‑‒−]")

Field = tuple[str, str]  # of JSON: the keys that lead to a value, joined by dots, and the value
_PATH_CHARS = 100


def readable(text: str) -> str:
    """As a customer would see it, with one spelling for digits, spaces and hyphens."""
    text = _MARKDOWN_ESCAPE.sub(r"\1", _unescaped(text))
    return text if text.isascii() else _LOOKALIKES.sub("-", fold_digits(plain(text)))


def _unescaped(text: str) -> str:
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)


class Material:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def documents(self) -> list[list[Field]]:
        """The fields of each text. Prose is one field with no key."""
        return [[(key, readable(value)) for key, value in _fields(text)] for text in self._texts]

    @cached_property
    def text(self) -> str:
        return "\n".join(value for fields in self.documents for _, value in fields)


def _fields(text: str) -> Iterator[Field]:
    try:
        waiting: list[tuple[str, Any]] = [("", json.loads(text, parse_int=str, parse_float=str))]
    except (ValueError, RecursionError):
        waiting = [("", text)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{path}.{key}"[-_PATH_CHARS:], each) for key, each in value.items()]
            waiting += [("", key) for key in value if not key.isidentifier()]
        elif isinstance(value, list):
            waiting += [(path, each) for each in value]
        elif isinstance(value, str):
            yield path, value
