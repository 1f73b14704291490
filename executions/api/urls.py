"""The runtime and history routes, below an organization's address."""

from executions.api import history
from skills.api.base import route

_SPECIALIST = "specialists/<slug:specialist>/"

urlpatterns = [
    *route("executions/", history.ExecutionsView, "api-executions"),
    *route("executions/<uuid:id>/", history.OneExecutionView, "api-execution"),
    *route("turns/", history.TurnsView, "api-turns"),
]
