"""The home page, and the figures of recent use that the skill list loads."""

from datetime import timedelta
from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import timezone

from executions.admin.checklist import first_steps
from executions.admin.plots import PLOTS, Plot, chart_of
from executions.outcomes.reports import DEFAULT_DAYS, OutcomeReport, recent_uses, reports_of
from skills.admin.base import Page, SpecialistPage, page
from skills.admin.sites import memberships
from skills.admin.specialists import SpecialistForm
from skills.models import Skill, Specialist
from skills.models.skill import LIVE
from skills.roles import Ability

_LENGTHS = {str(days): days for days in (7, DEFAULT_DAYS, 90)}
_RECENT_DAYS = 7
_FAR_BEHIND = timedelta(minutes=2)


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
        length = _LENGTHS.get(self.request.GET.get("days", ""), DEFAULT_DAYS)
        plot = PLOTS.get(self.request.GET.get("plot", ""), PLOTS["outcomes"])
        specialists = list(self.rows(Specialist).order_by("name"))
        skills = self.rows(Skill).filter(archived_at=None).values_list("specialist")
        made = dict(skills.annotate(count=Count("*")))
        live = dict(skills.filter(LIVE).annotate(count=Count("*")))
        steps = first_steps(self, specialists)
        cards = [
            {
                "made": made.get(each.id, 0),
                "live": live.get(each.id, 0),
                "steps": steps.get(each.id),
            }
            | self._outcomes(each, report, plot)
            for each, report in zip(specialists, reports_of(specialists, length), strict=True)
        ]
        choices = {"length": length, "lengths": _LENGTHS.values(), "plot": plot, "plots": PLOTS}
        return {"cards": cards, "form": SpecialistForm(), **choices}

    def _outcomes(
        self, specialist: Specialist, report: OutcomeReport, plot: Plot
    ) -> dict[str, Any]:
        url, until = self.url("outcomes", specialist=specialist.slug), report.counted_until
        is_old = until is not None and until < timezone.now() - _FAR_BEHIND
        return {
            "specialist": specialist,
            "report": report,
            "is_far_behind": is_old and not report.is_up_to_date,
            "chart": report.total.conversations and chart_of(plot, report.days, report.total),
            "days_url": url,
            "list_url": f"{url}?since={report.days[0].day}",
        }


@page("recent-use/", "recent_use")
class RecentUse(SpecialistPage):
    def get(self, request: HttpRequest) -> JsonResponse:
        counts = recent_uses(self.specialist, _RECENT_DAYS)
        return JsonResponse({str(skill_id): count for skill_id, count in counts.items()})
