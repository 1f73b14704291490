"""Keeping the language of a file's plain-string texts, in a specialist that has another default."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.services.definition.draft_language import with_explicit_language
from skills.services.errors import Problem
from skills.services.text.language import base_language, language_name, language_of

_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")
_UNNAMED = "\0"  # a language that no file can hold, since reading drops NUL


def for_language(skill_set: SkillSet, default_language: str) -> SkillSet:
    """The skills as a specialist with this default language must store them."""
    skills = [_spelt_out(skill, default_language) for skill in skill_set.skills]
    doubts = [
        Problem(
            skill.source,
            f'The plain texts of "{skill.slug}" are taken as {language_name(default_language)}, '
            "the specialist's default language, but seem to be in another. Name their language "
            "in the file.",
        )
        for skill in skills
        # A table has no way to name a language, and its only text is a title made of its label.
        if skill.language is None
        and not skill.only_adds
        and _looks_foreign(skill, default_language)
    ]
    return replace(skill_set, skills=skills, warnings=skill_set.warnings + doubts)


def _spelt_out(skill: PortableSkill, default_language: str) -> PortableSkill:
    if skill.language is None or skill.language == default_language:
        return skill
    return replace(skill, definition=with_explicit_language(skill.definition, skill.language))


def _looks_foreign(skill: PortableSkill, default_language: str) -> bool:
    words = " ".join(_unnamed_texts(with_explicit_language(skill.definition, _UNNAMED)))
    found = language_of(_PLACEHOLDER.sub(" ", words), None, default_language, [], is_in_flow=False)
    return base_language(found) != base_language(default_language)


def _unnamed_texts(value: object) -> Iterator[str]:
    if isinstance(value, dict) and _UNNAMED in value:
        yield value[_UNNAMED]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _unnamed_texts(item)
