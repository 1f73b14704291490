from datetime import datetime
from typing import Any, Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.tools import create_tool, delete_tool, rotate_secret, update_tool
from skills.api.base import OrganizationView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed, within_reach
from skills.models import Tool
from skills.models.tenancy import find
from skills.services.validation.parsing import Strict
from skills.tools import ToolSpec


class ToolBody(BaseModel):
    """A tool. Its headers' values and its signing secret are never read back."""

    id: UUID
    name: str
    description: str
    parameters: dict[str, Any] | None
    url: str
    function: str
    method: str
    header_names: list[str]
    timeout_seconds: float
    read_only: bool
    idempotent: bool
    created_at: datetime

    @classmethod
    def of(cls, tool: Tool) -> Self:
        return cls.model_validate(tool, from_attributes=True)


class NewToolBody(ToolBody):
    """A tool, with the secret that its calls are signed with."""

    signing_secret: str


@extend_schema(tags=["tools"])
class ToolsView(ListView):
    ordering = ("name",)

    @narrowed
    @extend_schema(operation_id="list_tools", responses=Page[ToolBody])
    def get(self, request: Request, **path: str) -> Response:
        """The organization's tools, by name."""
        return self.page(Tool.objects.of(self.actor.organization_id), ToolBody.of)

    @extend_schema(operation_id="create_tool", request=ToolSpec, responses={201: NewToolBody})
    def post(self, request: Request, **path: str) -> Response:
        """Create a tool. Its `signing_secret` is not shown again."""
        tool, _ = create_tool(self.actor, self.raw_body())
        return Response(NewToolBody.of(tool), status=201)


@extend_schema(tags=["tools"])
class OneToolView(OrganizationView):
    def tool(self) -> Tool:
        tools = Tool.objects.of(self.actor.organization_id)
        return find(within_reach(self.actor, tools), name=self.kwargs["name"])

    @narrowed
    @extend_schema(operation_id="get_tool", responses=ToolBody)
    def get(self, request: Request, **path: str) -> Response:
        """One tool."""
        return Response(ToolBody.of(self.tool()))

    @extend_schema(operation_id="update_tool", request=ToolSpec, responses=ToolBody)
    def patch(self, request: Request, **path: str) -> Response:
        """Replace the fields that are sent. The name cannot change."""
        return Response(ToolBody.of(update_tool(self.actor, self.tool(), self.raw_body())))

    @extend_schema(operation_id="delete_tool", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Unbind and delete the tool, unless a live flow calls it."""
        delete_tool(self.actor, self.tool())
        return Response(status=204)


@extend_schema(tags=["tools"])
class RotateSecretView(OrganizationView):
    @extend_schema(operation_id="rotate_tool_secret", request=None, responses=NewToolBody)
    def post(self, request: Request, **path: str) -> Response:
        """Make a new signing secret. Calls are also signed with the old one for 24 hours."""
        tool = find(Tool.objects.of(self.actor.organization_id), name=self.kwargs["name"])
        self.body(Strict)  # refuses any key
        return Response(NewToolBody.of(rotate_secret(self.actor, tool)))
