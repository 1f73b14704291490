"""The dialog that shows what publishing would change, and publishes or submits just that."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from skills.actions.publishing.approval import is_cleared
from skills.actions.publishing.guard import WouldBreakTests
from skills.actions.publishing.publisher import publish
from skills.actions.reviews import request_review
from skills.actions.specialists import update_specialist
from skills.admin.base import SkillPage, page
from skills.admin.forms import ActionForm
from skills.catalog.live import catalog_of
from skills.catalog.status import Statuses
from skills.catalog.trial import as_if_published
from skills.editor.diff import compare
from skills.editor.diff.naming import place_of
from skills.editor.wording import worded
from skills.evaluation.saved_tests import TestResult, run_tests
from skills.models import Review, Skill
from skills.roles import Ability
from skills.services import limits
from skills.services.definition import Definition
from skills.services.errors import Problem, StaleRevision, Unavailable


class Note(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class PublishForm(ActionForm):
    revision = forms.IntegerField()
    replaces = forms.CharField(required=False)  # as `PublishDialog.replaces` was when it opened
    note = Note(
        required=False,
        max_length=limits.NOTE_CHARS,
        widget=forms.Textarea({"rows": 2, "placeholder": "What changed, and why (optional)"}),
    )
    force = forms.BooleanField(required=False)
    use_guidance = forms.BooleanField(required=False)


@page("publish/", "publish")
class PublishDialog(SkillPage):
    read = Ability.AUTHOR
    template = "skills/publishing/dialog.html"

    broken: Sequence[TestResult] = ()  # the saved tests that stopped the publish

    @property
    def replaces(self) -> str:
        """Differs after a colleague's rollback, or if another skill has taken the slug."""
        return f"{self.skill.pk}:{self.skill.published_id}"

    def context(self) -> dict[str, Any]:
        skill, settings = self.skill, self.specialist.settings
        report = Statuses(self.specialist).report(skill)
        draft, errors, version = report.definition, report.errors, skill.published
        live = version.read_or_none() if version else None
        is_guidance = draft is not None and draft.kind == "guidance"
        asks = self.specialist.requires_approval
        is_unchanged = bool(version and draft and version.holds(draft))
        if asks and version and not is_cleared(version):
            is_unchanged, live = False, None  # customers have never had any of it
        return {
            "form": PublishForm(),
            "asks": asks,
            "pending": skill.reviews.filter(status=Review.Status.PENDING).first(),
            "errors": placed(errors, skill.draft),
            "warnings": placed(report.warnings, skill.draft),
            "sections": compare(live, draft) if draft else None,
            "not_guarding": self._tests_not_guarding(None if errors else draft),
            "is_damaged": version and not version.read_or_none(),
            "is_unchanged": is_unchanged,
            "guidance_is_off": is_guidance and not settings.uses_guidance,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = PublishForm(request.POST)
        if (skill := form.attempt(self._publish)) and skill.published:
            state = "live" if skill.enabled else "published, but the skill is switched off"
            flow = skill.published.read()
            if skill.enabled and Statuses(self.specialist).nothing_starts(skill.slug, flow):
                state = "published, but no message starts it: it has no keywords or examples"
            return self.go_to(self.url("editor"), f"Version {skill.published.number} is {state}.")
        return self._show_again(form)

    def _show_again(self, form: PublishForm) -> HttpResponse:
        self.load()
        shown = form.cleaned_data.get("revision")
        return self.render(form=form, is_stale=shown != self.skill.revision)

    def _require_as_seen(self, data: dict[str, Any]) -> None:
        if data["replaces"] not in ("", self.replaces):
            raise StaleRevision("What is live changed while you were looking. This is how it is.")

    def _publish(self, data: dict[str, Any]) -> Skill:
        # Not in one transaction: a publish ends by fitting, which must hold no lock.
        self._require_as_seen(data)
        asked = {key: data[key] for key in ("note", "revision", "force")}
        try:
            skill = publish(self.actor, self.skill, **asked)
        except WouldBreakTests as refusal:
            self.broken = refusal.broken
            raise
        if data["use_guidance"]:
            update_specialist(self.actor, self.specialist, {"prompt_assembler_enabled": True})
        return skill

    def _tests_not_guarding(self, draft: Definition | None) -> list[TestResult]:
        """Each with its result on the draft, which may be what it is waiting for."""
        specialist = self.specialist
        try:
            results = run_tests(specialist, catalog_of(specialist)).results
            if draft and not all(result.guards for result in results):
                drafts, now = {self.skill: draft}, timezone.now()
                after = as_if_published(specialist, drafts, now, switch_on=False)
                results = run_tests(specialist, after).results
        except Unavailable:
            return []  # the impact panel says so, and the guard refuses to publish
        return [result for result in results if not result.guards]


@page("request-review/", "request_review")
class RequestReview(PublishDialog):
    def post(self, request: HttpRequest) -> HttpResponse:
        form = PublishForm(request.POST)
        if review := form.attempt(self._request):
            return self.go_to(self.url("review", id=review.id), "This now waits for approval.")
        return self._show_again(form)

    def _request(self, data: dict[str, Any]) -> Review:
        self._require_as_seen(data)
        return request_review(self.actor, self.skill, note=data["note"], revision=data["revision"])


def placed(problems: list[Problem], draft: dict[str, Any]) -> list[tuple[str, str]]:
    return [(place_of(each["path"], draft), each["message"]) for each in worded(problems)]
