"""What a key that is limited to one specialist reaches.

It fails closed: a route of the whole organization refuses such a key unless it is `@narrowed`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.request import Request

from skills.api.bearer import Bearer
from skills.models import ModelConnection, Specialist, Tool
from skills.roles import Actor
from skills.services.errors import Forbidden, NotFound

Handler = TypeVar("Handler", bound=Callable[..., Any])
M = TypeVar("M", bound=Model)

# For the tables that have no `specialist` of their own.
_WAY_TO_SPECIALIST = {
    "specialist": "pk",
    "version": "skill__specialist",
    "channelmessage": "conversation__specialist",
}


def narrowed(handler: Handler) -> Handler:
    """Marks a handler that finds its rows through `within_reach`, as `ListView.page` does."""
    handler.is_narrowed = True  # type: ignore[attr-defined]
    return handler


def require_in_scope(request: Request, bearer: Bearer) -> None:
    if bearer.actor.specialist_id is None:
        return
    context = request.parser_context or {}
    if "specialist" in context["kwargs"]:
        if bearer.specialist_id != bearer.actor.specialist_id:
            raise NotFound("There is no such specialist.")
        return
    handler = getattr(context["view"], str(request.method).lower(), None)
    if handler and not hasattr(handler, "is_narrowed"):
        raise Forbidden("This key is limited to one specialist, and this concerns them all.")


def within_reach(actor: Actor, rows: QuerySet[M]) -> QuerySet[M]:
    """For a limited key, its specialist's rows, or the tools and models that it uses."""
    if actor.specialist_id is None:
        return rows
    if rows.model in (Tool, ModelConnection):
        specialist = Specialist.objects.of(actor.organization_id).get(pk=actor.specialist_id)
        names = specialist.used_tool_names if rows.model is Tool else specialist.model_names
        return rows.filter(name__in=names)
    way = _WAY_TO_SPECIALIST.get(str(rows.model._meta.model_name), "specialist")
    return rows.filter(**{way: actor.specialist_id})
