"""People's unpublished work that an import would overwrite or publish. Either needs `force`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from skills.import_export.skill_set import PortableSkill
from skills.models import Skill, Version
from skills.services.definition import Definition
from skills.services.errors import Conflict, Invalid
from skills.services.validation.cleaning import same_json
from skills.services.validation.parsing import parse

Kind = Literal["edits", "instructions", "answer", "draft", "test"]

_MOST_NAMED = 20
_SENTENCES: dict[Kind, str] = {
    "edits": 'The skill "{}" has unpublished edits, which the import overwrites.',
    "instructions": 'The skill "{}" has unpublished instructions, which the import overwrites.',
    "answer": 'The skill "{}" has an unpublished answer, which the import overwrites.',
    "draft": 'The skill "{}" has an unpublished draft, which is published along with the rows.',
    "test": 'A different saved test is named "{}", and the import replaces it.',
}


@dataclass(frozen=True)
class Loss:
    kind: Kind
    name: str  # a skill's slug, or a test's name
    source: str  # in the files

    def __str__(self) -> str:
        return _SENTENCES[self.kind].format(self.name)


class WouldOverwrite(Conflict):
    code = "would_overwrite"

    def __init__(self, losses: Sequence[Loss], also: str = "") -> None:
        lines = ["Nothing was imported.", *map(str, losses[:_MOST_NAMED])]
        if len(losses) > _MOST_NAMED:
            lines.append(f"There are {len(losses) - _MOST_NAMED:,} more like these.")
        lines += filter(None, [also, "Use force to import anyway."])
        super().__init__(" ".join(lines))
        self.lines = lines


@dataclass(frozen=True)
class Overwrite:
    """A skill that is already there, and the draft that an import would give it."""

    skill: Skill
    latest: Version | None
    language: str
    imported: PortableSkill
    draft: dict[str, Any]

    def loss(self, *, redrafts: bool, publish: bool) -> Loss | None:
        kind: Kind
        if not self.imported.only_adds and redrafts and self._has_edits:
            kind = "edits"
        elif self.imported.only_adds and self._loses("instructions"):
            kind = "instructions"
        elif self.imported.only_adds and self._loses("answer"):
            kind = "answer"
        elif publish and not self.is_imported_after:
            kind = "draft"
        else:
            return None
        return Loss(kind, self.skill.slug, self.imported.source)

    @property
    def is_all_in_files(self) -> bool:
        """Whether the new draft holds nothing that the files do not."""
        given = self.imported.definition
        if "title" not in self.draft:  # rows give a title only to a skill that they create
            given = {key: value for key, value in given.items() if key != "title"}
        return not self.imported.only_adds or same_json(self.draft, given)

    @property
    def is_imported_after(self) -> bool:
        """Rows do not make the rest of a draft the import's."""
        if self.is_all_in_files or self._is_held_by(self.skill.published):
            return True
        # If a version holds it, it was rolled back or unpublished, which is someone's decision.
        return self.skill.is_imported and not self._is_held_by(self.latest)

    @property
    def _has_edits(self) -> bool:
        versions = self.skill.published, self.latest
        return not (self.skill.is_imported or any(map(self._is_held_by, versions)))

    def _loses(self, key: str) -> bool:
        versions = filter(None, (self.skill.published, self.latest))
        kept = [self.draft, *(version.definition for version in versions)]
        written, *others = (self._text(each, key) for each in (self.skill.draft, *kept))
        return bool(written) and written not in others and self._has_edits

    def _text(self, definition: object, key: str) -> object:
        """In the default language, which is all that a table can replace."""
        text = definition.get(key) if isinstance(definition, dict) else None
        return text.get(self.language) if isinstance(text, dict) else text

    def _is_held_by(self, version: Version | None) -> bool:
        return bool(version and self.old_definition and version.holds(self.old_definition))

    @cached_property
    def old_definition(self) -> Definition | None:
        try:
            return parse(Definition, self.skill.draft, default_language=self.language)
        except Invalid:
            return None
