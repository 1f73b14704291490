from typing import Any
from uuid import UUID

from django.db import models

from skills.models.fields import JSONTextField
from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel
from skills.services import limits
from skills.services.definition import FORMAT, Definition
from skills.services.errors import Invalid, NotFound
from skills.services.validation.cleaning import same_json
from skills.services.validation.parsing import parse

LIVE = models.Q(published__isnull=False, enabled=True, archived_at__isnull=True)
_PRIORITY_OFFSET = 10**9  # makes every allowed priority positive, so that it sorts as text


class Skill(TenantModel):
    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="skills")
    slug = models.CharField(max_length=limits.SLUG_CHARS)
    enabled = models.BooleanField(default=True)
    draft = JSONTextField()  # as the author saved it, errors and all
    revision = models.PositiveIntegerField(default=1)
    # All that is unpublished in the draft came from imports, so another may replace it.
    is_imported = models.BooleanField(default=False)
    published = models.ForeignKey(
        "Version", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    published_at = models.DateTimeField(null=True, blank=True)  # when the pointer last moved
    archived_at = models.DateTimeField(null=True, blank=True)
    # Priority, then slug, as one unique value that a cursor can page on.
    sort_key = models.CharField(max_length=160, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["specialist", "slug"],
                condition=models.Q(archived_at__isnull=True),
                name="one_skill_per_slug",
            )
        ]
        indexes = [models.Index(fields=["specialist", "sort_key"])]

    def __str__(self) -> str:
        return self.slug

    def save(self, **options: Any) -> None:
        self.set_sort_key()
        super().save(**options)

    def set_sort_key(self) -> None:
        # In hexadecimal, so that every database's collation gives the same order.
        self.sort_key = f"{self.priority + _PRIORITY_OFFSET:010d}{self.slug.encode().hex()}"

    @property
    def name(self) -> str:
        name = self.draft.get("name")
        return name if isinstance(name, str) and name.strip() else self.slug

    @property
    def has_title(self) -> bool:
        return self._has_text("title")

    @property
    def has_answer(self) -> bool:
        return self._has_text("answer")

    def _has_text(self, field: str) -> bool:
        written = self.draft.get(field)
        texts = written.values() if isinstance(written, dict) else [written]
        return any(isinstance(text, str) and text.strip() for text in texts)

    @property
    def kind(self) -> str:
        return "flow" if self.draft.get("steps") else "guidance"

    @property
    def priority(self) -> int:
        priority = self.draft.get("priority")
        return priority if type(priority) is int and abs(priority) <= _PRIORITY_OFFSET else 0

    @property
    def has_effect(self) -> bool:
        """On matching: a disabled skill's examples stay in its specialist's fit."""
        if self.archived_at or not self.published:
            return False
        return self.enabled or self.published.example_count > 0

    @property
    def is_live(self) -> bool:
        return self.published_id is not None and self.enabled and self.archived_at is None


class Version(TenantModel):
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField(default=FORMAT)
    definition = JSONTextField()
    # Its keywords and topics, so that a specialist's limit is checked without reading versions.
    term_count = models.PositiveIntegerField(default=0)
    example_count = models.PositiveIntegerField(default=0)  # counter-examples too
    note = models.TextField(blank=True)
    author = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["skill", "number"], name="one_version_per_number")
        ]

    def __str__(self) -> str:
        return f"version {self.number}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version never changes.")
        super().save(**options)

    @property
    def source_ref(self) -> str:
        return f"{self.skill_id}:{self.number}"

    def read(self) -> Definition:
        """The definition, or `Invalid` if what is stored no longer parses."""
        if self.format > FORMAT:
            raise Invalid.at("", f"Format {self.format} is from a later release.")
        definition = parse(Definition, self.definition)
        if not definition.steps and not definition.instructions:
            raise Invalid.at("", "It has neither instructions nor steps.")
        return definition

    def read_or_none(self) -> Definition | None:
        try:
            return self.read()
        except Invalid:
            return None

    def holds(self, definition: Definition) -> bool:
        """Whether publishing `definition` would give customers just what this version does."""
        own = self.read_or_none()
        return own is not None and same_json(own.expanded(), definition.expanded())


def by_source_ref(source_ref: str) -> models.Q:
    skill_id, _, number = source_ref.partition(":")
    try:
        return models.Q(skill_id=UUID(skill_id), number=int(number))
    except ValueError:
        raise NotFound("A source ref is <skill id>:<version number>.") from None
