"""The work of people that an import would overwrite or publish, and so must be forced to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from skills.actions.importing.drafts import ImportedDraft
from skills.models import Skill, Version
from skills.services.definition import Definition
from skills.services.errors import Conflict, Invalid
from skills.services.validation.parsing import parse

Kind = Literal["edits", "instructions", "draft", "test"]

_MOST_NAMED = 20
_SENTENCES: dict[Kind, str] = {
    "edits": 'The skill "{}" has unpublished edits, which the import overwrites.',
    "instructions": 'The skill "{}" has unpublished instructions, which the import overwrites.',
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
class ExistingDraft:
    """A skill's draft, as an import finds it."""

    skill: Skill
    latest: Version | None
    language: str

    def loss_to(self, imported: ImportedDraft, *, redrafts: bool, publish: bool) -> Loss | None:
        kind: Kind
        if not imported.only_adds and redrafts and self._has_edits:
            kind = "edits"
        elif imported.only_adds and self._loses_instructions_to(imported):
            kind = "instructions"
        elif publish and not self.is_imported_after(imported):
            kind = "draft"
        else:
            return None
        return Loss(kind, self.skill.slug, imported.source)

    def is_imported_after(self, imported: ImportedDraft) -> bool:
        """Rows do not make the rest of a draft the import's."""
        if imported.is_all_in_files or self._is_held_by(self.skill.published):
            return True
        # If a version holds it, it was rolled back or unpublished, which is someone's decision.
        return self.skill.is_imported and not self._is_held_by(self.latest)

    @property
    def _has_edits(self) -> bool:
        versions = self.skill.published, self.latest
        return not (self.skill.is_imported or any(map(self._is_held_by, versions)))

    def _loses_instructions_to(self, imported: ImportedDraft) -> bool:
        versions = filter(None, (self.skill.published, self.latest))
        kept = [imported.draft, *(version.definition for version in versions)]
        written = _instructions(self.skill.draft)
        return bool(written) and written not in map(_instructions, kept) and self._has_edits

    def _is_held_by(self, version: Version | None) -> bool:
        return bool(version and self.definition and version.holds(self.definition))

    @cached_property
    def definition(self) -> Definition | None:
        try:
            return parse(Definition, self.skill.draft, default_language=self.language)
        except Invalid:
            return None


def _instructions(definition: object) -> object:
    return definition.get("instructions") if isinstance(definition, dict) else None
