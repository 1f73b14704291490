"""What customers did, for reading."""

from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.filters import ExecutionFilters, TurnFilters
from executions.api.history_bodies import ExecutionDetail, ExecutionRecord, TurnRecord
from executions.api.paging import HistoryListView
from executions.models import Execution, Turn
from skills.api.base import OrganizationView
from skills.api.listing import Page
from skills.api.scope import narrowed, within_reach
from skills.models.tenancy import find


@extend_schema(tags=["history"])
class ExecutionsView(HistoryListView):
    ordering = ("-started_at", "id")
    filters = ExecutionFilters
    large_columns = ("collected_data", "state")

    @narrowed
    @extend_schema(operation_id="list_executions", responses=Page[ExecutionRecord])
    def get(self, request: Request, **path: str) -> Response:
        """Runs of flows, newest first."""
        executions = _with_owners(Execution.across_organizations.defer("version__definition"))
        return self.history_page(executions, ExecutionRecord.of)


@extend_schema(tags=["history"])
class OneExecutionView(OrganizationView):
    @narrowed
    @extend_schema(operation_id="get_execution", responses=ExecutionDetail)
    def get(self, request: Request, id: UUID, **path: str) -> Response:
        """One run, with its version's steps and its turns."""
        runs = within_reach(self.actor, Execution.objects.of(self.actor.organization_id))
        execution = find(_with_owners(runs), pk=id)
        return Response(ExecutionDetail.with_turns(execution, _with_names(execution.turns)))


@extend_schema(tags=["history"])
class TurnsView(HistoryListView):
    ordering = ("-created_at", "-number", "id")
    filters = TurnFilters
    large_columns = ("text", "request", "response", "trace")

    @narrowed
    @extend_schema(operation_id="list_turns", responses=Page[TurnRecord])
    def get(self, request: Request, **path: str) -> Response:
        """Messages and what was decided about each, newest first."""
        return self.history_page(_with_names(Turn.across_organizations.all()), TurnRecord.of)


def _with_owners(runs: QuerySet[Execution]) -> QuerySet[Execution]:
    return runs.select_related("specialist", "thread", "skill", "version").defer(
        "sealed", "specialist__stored_settings", "thread__sealed_turn", "skill__draft"
    )


def _with_names(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    return turns.select_related("specialist", "thread", "skill").defer(
        "specialist__stored_settings", "thread__sealed_turn", "skill__draft"
    )
