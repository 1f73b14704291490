"""The conversations behind a figure of the home page."""

from datetime import date
from typing import Any

from django import forms
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.http import QueryDict

from executions.models import Episode, Turn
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


def _choice(label: str, anything: str, choices: dict[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": anything, **choices})


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class OutcomeFilters(ActionForm):
    since = _day("From")
    until = _day("To")
    outcome = _choice("Outcome", "Any outcome", OUTCOMES)
    reason = _choice("Handed over because", "Any reason", dict(Episode.Reason.choices))
    having = _choice("With", "Anything", {key: label for key, (label, _) in _HAVING.items()})

    def __init__(self, asked: QueryDict, specialist: Specialist) -> None:
        super().__init__(asked)
        self.specialist = specialist
        slugs = specialist.skills.order_by("slug").values_list("id", "slug")
        self.fields["skill"] = _choice("Ended in", "Any skill", {str(k): v for k, v in slugs})

    def episodes(self) -> QuerySet[Episode]:
        asked = self.cleaned_data
        period = (asked["since"] or date.min, asked["until"] or date.max)
        rows = Episode.across_organizations.filter(specialist=self.specialist, day__range=period)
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
        return rows.exclude(thread=None).order_by("-day", "-started_at", "pk")


@page("outcomes/", "outcomes")
class OutcomesPage(SpecialistPage):
    template = "executions/home/conversations.html"

    def context(self) -> dict[str, Any]:
        form = OutcomeFilters(self.request.GET, self.specialist)
        if not form.is_valid():
            return {"form": form}
        turns = Turn.across_organizations.filter(
            thread=OuterRef("thread"), number__gte=OuterRef("first_number")
        )
        listed = self.paginate(form.episodes().values_list("pk", flat=True))
        shown = (
            Episode.across_organizations.filter(pk__in=list(listed))
            .exclude(thread=None)
            .annotate(
                name=F("thread__name"),
                opening=Subquery(turns.order_by("number").values("text")[:1]),
                skill=Subquery(self.rows(Skill).filter(pk=OuterRef("skill_id")).values("slug")),
            )
        )
        return {
            "form": form,
            "listed": listed,
            "episodes": shown.order_by("-day", "-started_at", "pk"),
            "zone": zone_of(self.specialist),
        }
