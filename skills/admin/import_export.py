"""Import, with a preview, and export. The browser keeps the files and sends them for each step."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from skills.actions.audit import record_export
from skills.actions.exporting import export_skills
from skills.actions.importing.applying import import_skills
from skills.actions.importing.losses import WouldOverwrite
from skills.actions.importing.plan import OUTCOMES, Change, Plan
from skills.actions.publishing.guard import WouldBreakTests
from skills.admin.base import SpecialistPage, page
from skills.admin.column_picker import EXAMPLE_COLUMNS, ColumnPicker
from skills.editor.diff import Section, compare
from skills.editor.diff.naming import place_of
from skills.editor.wording import worded
from skills.import_export.file_transfer import download, uploaded_files
from skills.import_export.formats import EXPORTS
from skills.import_export.large_imports import read_safely
from skills.import_export.reading import read
from skills.models import Skill
from skills.services import limits
from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.errors import ApprovalRequired, Invalid, Problem, StaleRevision, TooLarge

_PREVIEW = "skills/import_export/preview.html"
_NEW_TOOLS = "skills/import_export/new_tools.html"
_MOST_SHOWN = 200


@dataclass(frozen=True)
class PreviewLine:
    change: Change
    sections: list[Section] | None
    lacks: list[tuple[str, str]]
    unpublished: list[Section] | None  # the work that is at stake, if any is


@page("exchange/", "exchange")
class ExchangePage(SpecialistPage):
    template = "skills/import_export/page.html"

    def context(self) -> dict[str, Any]:
        skills = self.specialist.skills.filter(archived_at=None)
        return {
            "exports": EXPORTS,
            "draft_count": skills.count(),
            "published_count": skills.exclude(published=None).count(),
            "article_count": self.specialist.articles.count(),
            "most_bytes": limits.IMPORT_BYTES,
            "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        publish, fingerprint = "publish" in request.POST, request.POST.get("fingerprint")
        is_preview = fingerprint is None
        picker, files = ColumnPicker(EXAMPLE_COLUMNS, request.POST), []
        # The box starts ticked for a specialist with no skills.
        is_empty = not self.specialist.skills.filter(archived_at=None).exists()
        is_offered = "settings_offered" in request.POST
        take_settings = "settings" in request.POST if is_offered else is_empty
        try:
            files = uploaded_files(request)
            plan = import_skills(
                self.actor,
                self.specialist,
                read_safely(read, picker.applied_to(files)),
                publish=publish,
                take_settings=take_settings,
                force=is_preview or "force" in request.POST,  # a preview shows what needs force
                dry_run=is_preview,
                fingerprint=fingerprint,
            )
        except Invalid as invalid:
            shown = picker.context(files, invalid.problems)
            return self._render(shown, errors=_pairs(invalid.problems))
        except WouldBreakTests as refusal:
            return self._render(picker.context(files), broken=refusal.broken)
        except (ApprovalRequired, TooLarge, StaleRevision, WouldOverwrite) as refusal:
            return self._render(picker.context(files), errors=[("", str(refusal))])
        if is_preview:
            return self._render(picker.context(files), **self._preview(plan))
        done = f"{'Imported and published' if publish else 'Imported as drafts'}: {plan.summary}"
        if secrets := plan.signing_secrets:
            return self.render(
                _NEW_TOOLS, done=done, secrets=secrets, notes=_pairs(plan.setup.notes)
            )
        return self.go_to(self.url("skills"), done)

    def _render(self, picker: dict[str, Any] | None, **context: Any) -> HttpResponse:
        """What the operator has ticked stays ticked."""
        ticked = {name: name in self.request.POST for name in ("publish", "force")}
        ticked |= {
            "settings_offered": "settings_offered" in self.request.POST,
            "takes_settings": "settings" in self.request.POST,
        }
        return self.render(_PREVIEW, picker=picker, **ticked, **context)

    def _preview(self, plan: Plan) -> dict[str, Any]:
        changes = [change for change in plan.changes if change.outcome != "unchanged"]
        # First what would be lost, then what would be replaced.
        changes.sort(key=lambda change: (change.loss is None, change.before is None))
        articles = [change for change in plan.articles if change.outcome != "unchanged"]
        articles.sort(key=lambda change: change.before is None)
        return {
            "setup": plan.setup,
            "setting_changes": [
                (_setting_name(key), _shown(plan.setup.before[key]), _shown(value))
                for key, value in plan.setup.settings.items()
            ],
            "fingerprint": plan.fingerprint,
            "counts": {each: len(plan.slugs(each)) for each in OUTCOMES},
            "total": len(changes),
            "tests": [test.after.name for test in plan.tests],
            "articles": articles[:_MOST_SHOWN],
            "article_total": len(articles),
            "article_counts": {each: len(plan.titles(each)) for each in OUTCOMES},
            "losses": plan.losses,
            "broken": plan.broken,
            "unfinished": sum(bool(change.lacks) for change in changes),
            "rows": [self._row(change) for change in changes[:_MOST_SHOWN]],
            "notes": _pairs(plan.notes[:_MOST_SHOWN]),
            "more_notes": max(0, len(plan.notes) - _MOST_SHOWN),
        }

    def _row(self, change: Change) -> PreviewLine:
        old = self._replaced(change.before, change.publishes) if change.before else None
        sections = compare(old, change.definition) if change.definition else None
        draft = change.after.draft
        lacks = [(place_of(path, draft), message) for path, message in _pairs(change.lacks)]
        at_stake = self._unpublished(change.before) if change.before and change.loss else None
        return PreviewLine(change, sections, lacks, at_stake)

    def _unpublished(self, skill: Skill) -> list[Section] | None:
        settings = self.specialist.settings
        draft = check(skill.draft, settings).definition
        live = check(skill.published.definition, settings).definition if skill.published else None
        return compare(live, draft) if draft else None

    def _replaced(self, skill: Skill, publishes: bool) -> Definition | None:
        """What customers get now if that is to change, and otherwise the draft."""
        old = skill.published.definition if publishes and skill.published else skill.draft
        return check(old, self.specialist.settings).definition


@page("export/", "export")
class Export(SpecialistPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        drafts = request.GET.get("drafts") == "true"
        skill_set = export_skills(self.actor, self.specialist, drafts=drafts)
        format_ = request.GET.get("format", "json")
        response = download(skill_set, format_, self.specialist.slug)
        record_export(self.actor, self.specialist, format_)
        return response


def _setting_name(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_shown(each)}" for key, each in value.items() if each) or "none"
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return "none" if value in (None, "") else str(value)


def _pairs(problems: list[Problem]) -> list[tuple[str, str]]:
    return [(each["path"], each["message"]) for each in worded(problems)]
