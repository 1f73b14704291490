"""The names and kinds of what hosts have sent with messages lately. Nothing of it is stored."""

from django.db.models import TextField
from django.db.models.functions import Cast, Length

from executions.models import Turn
from skills.models import Specialist
from skills.services import limits
from skills.services.shapes.shape import Shape, shape_of


def recent_shapes(specialist: Specialist) -> dict[str, Shape]:
    """Of `context` and `classification`, in a fixed number of the latest turns."""
    turns = Turn.across_organizations
    latest = turns.filter(specialist=specialist).order_by("-created_at").values("pk")
    requests = list(
        turns.filter(pk__in=latest[: limits.TURNS_SAMPLED])
        .alias(size=Length(Cast("request", TextField())))
        .filter(size__lte=limits.SAMPLED_REQUEST_CHARS)
        .values_list("request", flat=True)
    )
    return {
        root: shape_of(*(request.get(root) for request in requests))
        for root in ("context", "classification")
    }
