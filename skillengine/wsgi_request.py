"""A request that no `Content-Type` can break. Django reads that before any middleware runs."""

from typing import Any

from django.core.handlers import wsgi
from django.http.multipartparser import MultiPartParserError
from django.utils.http import parse_header_parameters


class Request(wsgi.WSGIRequest):
    def __init__(self, environ: dict[str, Any]) -> None:
        if ";" in (content_type := environ.get("CONTENT_TYPE", "")):
            environ["CONTENT_TYPE"] = _with_only_boundary(content_type)
        super().__init__(environ)

    def parse_file_upload(self, META: Any, post_data: Any) -> Any:
        try:
            return super().parse_file_upload(META, post_data)
        except (LookupError, UnicodeError):
            raise MultiPartParserError("A part names a charset that is not known.") from None


class Handler(wsgi.WSGIHandler):
    request_class = Request


def _with_only_boundary(content_type: str) -> str:
    """Queries and bodies are UTF-8. Django would decode them with any codec that is named."""
    media_type, _, parameters = content_type.partition(";")
    if media_type.strip().lower() != "multipart/form-data":
        return media_type
    try:
        boundary = parse_header_parameters(f";{parameters[:1_000]}")[1].get("boundary", "")
    except (LookupError, ValueError):
        return media_type
    return f'{media_type}; boundary="{boundary}"' if '"' not in boundary else media_type
