"""What customers did, for reading."""

from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.filters import ExecutionFilters, TurnFilters
from executions.api.history_bodies import ExecutionDetail, ExecutionRecord, TurnRecord
from executions.models import Execution, Turn
from skills.api.base import OrganizationView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed, within_reach
from skills.models.tenancy import find


@extend_schema(tags=["history"])
class ExecutionsView(ListView):
    ordering = ("-started_at", "id")
    filters = ExecutionFilters

    @narrowed
    @extend_schema(operation_id="list_executions", responses=Page[ExecutionRecord])
    def get(self, request: Request, **path: str) -> Response:
        """Runs of flows, newest first."""
        executions = _executions(self.actor.organization_id).defer("version__definition")
        return self.page(executions, ExecutionRecord.of)


@extend_schema(tags=["history"])
class OneExecutionView(OrganizationView):
    @narrowed
    @extend_schema(operation_id="get_execution", responses=ExecutionDetail)
    def get(self, request: Request, id: UUID, **path: str) -> Response:
        """One run, with its version's steps and its turns."""
        execution = find(within_reach(self.actor, _executions(self.actor.organization_id)), pk=id)
        return Response(ExecutionDetail.with_turns(execution, _with_names(execution.turns)))


@extend_schema(tags=["history"])
class TurnsView(ListView):
    ordering = ("-created_at", "-number", "id")
    filters = TurnFilters

    @narrowed
    @extend_schema(operation_id="list_turns", responses=Page[TurnRecord])
    def get(self, request: Request, **path: str) -> Response:
        """Messages and what was decided about each, newest first."""
        return self.page(_with_names(Turn.objects.of(self.actor.organization_id)), TurnRecord.of)


def _executions(organization_id: UUID) -> QuerySet[Execution]:
    return (
        Execution.objects.of(organization_id)
        .select_related("specialist", "thread", "skill", "version")
        .defer("sealed", "specialist__stored_settings", "thread__sealed_turn", "skill__draft")
    )


def _with_names(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    return turns.select_related("specialist", "thread", "skill").defer(
        "specialist__stored_settings", "thread__sealed_turn", "skill__draft"
    )
