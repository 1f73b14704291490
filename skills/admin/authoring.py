"""Specialists, skills, versions and tools."""

from functools import partial

from django.contrib import admin
from django.utils.html import format_html_join

from skills.actions import publishing
from skills.actions.skills import archive_skill
from skills.actions.tools import delete_tool
from skills.admin import forms
from skills.admin.base import ScopedAdmin, list_action
from skills.admin.sites import site
from skills.models import Skill, Specialist, Tool, Version
from skills.roles import Actor
from skills.services.errors import Invalid
from skills.status import status_of


@admin.register(Specialist, site=site)
class SpecialistAdmin(ScopedAdmin):
    add_form, edit_form = forms.NewSpecialistForm, forms.SpecialistForm
    list_display = ("name", "slug", "organization")
    list_filter = ("organization",)
    search_fields = ordering = ("name", "slug")
    fields = ("slug", "organization", "stored_settings")


@admin.register(Skill, site=site)
class SkillAdmin(ScopedAdmin):
    add_form, edit_form = forms.NewSkillForm, forms.SkillForm
    actions = [
        list_action("publish", "Published", publishing.publish),
        list_action("unpublish", "Unpublished", publishing.unpublish),
        list_action("enable", "Enabled", partial(publishing.toggle, enabled=True)),
        list_action("disable", "Disabled", partial(publishing.toggle, enabled=False)),
        list_action("archive", "Archived", archive_skill),
    ]
    list_display = ("slug", "state", "published", "specialist", "organization")
    list_filter = ("organization", "specialist", "enabled")
    search_fields = ("slug",)
    ordering = ("sort_key",)
    fields = (*list_display[1:], "revision", "checks", "draft")

    def state(self, skill: Skill) -> str:
        if skill.archived_at:
            return "Archived"
        if not skill.published:
            return "Not published"
        try:
            skill.published.read()
        except Invalid:
            return "⚠ Damaged: the published version is not served"
        return "Live" if skill.enabled else "Disabled"

    def checks(self, skill: Skill) -> str:
        try:
            status = status_of(skill)
        except Invalid as error:
            return f"The specialist's settings are damaged: {error}"
        lines = [
            *(f"Error: {problem}" for problem in status.errors),
            *(f"Warning: {problem}" for problem in status.warnings),
        ]
        if status.has_unpublished_changes:
            lines.append("The draft has unpublished changes.")
        return format_html_join("", "<div>{}</div>", zip(lines))


def _roll_back(actor: Actor, version: Version) -> None:
    publishing.roll_back(actor, version.skill, version.number)


@admin.register(Version, site=site)
class VersionAdmin(ScopedAdmin):
    actions = [list_action("roll_back", "Rolled back", _roll_back)]
    list_display = ("__str__", "skill", "specialist", "published", "author", "note", "created_at")
    list_select_related = ("skill__specialist",)
    list_filter = ("organization",)
    search_fields = ("skill__slug",)
    ordering = ("-created_at",)
    fields = (*list_display[1:], "definition")

    def specialist(self, version: Version) -> Specialist:
        return version.skill.specialist

    @admin.display(boolean=True)
    def published(self, version: Version) -> bool:
        return version.skill.published_id == version.pk


@admin.register(Tool, site=site)
class ToolAdmin(ScopedAdmin):
    add_form, edit_form = forms.NewToolForm, forms.ToolForm
    actions = [list_action("delete", "Deleted", delete_tool)]
    list_display = ("name", "method", "url", "function", "organization")
    list_filter = ("organization",)
    search_fields = ordering = ("name",)
    fields = (*list_display[1:], "description", "header_names", "timeout_seconds", "parameters")

    def header_names(self, tool: Tool) -> str:
        return ", ".join(tool.headers)
