"""A specialist's reviews, and the page that shows one with its difference, tests and impact."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from executions.admin.impact import lists_of
from executions.insights.impact import impact_of
from skills.actions import reviews
from skills.actions.publishing.approval import is_cleared
from skills.actions.publishing.guard import WouldBreakTests
from skills.admin.base import SpecialistPage, page, reasons_for
from skills.admin.forms import ActionForm
from skills.admin.publish import Note, placed
from skills.catalog.status import Statuses
from skills.editor.diff import compare
from skills.models import Review
from skills.models.tenancy import find
from skills.services import limits
from skills.services.checks import check
from skills.services.errors import Invalid, Unavailable


class DecisionForm(ActionForm):
    decision = forms.ChoiceField(
        choices=[(each, each) for each in ("approve", "force", "reject", "withdraw")]
    )
    note = Note(required=False, max_length=limits.NOTE_CHARS, widget=forms.Textarea({"rows": 2}))


@page("reviews/", "reviews")
class ReviewList(SpecialistPage):
    template = "executions/reviews/list.html"

    def context(self) -> dict[str, Any]:
        rows = self.specialist.reviews.select_related("skill").defer("definition")
        rows = rows.alias(waits=Q(status=Review.Status.PENDING))
        return {"listed": self.paginate(rows.order_by("-waits", "-created_at"))}


class OneReviewPage(SpecialistPage):
    review: Review

    def load(self) -> None:
        super().load()
        self.review = find(self.specialist.reviews.select_related("skill"), pk=self.kwargs["id"])


@page("reviews/<uuid:id>/", "review")
class ReviewPage(OneReviewPage):
    template = "executions/reviews/review.html"

    refusal: WouldBreakTests | None = None

    def context(self) -> dict[str, Any]:
        review, skill = self.review, self.review.frozen_skill
        report = Statuses(self.specialist).report(skill)
        base = review.replaces
        if base and review.is_pending and not is_cleared(base):
            base = None  # or what that version holds would go live unseen
        old = base.read_or_none() if base else None
        draft = check(review.skill.draft, self.specialist.settings).definition
        return {
            "form": DecisionForm(),
            "review": review,
            "base": base,
            "name": skill.name,
            "sections": report.definition and compare(old, report.definition),
            "errors": placed(report.errors, skill.draft),
            "warnings": placed(report.warnings, skill.draft),
            "is_own": self.actor.counts_as(review.person),
            "draft_has_changed": draft is None or draft.expanded() != review.definition,
            "why_closed": "" if review.is_pending else reviews.why_closed(review),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = DecisionForm(request.POST)
        if done := form.attempt(lambda data: self._decide(**data)):
            return self.go_to(self.url("review"), done)
        self.load()
        return self.render(form=form)

    def _decide(self, decision: str, note: str) -> str:
        if decision in ("reject", "withdraw"):
            close = reviews.reject if decision == "reject" else reviews.withdraw
            close(self.actor, self.review, note=note)
            return "Nothing was published. The draft is as it was."
        try:
            review = reviews.approve(self.actor, self.review, note=note, force=decision == "force")
        except WouldBreakTests as refusal:
            self.refusal = refusal
            raise
        state = "live" if review.skill.enabled else "published, but the skill is switched off"
        return f"{str(review.published).capitalize()} is {state}."


@page("reviews/<uuid:id>/evidence/", "review_evidence")
class ReviewEvidence(OneReviewPage):
    """Loaded after the page, since it may have to fit the examples."""

    template = "executions/reviews/evidence.html"

    def context(self) -> dict[str, Any]:
        if not self.review.is_pending:
            return {"reasons": [reviews.why_closed(self.review)]}
        skill = self.review.frozen_skill
        try:
            impact = impact_of(skill, timezone.now())
        except (Invalid, Unavailable) as refusal:
            return {"reasons": reasons_for(refusal)}
        failed = [result for result in impact.tests.results if not result.passed]
        return {
            "impact": impact,
            "lists": lists_of(impact, skill),
            "guidance_is_off": not self.specialist.settings.uses_guidance,
            "failed": sorted(failed, key=lambda result: not result.guards),
        }
