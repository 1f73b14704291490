"""Teaches drf-spectacular about pydantic bodies, keys, filters and errors."""

from typing import Any

import django_filters
from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse

from skills.api import listing, problems
from skills.services import limits

_FILTER_TYPES = {
    listing.FlagFilter: OpenApiTypes.BOOL,
    django_filters.UUIDFilter: OpenApiTypes.UUID,
    django_filters.IsoDateTimeFilter: OpenApiTypes.DATETIME,
}


class AutoSchema(openapi.AutoSchema):
    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # a list's `Page` model is its whole answer

    def get_override_parameters(self) -> list[Any]:
        if not isinstance(self.view, listing.ListView) or self.method != "GET":
            return []
        size = {"type": "integer", "minimum": 1, "maximum": listing.LARGEST_PAGE}
        return [
            OpenApiParameter("cursor", description="From `next` or `previous`."),
            OpenApiParameter("page_size", size, default=listing.PAGE_SIZE),
            *(_parameter(*named) for named in self.view.filters.base_filters.items()),
        ]

    def _get_parameters(self) -> list[dict[str, Any]]:
        parameters = super()._get_parameters()
        for parameter in (each for each in parameters if each["in"] == "query"):
            if parameter["schema"].get("type") == "string" and "enum" not in parameter["schema"]:
                parameter["schema"].setdefault("maxLength", limits.QUERY_VALUE_CHARS)
            if isinstance(self.view, listing.ListView):
                parameter["allowEmptyValue"] = True  # it counts as not given
        return parameters

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        error = OpenApiResponse(problems.ProblemDetails, "An error")
        described = self._get_response_for_code(error, "default", [problems.MEDIA_TYPE])  # type: ignore[no-untyped-call]
        wait = {"description": "Seconds", "required": True, "schema": {"type": "integer"}}
        throttled = {**described, "description": "Over a rate limit"}
        throttled["headers"] = {"Retry-After": wait}
        return {**super()._get_response_bodies(direction), "429": throttled, "default": described}


class PydanticSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Models in the form that callers write. The stock extension gives the expanded one."""

    target_class = "pydantic.BaseModel"
    match_subclasses = True
    priority = 1

    def get_name(self, auto_schema: openapi.AutoSchema, direction: Direction) -> str:
        name = str(self.target.__name__)
        return f"{name}Changes" if _is_patch(auto_schema, direction) else name

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: Direction) -> str:
        return self.get_name(auto_schema, direction)

    def map_serializer(
        self, auto_schema: openapi.AutoSchema, direction: Direction
    ) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}"
        )
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        if _is_patch(auto_schema, direction):
            # A client that filled in defaults would reset what it did not mean to change.
            schema.pop("required", None)
            for field in schema["properties"].values():
                field.pop("default", None)
        return schema


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "skills.api.authentication.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class SessionScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "skills.api.authentication.SessionAuthentication"
    name = "session"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, Any]:
        description = "A login to the admin. Writes also need the `X-CSRFToken` header."
        return {"type": "apiKey", "in": "cookie", "name": "sessionid", "description": description}


def with_last_slash(endpoints: list[Any]) -> list[Any]:
    """Each route answers with and without it, but is listed once."""
    return [endpoint for endpoint in endpoints if endpoint[0].endswith("/")]


def _is_patch(auto_schema: openapi.AutoSchema, direction: Direction) -> bool:
    return direction == "request" and auto_schema.method == "PATCH"


def _parameter(name: str, filter_: django_filters.Filter) -> OpenApiParameter:
    kinds = (kind for class_, kind in _FILTER_TYPES.items() if isinstance(filter_, class_))
    return OpenApiParameter(
        name,
        next(kinds, OpenApiTypes.STR),
        description=filter_.extra.get("help_text", ""),
        enum=[value for value, _ in filter_.extra.get("choices", [])] or None,
    )
