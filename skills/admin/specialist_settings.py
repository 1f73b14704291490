"""A specialist's settings. They apply to customers at once, so a button saves them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse

from skills.actions.specialists import update_specialist
from skills.admin.base import SpecialistPage, page
from skills.admin.json_body import json_body
from skills.editor.form import specialist_form
from skills.editor.surroundings import surroundings
from skills.editor.wording import worded
from skills.models import Tool
from skills.services.errors import Invalid, Problem, SlugTaken, ToolInUse
from skills.services.parsing import Strict
from skills.services.settings import SpecialistSettings


class Save(Strict):
    changes: dict[str, Any]


@page("settings/", "specialist_settings")
class SpecialistSettingsPage(SpecialistPage):
    template = "admin/editor/settings.html"

    def context(self) -> dict[str, Any]:
        # As stored, not parsed, so that a setting that no longer parses can be put right here.
        stored = self.specialist.stored_settings
        value = SpecialistSettings().model_dump(mode="json")
        value |= stored if isinstance(stored, dict) else {}
        value |= {"name": self.specialist.name, "slug": self.specialist.slug}
        data = {
            "spec": specialist_form(),
            "value": value,
            "readOnly": not self.actor.can(self.write),
            "toolsUrl": self.url("tools"),
            **surroundings(value["default_language"], self.rows(Tool).order_by("name")),
        }
        return {"data": data}

    def post(self, request: HttpRequest) -> HttpResponse:
        changes = json_body(request, Save).changes
        try:
            specialist = update_specialist(self.actor, self.specialist, changes)
        except Invalid as invalid:
            problems = invalid.problems
        except SlugTaken as refusal:
            problems = [Problem("slug", str(refusal))]
        except ToolInUse as refusal:
            problems = [Problem("tools", str(refusal))]
        else:
            messages.success(request, "The settings are saved.")
            return JsonResponse(
                {"url": self.url("specialist_settings", specialist=specialist.slug)}
            )
        return JsonResponse({"problems": worded(problems)})
