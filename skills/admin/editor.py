"""The editor: the browser holds the draft, and sends it whole to be saved and checked."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from skills.actions.editing import autosave, item_ids_of
from skills.admin.base import SkillPage, page
from skills.admin.json_body import json_body
from skills.catalog.status import Status, Statuses
from skills.catalog.usage import settings_for_authors
from skills.editor.callable_flows import callable_flows
from skills.editor.form import skill_form
from skills.editor.graph import graph_of
from skills.editor.known_data import known_data
from skills.editor.surroundings import surroundings
from skills.editor.trigger_languages import trigger_languages
from skills.editor.wording import worded
from skills.models import AuditEntry, Skill, Tool
from skills.services.errors import StaleRevision
from skills.services.validation.parsing import Strict


class Save(Strict):
    draft: dict[str, Any]
    revision: int
    item_ids: list[str] = []


@page("", "editor")
class EditorPage(SkillPage):
    template = "skills/editor/editor.html"

    def context(self) -> dict[str, Any]:
        settings, statuses = settings_for_authors(self.specialist), Statuses(self.specialist)
        state = statuses.of(self.skill, with_model=True)
        tools = self.rows(Tool).filter(name__in=settings.tools).order_by("name")
        data: dict[str, Any] = {
            "spec": skill_form(is_plain=settings.replies_plainly),
            "stored": _with_draft(self.skill, statuses, state),
            "saveUrl": self.url("editor"),
            "draftUrl": self.url("draft"),
            "liveDefinition": self.skill.published and self.skill.published.definition,
            "readOnly": not self.actor.can(self.write),
            "toolsUrl": self.url("specialist_settings"),
            "flows": [
                flow | {"url": self.url("editor", skill=flow["slug"])}
                for flow in callable_flows(self.skill)
            ],
            **surroundings(settings.default_language, tools),
        }
        for tool in data["tools"]:
            tool["url"] = self.url("tool", tool=tool["name"])
        return {"state": state, "data": data, "graph": data["stored"]["graph"]}

    def post(self, request: HttpRequest) -> HttpResponse:
        sent, statuses = json_body(request, Save), Statuses(self.specialist)
        try:
            skill = autosave(self.actor, self.skill, sent.draft, sent.revision, sent.item_ids)
        except StaleRevision as stale:
            self.load()
            theirs = _with_draft(self.skill, Statuses(self.specialist))
            return JsonResponse(theirs | {"author": _last_author(self)}, status=stale.status)
        return JsonResponse(_report(skill, statuses))


@page("draft/", "draft")
class StoredDraft(SkillPage):
    """For an open editor to keep up. There is no content if it has the `known` revision."""

    def get(self, request: HttpRequest) -> HttpResponse:
        if request.GET.get("known") == str(self.skill.revision):
            return HttpResponse(status=204)
        latest = _with_draft(self.skill, Statuses(self.specialist))
        return JsonResponse(latest | {"author": _last_author(self)})


def _last_author(view: SkillPage) -> str:
    saves = view.rows(AuditEntry).filter(subject_id=view.skill.pk, action="skill.save_draft")
    last = saves.order_by("created_at").last()
    if last is None or last.details.get("revision") != view.skill.revision:
        return "A colleague"
    return "Another tab of yours" if last.actor == view.actor.name else last.actor


def _with_draft(skill: Skill, statuses: Statuses, state: Status | None = None) -> dict[str, Any]:
    return _report(skill, statuses, state) | {"value": skill.draft, "itemIds": item_ids_of(skill)}


def _report(skill: Skill, statuses: Statuses, state: Status | None = None) -> dict[str, Any]:
    state = state or statuses.of(skill, with_model=True)
    badges = render_to_string("skills/parts/skill_state.html", {"skill": skill, "state": state})
    return {
        "revision": skill.revision,
        "defaultLanguage": skill.specialist.settings.default_language,
        "name": skill.name,
        "badges": badges,
        "problems": worded(state.errors, state.warnings),
        "triggerLanguages": trigger_languages(skill.draft, skill.specialist.settings),
        "graph": graph_of(skill.draft),
        "data": known_data(skill.draft, statuses.surroundings),
    }
