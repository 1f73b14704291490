from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.publishing import publisher
from skills.actions.skills import archive_skill, create_skill, save_draft
from skills.api.base import SpecialistView
from skills.api.listing import Filters, FlagFilter, ListView, Page
from skills.api.skill_bodies import NewDraft, NewSkill, Publication, SkillBody, Toggle
from skills.catalog.status import Statuses, status_of
from skills.models import Skill, Specialist
from skills.models.skill import LIVE
from skills.models.tenancy import find
from skills.services.definition import Definition
from skills.services.definition.limiting import require_within_limits
from skills.services.validation.parsing import Strict


class SkillFilters(Filters):
    enabled = FlagFilter()
    live = FlagFilter(method="filter_live", help_text="Published and enabled.")

    def filter_live(self, skills: QuerySet[Skill], name: str, live: bool) -> QuerySet[Skill]:
        return skills.filter(LIVE if live else ~LIVE)


class SkillView(SpecialistView):
    """A route under `skills/{slug}/`."""

    def skill(self) -> Skill:
        return find(_skills_of(self.specialist), slug=self.kwargs["slug"])


@extend_schema(tags=["skills"])
class SkillsView(SpecialistView, ListView):
    ordering = ("sort_key",)
    filters = SkillFilters

    @extend_schema(operation_id="list_skills", responses=Page[SkillBody])
    def get(self, request: Request, **path: str) -> Response:
        """The specialist's skills, by the draft's priority, then by slug."""
        statuses = Statuses(self.specialist)
        return self.page(_skills_of(self.specialist), lambda s: SkillBody.of(s, statuses.of(s)))

    @extend_schema(operation_id="create_skill", request=NewSkill, responses={201: SkillBody})
    def post(self, request: Request, **path: str) -> Response:
        """Create a skill as a draft, or with `publish`, live at once."""
        body = self.body(NewSkill)
        require_within_limits(Definition, body.definition)
        skill = create_skill(self.actor, self.specialist, **dict(body))
        return _answer(skill, status=201)


@extend_schema(tags=["skills"])
class OneSkillView(SkillView):
    @extend_schema(operation_id="get_skill", responses=SkillBody)
    def get(self, request: Request, **path: str) -> Response:
        """One skill, with its draft."""
        return _answer(self.skill())

    @extend_schema(operation_id="save_draft", request=NewDraft, responses=SkillBody)
    def put(self, request: Request, **path: str) -> Response:
        """Replace the draft. Customers see no change unless `publish` is true."""
        skill, body = self.skill(), self.body(NewDraft)
        require_within_limits(Definition, body.definition, skill.draft)
        return _answer(save_draft(self.actor, skill, **dict(body)))

    @extend_schema(operation_id="archive_skill", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Archive the skill. Its history stays, and its slug is free again."""
        archive_skill(self.actor, self.skill())
        return Response(status=204)


@extend_schema(tags=["skills"])
class PublishView(SkillView):
    @extend_schema(operation_id="publish_skill", request=Publication, responses=SkillBody)
    def post(self, request: Request, **path: str) -> Response:
        """Publish the draft, or with `version`, roll back."""
        skill, asked = self.skill(), self.body(Publication)
        if asked.version is None:
            skill = publisher.publish(
                self.actor, skill, note=asked.note, revision=asked.revision, force=asked.force
            )
        else:
            skill = publisher.roll_back(
                self.actor, skill, asked.version, note=asked.note, revision=asked.revision
            )
        return _answer(skill)


@extend_schema(tags=["skills"])
class UnpublishView(SkillView):
    @extend_schema(operation_id="unpublish_skill", request=None, responses=SkillBody)
    def post(self, request: Request, **path: str) -> Response:
        """Stop serving the skill. Its versions stay."""
        skill = self.skill()
        self.body(Strict)  # refuses any key
        return _answer(publisher.unpublish(self.actor, skill))


@extend_schema(tags=["skills"])
class ToggleView(SkillView):
    @extend_schema(operation_id="toggle_skill", request=Toggle, responses=SkillBody)
    def put(self, request: Request, **path: str) -> Response:
        """Switch the skill on or off, keeping its published version."""
        return _answer(publisher.toggle(self.actor, self.skill(), self.body(Toggle).enabled))


def _skills_of(specialist: Specialist) -> QuerySet[Skill]:
    return specialist.skills.filter(archived_at__isnull=True).select_related("published")


def _answer(skill: Skill, status: int = 200) -> Response:
    return Response(SkillBody.of(skill, status_of(skill)), status=status)
