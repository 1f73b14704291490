from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from skills.api.base import OrganizationView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed, within_reach
from skills.api.skill_bodies import VersionBody
from skills.api.skills import SkillView
from skills.models import Version
from skills.models.skill import by_source_ref
from skills.models.tenancy import find


@extend_schema(tags=["versions"])
class VersionsView(SkillView, ListView):
    ordering = ("-number",)

    @extend_schema(operation_id="list_versions", responses=Page[VersionBody])
    def get(self, request: Request, **path: str) -> Response:
        """The skill's versions, newest first."""
        return self.page(self.skill().versions.all(), VersionBody.of)


@extend_schema(tags=["versions"])
class OneVersionView(SkillView):
    @extend_schema(operation_id="get_version", responses=VersionBody)
    def get(self, request: Request, number: int, **path: str) -> Response:
        """One version."""
        return Response(VersionBody.of(find(self.skill().versions.all(), number=number)))


@extend_schema(tags=["versions"])
class SourceRefView(OrganizationView):
    @narrowed
    @extend_schema(
        operation_id="resolve_source_ref",
        parameters=[
            OpenApiParameter(
                "source_ref", location="path", description="`<skill id>:<version number>`"
            )
        ],
        responses=VersionBody,
    )
    def get(self, request: Request, source_ref: str, **path: str) -> Response:
        """The version that one of a turn's `source_refs` names, even if its skill is archived."""
        versions = Version.objects.of(self.actor.organization_id).select_related("skill")
        named = within_reach(self.actor, versions).filter(by_source_ref(source_ref))
        return Response(VersionBody.of(find(named)))
