"""A new skill: an empty one of either kind, or a copy of a starter."""

import json
from pathlib import Path
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from skills.actions.skills import create_skill
from skills.admin.base import SpecialistPage, page
from skills.admin.forms import NamedForm, free_slug
from skills.models import Skill
from skills.roles import Ability
from skills.services import limits
from skills.services.definition.draft_language import with_explicit_language
from skills.services.errors import NotFound

_STARTERS = Path(__file__).parent / "starters"
_EMPTY: dict[str, dict[str, Any]] = {
    "guidance": {"instructions": ""},
    "flow": {"steps": [{"id": "welcome", "type": "message", "messages": {}}]},
}


class SkillForm(NamedForm):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in _EMPTY], initial="guidance")
    title = forms.CharField(
        label="Title for customers",
        required=False,
        max_length=limits.NAME_CHARS,
        help_text="Such as “Track my order”. When the bot is unsure what a customer means, it "
        "offers skills by their titles. One without a title is never offered.",
    )


def starters() -> dict[str, dict[str, Any]]:
    """Their plain strings are English, whatever the specialist's language."""
    return {
        file.stem: with_explicit_language(json.loads(file.read_bytes()), "en")
        for file in sorted(_STARTERS.glob("*.json"))
    }


def free_skill_slug(page: SpecialistPage, name: str) -> str:
    taken = page.specialist.skills.filter(archived_at=None).values_list("slug", flat=True)
    return free_slug(name, set(taken), "skill")


@page("new-skill/", "new_skill")
class NewSkillPage(SpecialistPage):
    read = Ability.AUTHOR
    template = "skills/skill_list/new.html"

    def context(self) -> dict[str, Any]:
        is_first = not self.specialist.skills.exists()
        return {"form": SkillForm(), "starters": starters(), "is_first": is_first}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SkillForm(request.POST)
        if name := request.POST.get("starter"):
            if (definition := starters().get(name)) is None:
                raise NotFound("There is no such starter skill.")
            skill: Skill | None = self._create(free_skill_slug(self, name), definition)
        else:
            skill = form.attempt(self._create_empty)
        return self.go_to(self.url("editor", skill=skill.slug)) if skill else self.render(form=form)

    def _create_empty(self, data: dict[str, Any]) -> Skill:
        slug = data["slug"] or free_skill_slug(self, data["name"])
        language = self.specialist.settings.default_language
        title = {"title": {language: data["title"]}} if data["title"] else {}
        return self._create(slug, {"name": data["name"], **title, **_EMPTY[data["kind"]]})

    def _create(self, slug: str, definition: dict[str, Any]) -> Skill:
        return create_skill(self.actor, self.specialist, slug, definition, allow_errors=True)
