"""Which column of a table of questions and answers is which."""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale

from skills.import_export.columns import column_key
from skills.services.text.language import LANGUAGE_NAMES
from skills.services.text.normalising import normalise
from skills.services.text.tables import table_beside


class Columns(NamedTuple):
    """Each is -1 if the table lacks it."""

    title: int
    text: int
    url: int = -1
    language: int = -1
    enabled: int = -1
    questions: tuple[int, ...] = ()

    @property
    def all(self) -> set[int]:
        return {self.title, self.text, self.url, self.language, self.enabled, *self.questions}


def columns_of(header: dict[int, str]) -> Columns | None:
    """The columns to read, if these cells are a header."""
    keys = {column: _key(name) for column, name in header.items()}
    title, text, url, language, enabled = (
        next((column for name in _names()[kind] for column in keys if keys[column] == name), -1)
        for kind in ("title", "text", "url", "language", "enabled")
    )
    if title < 0 or text < 0:
        return None
    further = (c for c, key in keys.items() if key.rstrip("0123456789 ") in _names()["questions"])
    return Columns(title, text, url, language, enabled, tuple(c for c in further if c != title))


def repeated_name(header: dict[int, str], columns: Columns) -> str | None:
    """That of a column which is read, if another that is not read has it too."""
    read = {_key(name) for column, name in header.items() if column in columns.all}
    others = (name for column, name in header.items() if column not in columns.all)
    return next((name for name in others if _key(name) in read), None)


def is_column_name(cell: str) -> bool:
    return any(_key(cell) in names for names in _names().values())


def language_tag(cell: str) -> str:
    """A language may be given by its name."""
    return _tags().get(normalise(cell), cell)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", normalise(column_key(name[:100])))


@cache
def _names() -> dict[str, list[str]]:
    table = table_beside(__file__, "columns.toml")
    return {kind: list(map(_key, names)) for kind, names in table.items()}


@cache
def _tags() -> dict[str, str]:
    return {
        normalise(Locale(spoken).languages[tag]): tag
        for spoken in ("en", "ar", "zh", "es", "fr")
        for tag in LANGUAGE_NAMES
    }
