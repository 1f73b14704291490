"""The views that every route is built on. They admit the caller, so that no route can forget."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, ClassVar, TypeVar
from uuid import UUID

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from pydantic import BaseModel
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.request import Request
from rest_framework.views import APIView

from skills.api.authentication import actor_in
from skills.api.bearer import Bearer
from skills.api.wire import read_object
from skills.models import Specialist
from skills.models.tenancy import find
from skills.roles import Ability, Actor
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean_text
from skills.services.validation.parsing import parse

Body = TypeVar("Body", bound=BaseModel)


class OrganizationView(APIView):
    """A route under `orgs/{org}/`. Handlers answer with `Response(model)` and refuse by raising.

    A request is refused in this order: 401, 404 for another organization, 405, 403.
    """

    read: ClassVar[Ability] = Ability.READ  # needed for GET
    write: ClassVar[Ability] = Ability.AUTHOR  # needed for every other method

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    actor: Actor

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request._request.encoding:
            request._request.encoding = "utf-8"  # not a charset that the caller names
        super().initial(request, *args, **kwargs)
        self.actor = actor_in(request, kwargs["org"])
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))
        self.actor.require(self.read if self.is_reading else self.write)
        if request._request.META.get("QUERY_STRING"):
            self._check_query()

    @property
    def is_reading(self) -> bool:
        return self.request.method in ("GET", "HEAD")

    def query_parameters(self) -> Collection[str]:
        """Those that this request may have."""
        return ()

    def raw_body(self) -> dict[str, Any]:
        """For an action that validates its own input."""
        return read_object(self.request._request)

    def body(self, model: type[Body]) -> Body:
        return parse(model, self.raw_body(), is_new=True)

    def _check_query(self) -> None:
        known = self.query_parameters()
        for name, values in self.request.query_params.lists():
            if name not in known:
                takes = ", ".join(sorted(known)) or "none"
                raise Invalid.at(clean_text(name), f"Unknown parameter. This route takes {takes}.")
            if len(values) > 1:
                raise Invalid.at(name, "This may be given only once.")
            if len(values[0]) > (most := limits.QUERY_VALUE_CHARS):
                raise Invalid.at(name, f"This is longer than the limit of {most:,} characters.")
            if "\x00" in values[0]:
                raise Invalid.at(name, "This must not contain NUL.")


class SpecialistView(OrganizationView):
    """A route under `orgs/{org}/specialists/{specialist}/`."""

    specialist_id: UUID

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        known = request.auth.specialist_id if isinstance(request.auth, Bearer) else None
        self.specialist_id = known or self.specialist.id

    @cached_property
    def specialist(self) -> Specialist:
        """A turn needs only its id, which came with the key."""
        specialists = Specialist.objects.of(self.actor.organization_id)
        return find(specialists, slug=self.kwargs["specialist"])


def route(pattern: str, view: type[APIView], name: str) -> list[URLPattern]:
    """The pattern with and without its last slash: a redirect would lose a POST's body."""
    handler: Callable[..., HttpResponseBase] = view.as_view()
    return [path(pattern, handler, name=name), path(pattern.removesuffix("/"), handler)]
