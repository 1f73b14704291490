"""Asking of a stored turn why a skill did not take it, and correcting one that wrongly did."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from executions.admin.stored_turns import customers_words
from executions.insights.explaining import Reason, explain
from executions.models import Turn
from skills.actions.teaching import teach, why_examples_are_idle, why_no_example
from skills.admin.base import Page, named_skill, page
from skills.models.tenancy import find
from skills.services import limits
from skills.services.errors import Invalid

_HEADLINES: dict[Reason, str] = {
    "chosen": "It was used",
    "not_live": "It was not live",
    "assembler_off": "Guidance was off",
    "escalated": "The customer was handed over",
    "flow_in_progress": "A flow was in progress",
    "no_trigger": "Nothing triggered it",
    "condition_failed": "A condition did not hold",
    "counter_example": "A counter-example stopped it",
    "below_threshold": "It was not close enough in meaning",
    "outranked": "Another skill came first",
    "over_budget": "The prompt was full",
    "asked": "The customer was asked",
    "negated": "The message declined it",
}
_MENDED_BY_AN_EXAMPLE = ("no_trigger", "below_threshold", "asked", "negated")
_WITHOUT_A_MATCH = (Turn.Routing.MISSED, Turn.Routing.ARTICLE)  # it was carried, or a model's pick


@page("turns/<uuid:id>/why/", "why")
class WhyDialog(Page):
    template = "executions/history/why.html"

    def load(self) -> None:
        self.turn = find(
            self.rows(Turn).select_related("specialist", "skill"), pk=self.kwargs["id"]
        )
        self.skills = self.turn.specialist.skills.filter(archived_at=None).order_by("slug")

    def context(self) -> dict[str, Any]:
        name = self.request.GET.get("skill")
        skill = named_skill(self.turn.specialist.skills.all(), name) if name else self.turn.skill
        slug = skill.slug if skill else ""
        shown: dict[str, Any] = {"turn": self.turn, "skills": self.skills, "slug": slug}
        shown["words"] = customers_words([self.turn])[self.turn.pk]
        if skill:
            explanation = explain(self.turn, slug)
            was_used = explanation.reason == "chosen"
            is_match = was_used and self.turn.routing not in _WITHOUT_A_MATCH
            shown |= {
                "explanation": explanation,
                "headline": _HEADLINES[explanation.reason],
                "side": "counter_examples" if is_match else "examples",
                "can_teach": self.turn.routing
                and not skill.archived_at
                and (was_used or explanation.reason in _MENDED_BY_AN_EXAMPLE)
                and len(self.turn.text) <= limits.EXAMPLE_CHARS
                and (is_match or not why_no_example(self.turn.text)),
            }
        return shown

    def post(self, request: HttpRequest) -> HttpResponse:
        if not self.turn.routing:
            raise Invalid.at("", "An answer inside a flow is no example.")
        name = request.POST.get("skill", "").replace("\0", "")
        skill = named_skill(self.turn.specialist.skills.all(), name)
        is_wrong = request.POST.get("side") == "counter_examples"
        teach(self.actor, skill, "counter_examples" if is_wrong else "examples", [self.turn.text])
        editor = self.url("editor", specialist=self.turn.specialist.slug, skill=skill.slug)
        kind = "a counter-example" if is_wrong else "an example"
        obstacle = None if is_wrong else why_examples_are_idle(skill)
        done = f"The message is now {kind} in the draft. {obstacle or 'Publish to use it.'}"
        return self.go_to(editor, done)
