"""What the skill and version routes take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, Field

from skills.catalog.status import Status
from skills.models import Skill, Version
from skills.services import limits
from skills.services.definition import Definition, Slug
from skills.services.errors import Problem
from skills.services.validation.parsing import Strict

# Described as a definition, but left for the action to check: that needs the specialist's
# settings, and its errors' paths start inside the definition.
Draft = Annotated[
    dict[str, Any], BeforeValidator(lambda value: value, json_schema_input_type=Definition)
]
Revision = Annotated[
    int | None, Field(description="The revision that the caller saw. If it is stale: 409.")
]
Note = Annotated[str, Field(max_length=limits.NOTE_CHARS)]
Force = Annotated[bool, Field(description="Publish even if that breaks saved tests.")]


class NewSkill(Strict):
    slug: Slug
    definition: Draft
    publish: bool = False
    force: Force = False


class NewDraft(Strict):
    definition: Draft
    publish: bool = False
    force: Force = False
    revision: Revision = None


class Publication(Strict):
    note: Note = ""
    revision: Revision = None
    force: Force = False
    version: Annotated[int | None, Field(description="Roll back to this version.")] = None


class Toggle(Strict):
    enabled: bool


class SkillBody(BaseModel):
    """A skill. `definition` is the draft as it was saved; `errors` and `warnings` are its own."""

    id: UUID
    slug: str
    kind: Literal["guidance", "flow"]
    enabled: bool
    revision: int
    definition: dict[str, Any]
    published_version: int | None
    has_unpublished_changes: bool
    errors: list[Problem]
    warnings: list[Problem]

    @classmethod
    def of(cls, skill: Skill, status: Status) -> Self:
        return cls(
            id=skill.id,
            slug=skill.slug,
            kind=skill.kind,
            enabled=skill.enabled,
            revision=skill.revision,
            definition=skill.draft,
            published_version=skill.published.number if skill.published else None,
            has_unpublished_changes=status.has_unpublished_changes,
            errors=status.errors,
            warnings=status.warnings,
        )


class VersionBody(BaseModel):
    """A version. `definition` has every default written out; it is null if it is damaged."""

    skill: str
    skill_id: UUID
    version: int
    definition: Draft | None
    note: str
    author: str
    created_at: datetime

    @classmethod
    def of(cls, version: Version) -> Self:
        return cls(
            skill=version.skill.slug,
            skill_id=version.skill_id,
            version=version.number,
            definition=version.definition if isinstance(version.definition, dict) else None,
            note=version.note,
            author=version.author,
            created_at=version.created_at,
        )
