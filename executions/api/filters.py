from datetime import UTC, datetime
from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django import forms
from django.db.models import OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace
from django_filters import CharFilter, ChoiceFilter, IsoDateTimeFilter, UUIDFilter
from django_filters.constants import EMPTY_VALUES
from django_filters.fields import IsoDateTimeField

from executions.models import Conversation, Execution, Thread, Turn
from executions.models.lookups import any_of
from skills.api.listing import Filters, FlagFilter
from skills.models import Skill, Specialist
from skills.models.tenancy import TenantModel


class _UtcField(IsoDateTimeField):  # type: ignore[misc]
    """PostgreSQL refuses offsets of 16 hours or more, so the database is given none."""

    def to_python(self, value: str | None) -> datetime | None:
        moment: datetime | None = super().to_python(value)
        try:
            return moment.astimezone(UTC) if moment else None
        except OverflowError:
            raise forms.ValidationError("This is outside the years 1 to 9999.") from None


class _TimeFilter(IsoDateTimeFilter):  # type: ignore[misc]
    field_class = _UtcField


def _started(lookup: str, help_text: str) -> _TimeFilter:
    invalid = "This must be an ISO 8601 time, such as 2025-01-31T09:00:00Z. Write + as %2B."
    return _TimeFilter(
        "started_at", lookup, help_text=help_text, error_messages={"invalid": invalid}
    )


class HistoryFilters(Filters):
    """One filter picks the index that a list is read from. The others are tried on its rows."""

    # The filters that have an index, the narrowest first. Each keeps to the organization by itself,
    # since SQLite would otherwise read the organization's index.
    indexed: ClassVar[tuple[str, ...]]
    periods: ClassVar[tuple[str, ...]] = ()  # those of the time, which every index has

    specialist = CharFilter(method="filter_specialist", help_text="A specialist's slug.")

    def scanned(self) -> QuerySet[Any] | None:
        """The rows that the other filters are tried on. None if there are no others."""
        return self._scope(self.queryset) if self._others() else None

    def filter_queryset(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if not (others := self._others()):
            return self._scope(rows)
        # In a subquery, so that no other index tempts the planner.
        itself = rows.model.across_organizations.filter(pk=OuterRef("pk"))
        return self._scope(rows).filter(any_of(self._apply(others, itself)))

    def filter_own(self, rows: QuerySet[Any], name: str, value: object) -> QuerySet[Any]:
        return rows.filter(Q((name, value)), organization=self.organization_id)

    def filter_specialist(self, rows: QuerySet[Any], name: str, slug: str) -> QuerySet[Any]:
        return rows.filter(specialist__in=self._ids(Specialist, slug=slug))

    @cached_property
    def asked(self) -> dict[str, Any]:
        given = self.form.cleaned_data.items()
        return {name: value for name, value in given if value not in EMPTY_VALUES}

    def _scope(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if not self._leading():
            rows = rows.filter(organization=self.organization_id)
        return self._apply([*self._leading(), *self.asked.keys() & self.periods], rows)

    def _leading(self) -> list[str]:
        return [name for name in self.indexed if name in self.asked][:1]

    def _others(self) -> list[str]:
        return [name for name in self.asked if name not in (*self._leading(), *self.periods)]

    def _apply(self, names: list[str], rows: QuerySet[Any]) -> QuerySet[Any]:
        for name in names:
            rows = self.filters[name].filter(rows, self.asked[name])
        return rows

    def _ids(self, model: type[TenantModel], **matching: object) -> list[UUID]:
        rows = model.objects.of(self.organization_id).filter(**matching)
        return list(rows.values_list("pk", flat=True))


class _ThreadFilters(HistoryFilters):
    thread = CharFilter(
        method="filter_thread", strip=False, help_text="The host's name for a thread."
    )

    def filter_thread(self, rows: QuerySet[Any], name: str, thread: str) -> QuerySet[Any]:
        named = Thread.across_organizations.filter(
            specialist__in=self._ids(Specialist), name=thread
        )
        return rows.filter(thread__in=list(named.values_list("pk", flat=True)))


class ExecutionFilters(_ThreadFilters):
    indexed = ("thread", "status", "skill_id", "skill", "specialist")
    periods = ("started_after", "started_before")

    skill = CharFilter(
        method="filter_skill", help_text="A slug. Archived skills that had it count too."
    )
    skill_id = UUIDFilter(method="filter_skill_id")
    status = ChoiceFilter(method="filter_own", choices=Execution.Status.choices)
    started_after = _started("gte", "At or after this time.")
    started_before = _started("lt", "Before this time.")

    def filter_skill(self, runs: QuerySet[Execution], name: str, slug: str) -> QuerySet[Execution]:
        return runs.filter(skill__in=self._ids(Skill, slug=slug))

    def filter_skill_id(
        self, runs: QuerySet[Execution], name: str, id_: UUID
    ) -> QuerySet[Execution]:
        return runs.filter(skill__in=self._ids(Skill, pk=id_))


class TurnFilters(_ThreadFilters):
    indexed = ("thread", "specialist")

    action = ChoiceFilter(choices=Turn.Action.choices)
    abstain = FlagFilter()
    skill = CharFilter(
        method="filter_skill", help_text="The slug of a skill that took part in the turn."
    )

    def filter_skill(self, turns: QuerySet[Turn], name: str, slug: str) -> QuerySet[Turn]:
        skills = Skill.objects.of(self.organization_id)
        # Fetched first, so that each turn is held against these few and not against every skill.
        ids = self._ids(Skill, slug=slug)
        # Without hyphens, because SQLite stores a UUID so.
        rendered = (
            skills.filter(pk__in=ids)
            .alias(refs=Replace(OuterRef("source_refs"), Value("-"), output_field=TextField()))
            .filter(refs__contains=Replace(Cast("pk", TextField()), Value("-")))
        )
        ran = Turn.other_executions.through.objects.filter(
            turn=OuterRef("pk"), execution__skill__in=ids
        )
        return turns.filter(Q(skill__in=ids) | any_of(rendered) | any_of(ran))


class ConversationFilters(HistoryFilters):
    indexed = ("state",)

    state = ChoiceFilter(method="filter_own", choices=Conversation.State.choices)
    agent = CharFilter(help_text="The name of the agent who has it.")
