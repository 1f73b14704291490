"""The editor: the browser holds the draft, and sends it whole to be saved and checked."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from skills.actions.skills import save_draft
from skills.admin.base import SkillPage, page
from skills.admin.json_body import json_body
from skills.editor.form import skill_form
from skills.editor.graph import graph_of
from skills.editor.surroundings import surroundings
from skills.editor.wording import worded
from skills.models import AuditEntry, Skill, Tool
from skills.services.errors import StaleRevision
from skills.services.parsing import Strict
from skills.status import Status, Statuses, status_of


class Save(Strict):
    draft: dict[str, Any]
    revision: int


@page("", "editor")
class EditorPage(SkillPage):
    template = "admin/editor/editor.html"

    def context(self) -> dict[str, Any]:
        settings, state = self.specialist.settings, status_of(self.skill)
        tools = self.rows(Tool).filter(name__in=settings.tools).order_by("name")
        data = {
            "spec": skill_form(),
            "value": self.skill.draft,
            "report": _report(self.skill, state),
            "readOnly": not self.actor.can(self.write),
            "toolsUrl": self.url("specialist_settings"),
            **surroundings(settings.default_language, tools),
        }
        return {"state": state, "data": data}

    def post(self, request: HttpRequest) -> HttpResponse:
        sent, statuses = json_body(request, Save), Statuses(self.specialist)
        try:
            skill = save_draft(
                self.actor,
                self.skill,
                sent.draft,
                revision=sent.revision,
                allow_errors=True,
                automatic=True,
            )
        except StaleRevision as stale:
            self.skill.refresh_from_db()
            theirs = _report(self.skill, statuses.of(self.skill))
            theirs |= {"draft": self.skill.draft, "author": self._last_author()}
            return JsonResponse(theirs, status=stale.status)
        return JsonResponse(_report(skill, statuses.of(skill, with_model=True)))

    def _last_author(self) -> str:
        saves = self.rows(AuditEntry).filter(subject_id=self.skill.pk, action="skill.save_draft")
        author = saves.order_by("created_at").values_list("actor", flat=True).last()
        return "Another tab of yours" if author == self.actor.name else author or "A colleague"


@page("draft/", "draft")
class StoredDraft(SkillPage):
    """For an open editor, once a dialog has changed the draft."""

    def get(self, request: HttpRequest) -> HttpResponse:
        return JsonResponse(
            {**_report(self.skill, status_of(self.skill)), "draft": self.skill.draft}
        )


def _report(skill: Skill, state: Status) -> dict[str, Any]:
    badges = render_to_string("admin/parts/skill_state.html", {"skill": skill, "state": state})
    return {
        "revision": skill.revision,
        "name": skill.name,
        "badges": badges,
        "problems": worded(state.errors, state.warnings),
        "graph": graph_of(skill.draft),
    }
