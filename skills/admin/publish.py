"""The dialog that shows what publishing would change, and publishes just that."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from skills.actions.guard import WouldBreakTests
from skills.actions.publishing import publish
from skills.actions.specialists import update_specialist
from skills.admin.base import SkillPage, page
from skills.admin.forms import ActionForm
from skills.catalog import catalog_of
from skills.editor.diff import compare
from skills.editor.diff.naming import place_of
from skills.editor.wording import worded
from skills.models import Skill
from skills.roles import Ability
from skills.saved_tests import TestResult
from skills.services import limits
from skills.services.checks import check
from skills.services.errors import Invalid, Problem


class Note(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class PublishForm(ActionForm):
    revision = forms.IntegerField()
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
    template = "admin/publishing/dialog.html"

    broken: Sequence[TestResult] = ()  # the saved tests that stopped the publish

    def context(self) -> dict[str, Any]:
        skill, settings = self.skill, self.specialist.settings
        owners = catalog_of(self.specialist).owners_of
        report = check(
            skill.draft,
            settings,
            owners_of=lambda term: [slug for slug in owners(term) if slug != skill.slug],
        )
        draft, version = report.definition, skill.published
        try:
            live = version.read() if version else None
        except Invalid:
            live = None
        is_guidance = draft is not None and draft.kind == "guidance"
        return {
            "form": PublishForm(),
            "errors": self._placed(report.errors),
            "warnings": self._placed(report.warnings),
            "sections": compare(live, draft) if draft else None,
            "is_damaged": version and live is None,
            "is_unchanged": bool(version and draft and version.holds(draft)),
            "guidance_is_off": is_guidance and not settings.prompt_assembler_enabled,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = PublishForm(request.POST)
        if (skill := form.attempt(self._publish)) and skill.published:
            state = "live" if skill.enabled else "published, but the skill is switched off"
            return self.go_to(self.url("editor"), f"Version {skill.published.number} is {state}.")
        self.load()
        shown = form.cleaned_data.get("revision")
        return self.render(form=form, is_stale=shown != self.skill.revision)

    def _publish(self, data: dict[str, Any]) -> Skill:
        # Not in one transaction: a publish ends by fitting, which must hold no lock.
        asked = {key: data[key] for key in ("note", "revision", "force")}
        try:
            skill = publish(self.actor, self.skill, **asked)
        except WouldBreakTests as refusal:
            self.broken = refusal.broken
            raise
        if data["use_guidance"]:
            update_specialist(self.actor, self.specialist, {"prompt_assembler_enabled": True})
        return skill

    def _placed(self, problems: list[Problem]) -> list[tuple[str, str]]:
        draft = self.skill.draft
        return [(place_of(each["path"], draft), each["message"]) for each in worded(problems)]
