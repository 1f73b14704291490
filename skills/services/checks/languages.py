"""Warns of a language that a specialist is set to, and that the engine has no words in."""

from skills.services.answers.words import known_languages
from skills.services.errors import Problem
from skills.services.settings import SpecialistSettings
from skills.services.text.language import LANGUAGE_NAMES, base_language


def language_warnings(settings: SpecialistSettings) -> list[Problem]:
    """One for each such language, at the setting that names it."""
    paths = dict.fromkeys(map(base_language, settings.languages), "languages")
    paths[base_language(settings.default_language)] = "default_language"
    return [
        Problem(path, _advice(LANGUAGE_NAMES.get(tag, f'"{tag}"')), "language_not_known")
        for tag, path in paths.items()
        if tag not in known_languages()
    ]


def _advice(name: str) -> str:
    return (
        f"Flows understand little {name}. They take buttons, options and digits, but not dates or "
        f"numbers in {name} words, and say their own sentences, such as an apology, in another "
        "language until you translate those under the specialist's phrases."
    )
