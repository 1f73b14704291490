"""Word tables: `languages/<language>/<topic>.toml`. A language is added by adding its folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from skills.services.text.normalising import normalise

_FOLDER = files(__package__) / "languages"


@cache
def known_languages() -> tuple[str, ...]:
    return tuple(sorted(entry.name for entry in _FOLDER.iterdir() if entry.is_dir()))


def word_table(language: str, topic: str) -> dict[str, Any]:
    """Empty for a language that has none. Callers compile it once, on first use."""
    file = _FOLDER / language / f"{topic}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


@cache
def words_in_all_languages(topic: str, key: str) -> list[str]:
    """One list of a table, normalised, joined across every language."""
    tables = (word_table(language, topic) for language in known_languages())
    return [normalise(word) for table in tables for word in table.get(key, [])]
