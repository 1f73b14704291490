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
from skills.editor.diff import Section, compare
from skills.editor.diff.naming import place_of
from skills.editor.wording import worded
from skills.import_export.file_transfer import download, uploaded_files
from skills.import_export.formats import EXPORTS
from skills.import_export.reading import read
from skills.models import Skill
from skills.services import limits
from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem, StaleRevision, TooLarge

_PREVIEW = "skills/import_export/preview.html"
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
        try:
            plan = import_skills(
                self.actor,
                self.specialist,
                read(uploaded_files(request)),
                publish=publish,
                force=is_preview or "force" in request.POST,  # a preview shows what needs force
                dry_run=is_preview,
                fingerprint=fingerprint,
            )
        except Invalid as invalid:
            return self.render(_PREVIEW, errors=_pairs(invalid.problems), publish=publish)
        except WouldBreakTests as refusal:
            return self.render(_PREVIEW, broken=refusal.broken, publish=publish)
        except (TooLarge, StaleRevision, WouldOverwrite) as refusal:
            return self.render(_PREVIEW, errors=[("", str(refusal))], publish=publish)
        if is_preview:
            return self._preview(plan, publish)
        done = "Imported and published" if publish else "Imported as drafts"
        return self.go_to(self.url("skills"), f"{done}: {plan.summary}")

    def _preview(self, plan: Plan, publish: bool) -> HttpResponse:
        changes = [change for change in plan.changes if change.outcome != "unchanged"]
        # First what would be lost, then what would be replaced.
        changes.sort(key=lambda change: (change.loss is None, change.before is None))
        articles = [change for change in plan.articles if change.outcome != "unchanged"]
        articles.sort(key=lambda change: change.before is None)
        return self.render(
            _PREVIEW,
            publish=publish,
            fingerprint=plan.fingerprint,
            counts={each: len(plan.slugs(each)) for each in OUTCOMES},
            total=len(changes),
            tests=[test.after.name for test in plan.tests],
            articles=articles[:_MOST_SHOWN],
            article_total=len(articles),
            article_counts={each: len(plan.titles(each)) for each in OUTCOMES},
            losses=plan.losses,
            broken=plan.broken,
            force="force" in self.request.POST,
            unfinished=sum(bool(change.lacks) for change in changes),
            rows=[self._row(change) for change in changes[:_MOST_SHOWN]],
            notes=_pairs(plan.notes[:_MOST_SHOWN]),
            more_notes=max(0, len(plan.notes) - _MOST_SHOWN),
        )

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


def _pairs(problems: list[Problem]) -> list[tuple[str, str]]:
    return [(each["path"], each["message"]) for each in worded(problems)]
