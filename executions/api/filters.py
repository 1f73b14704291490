from datetime import UTC, datetime

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace
from django_filters import CharFilter, ChoiceFilter, IsoDateTimeFilter, UUIDFilter
from django_filters.fields import IsoDateTimeField

from executions.models import Execution, Turn
from skills.api.listing import Filters, FlagFilter
from skills.models import Skill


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


class _HistoryFilters(Filters):
    specialist = CharFilter("specialist__slug", help_text="A specialist's slug.")
    thread = CharFilter("thread__name", strip=False, help_text="The host's name for a thread.")


class ExecutionFilters(_HistoryFilters):
    skill = CharFilter("skill__slug", help_text="A slug. Archived skills that had it count too.")
    skill_id = UUIDFilter("skill_id")
    status = ChoiceFilter(choices=Execution.Status.choices)
    started_after = _started("gte", "At or after this time.")
    started_before = _started("lt", "Before this time.")


class TurnFilters(_HistoryFilters):
    action = ChoiceFilter(choices=Turn.Action.choices)
    abstain = FlagFilter()
    skill = CharFilter(
        method="filter_skill", help_text="The slug of a skill that took part in the turn."
    )

    def filter_skill(self, turns: QuerySet[Turn], name: str, slug: str) -> QuerySet[Turn]:
        skills = Skill.objects.of(self.organization_id)
        # Fetched first, so that each turn is held against these few and not against every skill.
        ids = list(skills.filter(slug=slug).values_list("pk", flat=True))
        # Without hyphens, because SQLite stores a UUID so.
        rendered = (
            skills.filter(pk__in=ids)
            .alias(refs=Replace(OuterRef("source_refs"), Value("-"), output_field=TextField()))
            .filter(refs__contains=Replace(Cast("pk", TextField()), Value("-")))
        )
        ran = Turn.other_executions.through.objects.filter(
            turn=OuterRef("pk"), execution__skill__in=ids
        )
        return turns.filter(Q(skill__in=ids) | Exists(rendered) | Exists(ran))
