from typing import Any
from zoneinfo import available_timezones

import babel
import phonenumbers
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from skills.actions.specialists import create_specialist
from skills.admin.base import Page, page
from skills.admin.forms import NamedForm, free_slug
from skills.models import Specialist
from skills.roles import Ability
from skills.services.checks.languages import language_warnings
from skills.services.text.language import LANGUAGE_NAMES

_UNDECIDED = ("", "Choose…")


def _countries() -> list[tuple[str, str]]:
    names = babel.Locale("en").territories
    countries = ((code, names.get(code, code)) for code in phonenumbers.SUPPORTED_REGIONS)
    return [_UNDECIDED, *sorted(countries, key=lambda country: country[1])]


def _time_zones() -> list[tuple[str, str]]:
    zones = sorted(available_timezones() | {"UTC"})
    return [_UNDECIDED, *((zone, zone.replace("_", " ")) for zone in zones)]


class SpecialistForm(NamedForm):
    default_language = forms.ChoiceField(
        label="Main language",
        choices=sorted(LANGUAGE_NAMES.items(), key=lambda language: language[1]),
        initial="en",
        help_text="Skills can be translated into others.",
    )
    region = forms.TypedChoiceField(
        label="Customers’ country",
        choices=_countries(),
        required=False,
        empty_value=None,
        help_text="Decides how 03/04 and a phone number without a country code are read.",
    )
    time_zone = forms.TypedChoiceField(
        choices=_time_zones(),
        required=False,
        empty_value=None,
        help_text="Decides what day “today” is. Flows cannot ask for a date until both are chosen.",
    )
    field_order = ["name", "default_language", "region", "time_zone", "slug"]


@page("new-specialist/", "new_specialist")
class NewSpecialistPage(Page):
    read = Ability.AUTHOR
    template = "skills/home/new_specialist.html"

    def context(self) -> dict[str, Any]:
        return {"form": SpecialistForm()}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SpecialistForm(request.POST)
        if specialist := form.attempt(self._create):
            for warning in language_warnings(specialist.settings):
                messages.warning(request, warning.message)
            return self.go_to(self.url("new_skill", specialist=specialist.slug))
        return self.render(form=form)

    def _create(self, data: dict[str, Any]) -> Specialist:
        taken = set(self.rows(Specialist).values_list("slug", flat=True))
        slug = data["slug"] or free_slug(data["name"], taken, "specialist")
        return create_specialist(self.actor, {**data, "slug": slug})
