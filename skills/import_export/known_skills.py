"""Which skill a row's label means, when there are skills already."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from skills.import_export.labels import slug_of
from skills.import_export.skill_set import PortableSkill
from skills.services.errors import Invalid, Problem


class KnownSkills:
    """A label is a skill's slug, or else its name, or else its slug with other separators."""

    def __init__(self, names: Iterable[tuple[str, object]]) -> None:
        """Each slug, with a name. A draft and its published version may have one each."""
        self._slugs: set[str] = set()
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for slug, name in names:
            self._slugs.add(slug)
            self._by_spelling[_spelling(slug)].add(slug)
            if isinstance(name, str) and name.strip():
                self._by_name[_spelling(slug_of(name))].add(slug)

    def meant_by(self, label: str) -> list[str]:
        if (slug := slug_of(label)) in self._slugs:
            return [slug]
        key = _spelling(slug)
        return sorted(self._by_name.get(key) or self._by_spelling.get(key, set()))

    def slug_for(self, label: str, place: str) -> str:
        """That of a new skill, if the label means none of these."""
        if len(slugs := self.meant_by(label)) > 1:
            message = f'"{label}" could be any of the skills {", ".join(slugs)}.'
            raise Invalid.at(place, f"{message} Label its rows with one of these slugs.")
        return slugs[0] if slugs else slug_of(label)


def aimed_at(
    known: KnownSkills,
    definitions: Mapping[str, Any],
    skills: Iterable[PortableSkill],
    warnings: list[Problem],
) -> list[PortableSkill]:
    """Gives rows the slug of the skill that they name, and only examples if that is a flow."""
    aimed = []
    for skill in skills:
        if skill.only_adds:
            label = skill.definition["name"]
            if slug_of(label) == skill.slug:  # or another file's skill has claimed them
                skill = replace(skill, slug=known.slug_for(label, skill.source))
            if isinstance(target := definitions.get(skill.slug), dict) and target.get("steps"):
                skill = _for_a_flow(skill, warnings)
        aimed.append(skill)
    return aimed


def _for_a_flow(rows: PortableSkill, warnings: list[Problem]) -> PortableSkill:
    definition = dict(rows.definition)
    for key in ("instructions", "answer"):
        if definition.pop(key, None):
            message = f'Left out: the {key} of "{rows.slug}". It is a flow, whose steps say it all.'
            warnings.append(Problem(rows.source, message))
    return replace(rows, definition=definition)


def _spelling(slug: str) -> str:
    return slug.replace("_", "-")
