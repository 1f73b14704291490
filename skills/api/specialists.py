from datetime import datetime
from typing import Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import ConfigDict
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.specialists import SpecialistSpec, create_specialist, update_specialist
from skills.api.base import SpecialistView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed
from skills.models import Specialist
from skills.services.settings import SpecialistSettings


class SpecialistBody(SpecialistSettings):
    """A specialist. Every setting is present."""

    model_config = ConfigDict(extra="ignore")

    id: UUID
    slug: str
    name: str
    created_at: datetime

    @classmethod
    def of(cls, row: Specialist) -> Self:
        settings = row.settings.model_dump()
        return cls(id=row.id, slug=row.slug, name=row.name, created_at=row.created_at, **settings)


@extend_schema(tags=["specialists"])
class SpecialistsView(ListView):
    ordering = ("slug",)

    @narrowed
    @extend_schema(operation_id="list_specialists", responses=Page[SpecialistBody])
    def get(self, request: Request, **path: str) -> Response:
        """The organization's specialists, by slug."""
        return self.page(Specialist.objects.of(self.actor.organization_id), SpecialistBody.of)

    @extend_schema(
        operation_id="create_specialist", request=SpecialistSpec, responses={201: SpecialistBody}
    )
    def post(self, request: Request, **path: str) -> Response:
        """Create a specialist. Only `slug` is required."""
        specialist = create_specialist(self.actor, self.raw_body())
        return Response(SpecialistBody.of(specialist), status=201)


@extend_schema(tags=["specialists"])
class OneSpecialistView(SpecialistView):
    @extend_schema(operation_id="get_specialist", responses=SpecialistBody)
    def get(self, request: Request, **path: str) -> Response:
        """One specialist, with its settings."""
        return Response(SpecialistBody.of(self.specialist))

    @extend_schema(
        operation_id="update_specialist", request=SpecialistSpec, responses=SpecialistBody
    )
    def patch(self, request: Request, **path: str) -> Response:
        """Replace the settings that are sent. A tool that a live flow calls cannot be unbound."""
        specialist = update_specialist(self.actor, self.specialist, self.raw_body())
        return Response(SpecialistBody.of(specialist))
