"""The routes that a host calls while its model answers under guidance."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.requests import CallToolRequest, CheckReplyRequest
from executions.api.runtime import RuntimeView
from executions.runtime.host_calls import call_for_host
from executions.runtime.responses import ReplyCheck, ToolAnswer
from skills.catalog.live import catalog_of, referenced_versions
from skills.models import Tool
from skills.models.tenancy import find
from skills.services.errors import Forbidden
from skills.services.rules.guidance_use import offers_tool, violations


@extend_schema(tags=["runtime"])
class CallToolView(RuntimeView):
    @extend_schema(operation_id="call_tool", request=CallToolRequest, responses=ToolAnswer)
    def post(self, request: Request, **path: str) -> Response:
        """Call a tool for the host's model, if the guidance that it was given offers it."""
        body, organization_id = self.body(CallToolRequest), self.actor.organization_id
        versions = referenced_versions(self.specialist, body.source_refs)
        if not offers_tool(catalog_of(self.specialist), versions, body.name):
            raise Forbidden(f'None of these skills is live and offers the tool "{body.name}".')
        tool = find(Tool.objects.of(organization_id), name=body.name)
        result = call_for_host(tool, body.arguments, body.call_id)
        return Response(ToolAnswer(ok=result.ok, result=result.value))


@extend_schema(tags=["runtime"])
class CheckReplyView(RuntimeView):
    @extend_schema(operation_id="check_reply", request=CheckReplyRequest, responses=ReplyCheck)
    def post(self, request: Request, **path: str) -> Response:
        """Test a model's draft against the red-line patterns of the guidance that it was given."""
        body = self.body(CheckReplyRequest)
        crossed = violations(body.text, referenced_versions(self.specialist, body.source_refs))
        return Response(ReplyCheck(ok=not crossed, violations=crossed))
