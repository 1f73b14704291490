"""What a form offers besides its own fields."""

from collections.abc import Iterable
from typing import Any

from skills.catalog.surroundings import bound
from skills.editor.known_data import everywhere
from skills.models import Tool
from skills.services.shapes.parameters import parameters_of
from skills.services.text.language import LANGUAGE_NAMES

_MOST_VALUES = 30


def surroundings(default_language: object, tools: Iterable[Tool]) -> dict[str, Any]:
    return {
        "defaultLanguage": default_language if isinstance(default_language, str) else "en",
        "knownLanguages": list(LANGUAGE_NAMES),
        "everywhere": everywhere(),
        "tools": [
            {"name": tool.name, "description": tool.description, "arguments": _arguments(tool)}
            for tool in tools
        ],
    }


def _arguments(tool: Tool) -> list[dict[str, Any]]:
    return [
        {
            "name": each.name,
            "isRequired": each.is_required,
            "description": each.description,
            "values": each.shape.values[:_MOST_VALUES] or None,
        }
        for each in parameters_of(bound(tool))
    ]
