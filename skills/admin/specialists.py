from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from skills.actions.specialists import create_specialist
from skills.admin.base import Page, page
from skills.admin.forms import NamedForm, free_slug
from skills.models import Specialist
from skills.roles import Ability
from skills.services.language import LANGUAGE_NAMES


class SpecialistForm(NamedForm):
    default_language = forms.ChoiceField(
        label="Main language",
        choices=sorted(LANGUAGE_NAMES.items(), key=lambda language: language[1]),
        initial="en",
        help_text="Skills can be translated into others.",
    )
    field_order = ["name", "default_language", "slug"]


@page("new-specialist/", "new_specialist")
class NewSpecialistPage(Page):
    read = Ability.AUTHOR
    template = "admin/home/new_specialist.html"

    def context(self) -> dict[str, Any]:
        return {"form": SpecialistForm()}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SpecialistForm(request.POST)
        if specialist := form.attempt(self._create):
            return self.go_to(self.url("new_skill", specialist=specialist.slug))
        return self.render(form=form)

    def _create(self, data: dict[str, Any]) -> Specialist:
        taken = set(self.rows(Specialist).values_list("slug", flat=True))
        slug = data["slug"] or free_slug(data["name"], taken, "specialist")
        time_zone = timezone.get_current_timezone_name()
        return create_specialist(self.actor, {**data, "slug": slug, "time_zone": time_zone})
