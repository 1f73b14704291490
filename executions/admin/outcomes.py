"""The conversations behind a figure of the home page."""

from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import QueryDict
from django.utils import timezone

from executions.admin.filters import choice_field, day_field
from executions.admin.listing import PAGE_ROWS
from executions.admin.pagination import Cursor, Paginator
from executions.models import Episode, Thread, Turn
from executions.outcomes.figures import OUTCOMES, zone_of
from skills.admin.base import SpecialistPage, page
from skills.admin.forms import ActionForm
from skills.models import Skill, Specialist

_HAVING = {
    "rating": ("A rating", Q(helpful__gt=0) | Q(unhelpful__gt=0)),
    "helpful": ("A rating of helpful", Q(helpful__gt=0)),
    "unhelpful": ("A rating of not helpful", Q(unhelpful__gt=0)),
    "wait": ("A wait that an agent ended", Q(wait_seconds__isnull=False)),
    "unanswered": ("A wait with no reply", Q(is_waiting=True)),
    "tokens": ("Model tokens", Q(input_tokens__gt=0) | Q(output_tokens__gt=0)),
    "loss": ("A lost customer", Q(is_lost=True, is_open=False)),
}


class OutcomeFilters(ActionForm):
    since = day_field("From")
    until = day_field("To")
    outcome = choice_field("Outcome", "Any outcome", OUTCOMES)
    reason = choice_field("Handed over because", "Any reason", dict(Episode.Reason.choices))
    having = choice_field("With", "Anything", {key: label for key, (label, _) in _HAVING.items()})

    def __init__(self, asked: QueryDict, specialist: Specialist) -> None:
        super().__init__(asked)
        self.specialist = specialist
        skills = sorted(specialist.skills.only("slug", "draft"), key=lambda s: s.name.casefold())
        self.skills: dict[UUID | None, Skill] = {skill.id: skill for skill in skills}
        names = {str(skill.id): skill.name for skill in skills}
        self.fields["skill"] = choice_field("Ended in", "Any skill", names)

    def paginator(self) -> Paginator[Episode]:
        since, until = self.cleaned_data["since"], self.cleaned_data["until"]
        midnight = time(tzinfo=zone_of(self.specialist))
        start = datetime.combine(since or date(1970, 1, 1), midnight)
        end = datetime.combine(until + timedelta(1), midnight) if until else timezone.now()
        scope = Episode.across_organizations.filter(specialist=self.specialist)
        turns = Turn.across_organizations.filter(
            thread=OuterRef("thread"), number__gte=OuterRef("first_number")
        )
        matching = self._matching(scope).annotate(
            name=Subquery(Thread.across_organizations.filter(pk=OuterRef("thread")).values("name")),
            opening=Subquery(turns.order_by("number").values("text")[:1]),
        )
        return Paginator(scope, matching, "started_at", start, end)

    def _matching(self, rows: QuerySet[Episode]) -> QuerySet[Episode]:
        asked = self.cleaned_data
        if asked["outcome"] == "open":
            rows = rows.filter(is_open=True)
        elif asked["outcome"]:
            rows = rows.filter(is_open=False, outcome=asked["outcome"])
        if asked["reason"]:
            rows = rows.filter(reason=asked["reason"])
        if asked["having"]:
            rows = rows.filter(_HAVING[asked["having"]][1])
        if asked["skill"]:
            rows = rows.filter(skill_id=asked["skill"])
        return rows.exclude(thread=None)


@page("outcomes/", "outcomes")
class OutcomesPage(SpecialistPage):
    template = "executions/home/conversations.html"

    def context(self) -> dict[str, Any]:
        form = OutcomeFilters(self.request.GET, self.specialist)
        if not form.is_valid():
            return {"form": form}
        after = self.request.GET.get("after")
        found = form.paginator().page(Cursor.parse(after) if after else None, PAGE_ROWS)
        return {
            "form": form,
            "found": found,
            "episodes": [(each, form.skills.get(each.skill_id)) for each in found.rows],
            "zone": zone_of(self.specialist),
        }
