"""A specialist's skills, and what can be done to one from the list."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from skills.actions.publishing import publisher
from skills.actions.skills import archive_skill, create_skill, restore_skill
from skills.actions.specialists import update_specialist
from skills.admin.base import SkillPage, SpecialistPage, page
from skills.admin.new_skill import free_skill_slug
from skills.catalog.live import catalog_of
from skills.catalog.status import Statuses, status_of
from skills.catalog.usage import settings_for_authors
from skills.models import Skill
from skills.models.tenancy import find
from skills.services import limits
from skills.services.text.normalising import normalise
from skills.services.validation.cleaning import to_json


@page("", "skills")
class SkillListPage(SpecialistPage):
    template = "skills/skill_list/list.html"

    def context(self) -> dict[str, Any]:
        query, archived = self.request.GET.get("q", ""), "archived" in self.request.GET
        rows = self.specialist.skills.filter(archived_at__isnull=not archived)
        rows = rows.select_related("published").order_by("sort_key", "created_at")
        words = normalise(query).split()
        found = [skill for skill in rows if _mentions(skill, words)] if words else rows
        listed = self.paginate(found)
        statuses, catalog = Statuses(self.specialist), catalog_of(self.specialist)
        has_guidance = any(each.definition.kind == "guidance" for each in catalog.skills.values())
        settings = settings_for_authors(self.specialist)
        return {
            "query": query,
            "archived": archived,
            "listed": listed,
            "skills": [(skill, statuses.of(skill)) for skill in listed],
            "replies_plainly": settings.replies_plainly,
            "guidance_is_unused": has_guidance and not settings.uses_guidance,
        }


def _mentions(skill: Skill, words: list[str]) -> bool:
    trigger = skill.draft.get("trigger")
    written = [skill.draft.get("description"), *(trigger.values() if type(trigger) is dict else ())]
    text = normalise(f"{skill.slug} {skill.name} {to_json([each for each in written if each])}")
    return all(word in text for word in words)


@page("use-guidance/", "use_guidance")
class UseGuidance(SpecialistPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        update_specialist(self.actor, self.specialist, {"prompt_assembler_enabled": True})
        return self.go_to(self.url("skills"), "Guidance is on.")


@page("toggle/", "toggle_skill")
class ToggleSkill(SkillPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        skill = publisher.toggle(self.actor, self.skill, request.POST.get("enabled") == "true")
        return self.render(
            "skills/skill_list/row.html",
            skill=skill,
            state=status_of(skill),
            replies_plainly=settings_for_authors(self.specialist).replies_plainly,
        )


@page("duplicate/", "duplicate_skill")
class DuplicateSkill(SkillPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        slug = free_skill_slug(self, f"{self.skill.slug}-copy")
        definition = {**self.skill.draft, "name": f"Copy of {self.skill.name}"[: limits.NAME_CHARS]}
        create_skill(self.actor, self.specialist, slug, definition, allow_errors=True)
        return self.go_to(self.url("editor", skill=slug), "This is the copy. It is not published.")


@page("archive/", "archive_skill")
class ArchiveSkill(SkillPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        archive_skill(self.actor, self.skill)
        return self.go_to(self.url("skills"), f"“{self.skill.name}” is archived.")


@page("archived/<uuid:id>/restore/", "restore_skill")
class RestoreSkill(SpecialistPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        skill = find(self.specialist.skills.all(), id=self.kwargs["id"])
        skill = restore_skill(self.actor, skill, free_skill_slug(self, skill.slug))
        done = f"“{skill.name}” is back, switched off. Switch it on when it is ready."
        return self.go_to(self.url("skills"), done)
