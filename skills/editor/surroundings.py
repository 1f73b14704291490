"""What a form offers besides its own fields."""

from collections.abc import Iterable
from typing import Any

from skills.models import Tool
from skills.services.classifying.readers import VALUES
from skills.services.settings import SpecialistSettings
from skills.services.text.language import LANGUAGE_NAMES


def replies_plainly(settings: SpecialistSettings) -> bool:
    """Whether guidance reaches customers only by its answer."""
    return settings.answered_by == "engine" and settings.model is None


def surroundings(default_language: object, tools: Iterable[Tool]) -> dict[str, Any]:
    return {
        "defaultLanguage": default_language if isinstance(default_language, str) else "en",
        "knownLanguages": list(LANGUAGE_NAMES),
        "knownValues": {f"classification.{key}": values for key, values in VALUES.items()},
        "tools": [
            {"name": tool.name, "description": tool.description, "arguments": _arguments(tool)}
            for tool in tools
        ],
    }


def _arguments(tool: Tool) -> list[str]:
    named = tool.parameters.get("properties") if isinstance(tool.parameters, dict) else None
    return list(named) if isinstance(named, dict) else []
