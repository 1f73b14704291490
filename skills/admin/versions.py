"""A skill's versions: their history, their differences, and going back to one."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse

from skills.actions.publishing.publisher import roll_back, unpublish
from skills.actions.skills import save_draft
from skills.admin.base import SkillPage, page
from skills.catalog.status import status_of
from skills.editor.diff import compare
from skills.models import AuditEntry, Version
from skills.models.tenancy import find
from skills.services.definition import Definition
from skills.services.errors import Invalid, NotFound, StaleRevision
from skills.services.validation.parsing import parse

_PAGE_SIZE = 25
_REPUBLISHES_SHOWN = 10  # of each version


class VersionsBase(SkillPage):
    def version(self, number: object) -> Version:
        if not (str(number).isdecimal() and len(str(number)) < 10):
            raise NotFound("There is no such version.")
        return find(self.skill.versions.all(), number=number)

    def definition_of(self, version: Version) -> Definition:
        if definition := version.read_or_none():
            return definition
        raise Invalid.at("", f"Version {version.number} is damaged and unreadable.")


@page("versions/", "versions")
class VersionsPage(VersionsBase):
    template = "skills/publishing/versions.html"

    def context(self) -> dict[str, Any]:
        versions = self.skill.versions.defer("definition").order_by("-number")
        listed = self.paginate(versions, _PAGE_SIZE)
        again = self._republishes(list(listed))
        return {
            "state": status_of(self.skill),
            "listed": listed,
            "versions": [(version, again.get(version.number)) for version in listed],
        }

    def _republishes(self, newest_first: list[Version]) -> dict[int, list[AuditEntry]]:
        """A version keeps its first note. Those of the later times are in the audit log."""
        if not newest_first:
            return {}
        entries = self.rows(AuditEntry).filter(
            subject_id=self.skill.pk,
            action__in=("skill.publish", "skill.roll_back"),
            created_at__gte=newest_first[-1].created_at,
        )
        by_version = defaultdict(list)
        for entry in entries.order_by("created_at"):
            by_version[entry.details.get("version")].append(entry)
        return {number: times[1:][-_REPUBLISHES_SHOWN:] for number, times in by_version.items()}


@page("versions/compare/", "compare_versions")
class ComparePage(VersionsBase):
    """`from` and `to` are each a version's number or `draft`; `from` may be 0, for nothing."""

    template = "skills/publishing/compare.html"

    def context(self) -> dict[str, Any]:
        live = self.skill.published.number if self.skill.published else 0
        old, new = self.request.GET.get("from", str(live)), self.request.GET.get("to", "draft")
        numbers = self.skill.versions.order_by("-number").values_list("number", flat=True)
        sides = {str(each): f"Version {each}{' (live)' * (each == live)}" for each in numbers}
        context = {
            "state": status_of(self.skill),
            "sides": {"draft": "The draft", **sides},
            "old": old,
            "new": new,
        }
        try:
            sections = compare(None if old == "0" else self._side(old), self._side(new))
        except Invalid as unreadable:
            return context | {"obstacle": str(unreadable)}
        return context | {"sections": sections}

    def _side(self, name: str) -> Definition:
        if name != "draft":
            return self.definition_of(self.version(name))
        language = self.specialist.settings.default_language
        try:
            return parse(Definition, self.skill.draft, default_language=language)
        except Invalid:
            reason = "The draft is too unfinished to compare. The editor marks what to fix."
            raise Invalid.at("", reason) from None


@page("versions/<int:number>/roll-back/", "roll_back")
class RollBack(VersionsBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        version = self.version(self.kwargs["number"])
        self.definition_of(version)
        skill = roll_back(self.actor, self.skill, version.number)
        state = "live" if skill.enabled else "published, but the skill is switched off"
        done = f"Version {version.number} is {state}. The draft is as it was."
        return self.go_to(self.url("versions"), done)


@page("versions/<int:number>/copy/", "copy_to_draft")
class CopyToDraft(VersionsBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        version = self.version(self.kwargs["number"])
        definition = self.definition_of(version).expanded()
        try:
            if request.POST.get("revision") != str(self.skill.revision):
                raise StaleRevision
            revision = self.skill.revision
            save_draft(self.actor, self.skill, definition, revision=revision, allow_errors=True)
        except StaleRevision:
            raise StaleRevision(
                "The draft has changed since you opened this page. Look at it, then try again."
            ) from None
        return self.go_to(self.url("editor"), f"The draft is a copy of version {version.number}.")


@page("unpublish/", "unpublish")
class Unpublish(SkillPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        unpublish(self.actor, self.skill)
        return self.go_to(self.url("versions"), "Unpublished. Customers no longer get this skill.")
