"""A specialist's settings. They apply to customers at once, so a button saves them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse

from skills.actions.editing import save_settings, settings_revision
from skills.actions.specialists import OnlyForOwners
from skills.admin.base import SpecialistPage, page
from skills.admin.json_body import json_body
from skills.editor.form import specialist_form
from skills.editor.ready_rules import ANGRY_OR_URGENT
from skills.editor.surroundings import surroundings
from skills.editor.wording import worded
from skills.models import ModelConnection, Tool
from skills.services.errors import Invalid, Problem, SlugTaken, StaleRevision, ToolInUse
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import Strict


class Save(Strict):
    changes: dict[str, Any]
    revision: str


@page("settings/", "specialist_settings")
class SpecialistSettingsPage(SpecialistPage):
    template = "skills/editor/settings.html"

    def context(self) -> dict[str, Any]:
        stored, tools = self._stored(), self.rows(Tool).order_by("name")
        data = {
            "spec": specialist_form(),
            "stored": stored,
            "saveUrl": self.url("specialist_settings", specialist=self.specialist.id),
            "readOnly": not self.actor.can(self.write),
            "toolsUrl": self.url("tools"),
            "models": sorted(self.rows(ModelConnection).values_list("name", flat=True)),
            "newModelUrl": self.url("new_model"),
            "readyRules": ANGRY_OR_URGENT,
            **surroundings(stored["value"]["default_language"], tools),
        }
        return {"data": data}

    def post(self, request: HttpRequest) -> HttpResponse:
        sent = json_body(request, Save)
        try:
            specialist = save_settings(self.actor, self.specialist, sent.changes, sent.revision)
        except StaleRevision as stale:
            self.specialist.refresh_from_db()
            return JsonResponse({"theirs": self._stored()}, status=stale.status)
        except Invalid as invalid:
            problems = invalid.problems
        except OnlyForOwners as refusal:
            problems = [Problem(refusal.setting, str(refusal))]
        except SlugTaken as refusal:
            problems = [Problem("slug", str(refusal))]
        except ToolInUse as refusal:
            problems = [Problem("tools", str(refusal))]
        else:
            messages.success(request, "The settings are saved.")
            url = self.url("specialist_settings", specialist=specialist.slug)
            return JsonResponse({"url": url, "revision": settings_revision(specialist)})
        return JsonResponse({"problems": worded(problems)})

    def _stored(self) -> dict[str, Any]:
        # As stored, not parsed, so that a setting that no longer parses can be put right here.
        stored = self.specialist.stored_settings
        value = SpecialistSettings().model_dump(mode="json")
        value |= stored if isinstance(stored, dict) else {}
        value |= {"name": self.specialist.name, "slug": self.specialist.slug}
        return {"value": value, "revision": settings_revision(self.specialist)}
