"""The first steps of a new specialist, which tick by themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse

from executions.models import Channel, Thread
from executions.models.lookups import any_of
from skills.actions import checklists
from skills.admin.base import Page, SpecialistPage, page
from skills.models import Article, Checklist, Skill, Specialist
from skills.models.skill import LIVE
from skills.roles import Ability


@dataclass(frozen=True)
class FirstStep:
    title: str
    hint: str
    url: str
    is_done: bool


def first_steps(view: Page, specialists: Sequence[Specialist]) -> dict[UUID, list[FirstStep]]:
    """Of those that have a step left. A list that is seen to be done never comes back."""
    if not view.actor.can(Ability.AUTHOR):
        return {}
    by_id, own = {each.id: each for each in specialists}, {"specialist": OuterRef("specialist")}
    skills = view.rows(Skill).filter(archived_at=None, **own)
    rows = (
        view.rows(Checklist)
        .filter(specialist__in=by_id)
        .values(
            "specialist",
            "has_tried",
            skill=Subquery(skills.order_by("created_at").values("pk")[:1]),
            has_live_skill=any_of(skills.filter(LIVE)),
            has_article=any_of(Article.across_organizations.filter(**own)),
            has_channel=any_of(Channel.across_organizations.filter(enabled=True, **own)),
            has_messages=any_of(Thread.across_organizations.filter(**own)),
        )
    )
    found = {}
    for row in rows:
        specialist = by_id[row["specialist"]]
        steps = _steps(view, specialist.slug, row)
        if all(step.is_done for step in steps):
            checklists.dismiss(view.actor, specialist)
        else:
            found[specialist.id] = steps
    return found


def _steps(view: Page, slug: str, facts: Mapping[str, Any]) -> list[FirstStep]:
    if facts["skill"]:
        skill_url = view.url("editor", specialist=slug, skill=str(facts["skill"]))
    else:
        skill_url = view.url("new_skill", specialist=slug)
    return [
        FirstStep(
            "Publish your first skill" if facts["skill"] else "Add its first skill",
            "A starter takes a minute. Customers get it once it is published.",
            skill_url,
            facts["has_live_skill"],
        ),
        FirstStep(
            "Add an article",
            "The bot answers from articles when no skill applies.",
            view.url("articles", specialist=slug),
            facts["has_article"],
        ),
        FirstStep(
            "Try it",
            "Write to it in the test chat beside a skill.",
            skill_url,
            facts["has_tried"] or facts["has_messages"],
        ),
        FirstStep(
            "Put it on a site",
            "Add a web chat, and paste its one line into your pages.",
            view.url("new_channel", specialist=slug),
            facts["has_channel"] or facts["has_messages"],
        ),
    ]


@page("checklist/dismiss/", "dismiss_checklist")
class DismissChecklist(SpecialistPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        checklists.dismiss(self.actor, self.specialist)
        return self.go_to(self.url("home" if request.POST.get("from") == "home" else "skills"))
