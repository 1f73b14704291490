from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.insights.explaining import Explanation, explain
from executions.models import Turn
from skills.api.base import OrganizationView
from skills.api.scope import narrowed, within_reach
from skills.models.tenancy import find
from skills.services.errors import Invalid


@extend_schema(tags=["evidence"])
class ExplainView(OrganizationView):
    def query_parameters(self) -> list[str]:
        return ["skill"]

    @narrowed
    @extend_schema(
        operation_id="explain_turn",
        parameters=[OpenApiParameter("skill", required=True, description="A slug.")],
        responses=Explanation,
    )
    def get(self, request: Request, id: UUID, **path: str) -> Response:
        """Why the skill did or did not take this turn, as things stood at that moment."""
        turn = find(within_reach(self.actor, Turn.objects.of(self.actor.organization_id)), pk=id)
        if not (slug := request.query_params.get("skill")):
            raise Invalid.at("skill", "This is required.")
        return Response(explain(turn, slug))
