from collections.abc import Collection

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.outcomes.reports import DEFAULT_DAYS, OutcomeReport, reports_of
from skills.api.base import SpecialistView
from skills.services import limits
from skills.services.errors import Invalid

_LENGTHS = {str(days): days for days in range(1, limits.OUTCOME_DAYS + 1)}
_DAYS = OpenApiParameter(
    "days",
    {"type": "integer", "minimum": 1, "maximum": limits.OUTCOME_DAYS},
    default=DEFAULT_DAYS,
    description="How many days, the last of which is today.",
)


@extend_schema(tags=["evidence"])
class OutcomesView(SpecialistView):
    def query_parameters(self) -> Collection[str]:
        return ("days",)

    @extend_schema(operation_id="get_outcomes", parameters=[_DAYS], responses=OutcomeReport)
    def get(self, request: Request, **path: str) -> Response:
        """How conversations ended, in all and by day, as the home page shows it."""
        if not (length := _LENGTHS.get(request.query_params.get("days", str(DEFAULT_DAYS)))):
            raise Invalid.at("days", f"Give a whole number from 1 to {limits.OUTCOME_DAYS}.")
        return Response(reports_of([self.specialist], length)[0])
