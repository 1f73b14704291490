from datetime import datetime
from typing import Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.model_connections import create_connection, delete_connection, update_connection
from skills.api.base import OrganizationView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed, within_reach
from skills.language_models.providers import Provider
from skills.language_models.spec import ModelConnectionSpec
from skills.models import ModelConnection
from skills.models.tenancy import find


class ModelConnectionBody(BaseModel):
    """A connection to a language model. Its API key is never read back."""

    id: UUID
    name: str
    provider: Provider
    model: str
    base_url: str
    has_api_key: bool
    timeout_seconds: float
    created_at: datetime

    @classmethod
    def of(cls, connection: ModelConnection) -> Self:
        return cls.model_validate(connection, from_attributes=True)


@extend_schema(tags=["models"])
class ModelsView(ListView):
    ordering = ("name",)

    @narrowed
    @extend_schema(operation_id="list_models", responses=Page[ModelConnectionBody])
    def get(self, request: Request, **path: str) -> Response:
        """The organization's model connections, by name."""
        rows = ModelConnection.objects.of(self.actor.organization_id)
        return self.page(rows, ModelConnectionBody.of)

    @extend_schema(
        operation_id="create_model",
        request=ModelConnectionSpec,
        responses={201: ModelConnectionBody},
    )
    def post(self, request: Request, **path: str) -> Response:
        """Create a model connection. Nothing is sent to the provider."""
        connection = create_connection(self.actor, self.raw_body())
        return Response(ModelConnectionBody.of(connection), status=201)


@extend_schema(tags=["models"])
class OneModelView(OrganizationView):
    def connection(self) -> ModelConnection:
        rows = ModelConnection.objects.of(self.actor.organization_id)
        return find(within_reach(self.actor, rows), name=self.kwargs["name"])

    @narrowed
    @extend_schema(operation_id="get_model", responses=ModelConnectionBody)
    def get(self, request: Request, **path: str) -> Response:
        """One model connection."""
        return Response(ModelConnectionBody.of(self.connection()))

    @extend_schema(
        operation_id="update_model", request=ModelConnectionSpec, responses=ModelConnectionBody
    )
    def patch(self, request: Request, **path: str) -> Response:
        """Replace the fields that are sent. The name cannot change while a specialist uses it."""
        connection = update_connection(self.actor, self.connection(), self.raw_body())
        return Response(ModelConnectionBody.of(connection))

    @extend_schema(operation_id="delete_model", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Delete the connection, unless a specialist uses it."""
        delete_connection(self.actor, self.connection())
        return Response(status=204)
