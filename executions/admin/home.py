"""The home page, and the figures of recent use that the skill list loads."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Q, Value, When
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import timezone

from executions.admin.filters import start_of
from executions.insights.misses import UNMATCHED
from executions.models import Turn
from skills.admin.base import Page, SpecialistPage, page
from skills.admin.sites import memberships
from skills.admin.specialists import SpecialistForm
from skills.models import Skill, Specialist
from skills.models.skill import LIVE
from skills.roles import Ability

_DAYS = 7
_RESULTS = {
    "flow": "Answered by a flow",
    "guidance": "Answered with guidance",
    "article": "Answered from an article",
    "asked": "Asked which skill",
    "transfer": "Handed over",
    "abstained": "No skill matched",
    "unguided": "Guidance was off",
}
_RESULT = Case(
    When(action="transfer", then=Value("transfer")),
    When(routing="asked", then=Value("asked")),
    When(UNMATCHED, then=Value("abstained")),
    When(~Q(source_ids=""), source_refs="", then=Value("article")),
    When(action__in=["ask", "end"], source_refs="", then=Value("flow")),
    When(source_refs="", then=Value("unguided")),
    default=Value("guidance"),
)


@dataclass(frozen=True)
class Segment:
    result: str
    label: str
    count: int
    top: float  # and height, as percentages of the chart
    height: float


def _recent_days() -> list[date]:
    return [timezone.localdate() - timedelta(ago) for ago in reversed(range(_DAYS))]


@page("", "home")
class HomePage(Page):
    template = "executions/home/home.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """An agent's home is the inbox."""
        membership = memberships(request).get(kwargs["org"])
        if membership and not membership.actor.can(Ability.READ) and request.method == "GET":
            return self.go_to(self.url("inbox"))
        return super().dispatch(request, *args, **kwargs)

    def context(self) -> dict[str, Any]:
        days = _recent_days()
        turns = self.rows(Turn).filter(created_at__gte=start_of(days[0]))
        grouped = turns.values_list("specialist", TruncDate("created_at"), _RESULT)
        counts: dict[UUID, dict[date, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for specialist_id, day, result, count in grouped.annotate(count=Count("*")):
            counts[specialist_id][day][result] = count
        skills = self.rows(Skill).filter(archived_at=None).values_list("specialist")
        made = dict(skills.annotate(count=Count("*")))
        live = dict(skills.filter(LIVE).annotate(count=Count("*")))
        cards = [
            {"specialist": each, "made": made.get(each.id, 0), "live": live.get(each.id, 0)}
            | _chart({day: counts[each.id][day] for day in days})
            for each in self.rows(Specialist).order_by("name")
        ]
        return {"cards": cards, "form": SpecialistForm()}


def _chart(days: dict[date, Counter[str]]) -> dict[str, Any]:
    totals = sum(days.values(), Counter[str]())
    tallest = max(1, *(counts.total() for counts in days.values()))
    return {
        "total": totals.total(),
        "legend": [
            (result, label, totals[result])
            for result, label in _RESULTS.items()
            if totals[result] or result not in ("article", "asked", "unguided")
        ],
        "bars": [(day, counts.total(), _stack(counts, tallest)) for day, counts in days.items()],
    }


def _stack(counts: Counter[str], tallest: int) -> list[Segment]:
    segments, top = [], 100.0
    for result, label in _RESULTS.items():
        if height := 100 * counts[result] / tallest:
            top -= height
            segments.append(Segment(result, label, counts[result], round(top, 2), round(height, 2)))
    return segments


@page("recent-use/", "recent_use")
class RecentUse(SpecialistPage):
    def get(self, request: HttpRequest) -> JsonResponse:
        since = start_of(_recent_days()[0])
        turns = self.rows(Turn).filter(specialist=self.specialist, created_at__gte=since)
        counts = turns.exclude(skill=None).values_list("skill").annotate(count=Count("*"))
        return JsonResponse({str(skill_id): count for skill_id, count in counts})
