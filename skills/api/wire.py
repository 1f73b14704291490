"""JSON in and JSON out, whatever `Content-Type` and `Accept` say."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import HttpRequest
from pydantic_core import to_json
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from skills.services.errors import Invalid
from skills.services.validation.cleaning import parse_request


class PydanticRenderer(BaseRenderer):
    """Renders a pydantic model, or plain data."""

    media_type, format, charset = "application/json", "json", None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else to_json(data)


class FirstRenderer(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def read_object(request: HttpRequest) -> dict[str, Any]:
    """The body, cleaned. An empty one is `{}`."""
    if request.content_type == "multipart/form-data":  # the CSRF check may have consumed it
        raise Invalid.at("", "Send JSON, not a form.")
    body = request.body
    data = parse_request(body) if body.strip() else {}
    if not isinstance(data, dict):
        raise Invalid.at("", "The body must be a JSON object.")
    return data
