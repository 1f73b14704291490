"""A tool as its author writes it."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from skills.services import limits
from skills.services.definition.fields import Name, ToolName
from skills.services.flow.tool_schema import schema_fault
from skills.services.validation.cleaning import json_bytes
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit
from skills.tools.guard import IN_THE_CLEAR, exposes_headers
from skills.tools.request import PLACEHOLDER, RESERVED_HEADERS

_SCHEMA_BYTES = 32 * 1024
_HOST = re.compile(rb"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+")


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    if json_bytes(schema) > _SCHEMA_BYTES:
        raise ValueError(f"This is larger than the limit of {_SCHEMA_BYTES // 1024} KB.")
    if fault := schema_fault(schema):
        raise ValueError(f"This is not a usable JSON Schema: {fault}.")
    return schema


def _registered(name: str) -> str:
    if name and name not in settings.SKILLENGINE_PYTHON_TOOLS:
        raise ValueError("No function of this name is registered in SKILLENGINE_PYTHON_TOOLS.")
    return name


def valid_url(url: str) -> str:
    if not url:
        return url
    if " " in url or not url.isprintable():
        raise ValueError("A URL cannot hold spaces or control characters.")
    try:
        parts = urlsplit(url)
        port = parts.port
        host = httpx.Request("GET", url).url.raw_host  # a request also checks international names
    except (ValueError, httpx.InvalidURL):
        raise ValueError("This URL's host or port is not valid.") from None
    if parts.scheme not in ("http", "https"):
        raise ValueError("This must start with http:// or https://.")
    if "@" in parts.netloc:
        raise ValueError("Put credentials in headers, which are encrypted, and not in the URL.")
    if "#" in url:
        raise ValueError("The part after # is never sent. Leave it out, or write %23.")
    if re.search("[{}]", parts.netloc + parts.query):
        raise ValueError("An {argument} may stand only in the URL's path.")
    if re.search("[{}]", PLACEHOLDER.sub("", parts.path)):
        raise ValueError("Braces must hold one argument's name, as {order_id} or {order.id}.")
    if not _HOST.fullmatch(host) or port == 0:
        raise ValueError("This URL's host or port is not valid.")
    return url


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name):
        raise ValueError("This is not a header name. Use letters, digits and hyphens.")
    if name.lower() in RESERVED_HEADERS:
        raise ValueError("The engine controls this header.")
    return name


def _header_value(value: str) -> str:
    if not re.fullmatch(r"[ -~]*", value) or value != value.strip():
        raise ValueError("Use printable ASCII on one line, with no space at either end.")
    return value


Schema = Annotated[dict[str, Any], AfterValidator(_schema), Limit(limits.ITEMS)]
HeaderName = Annotated[Name, AfterValidator(_header_name)]
HeaderValue = Annotated[str, Field(max_length=8_192), AfterValidator(_header_value)]
Headers = Annotated[dict[HeaderName, HeaderValue], Limit(limits.TOOL_HEADERS)]


class ToolSpec(Strict):
    """An HTTP endpoint (`url`), or a Python function that the installation registers."""

    name: ToolName
    description: str = Field(default="", max_length=10_000)
    parameters: Schema | None = None
    # The validators below read `function`, so it comes before `url` and `headers`.
    function: Annotated[Name, AfterValidator(_registered)] = ""
    url: Annotated[
        str, Field(max_length=2_000, validate_default=True), AfterValidator(valid_url)
    ] = ""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    headers: Headers = Field(default={}, repr=False)
    timeout_seconds: float = Field(default=10, gt=0, le=limits.TOOL_CALL_SECONDS)
    read_only: bool = Field(
        default=False, description="It changes nothing. Left out, it is true for GET."
    )
    idempotent: bool = Field(
        default=False, description="It acts once for each call id, however often it is sent."
    )

    @model_validator(mode="before")
    @classmethod
    def _get_is_read_only(cls, data: Any) -> Any:
        is_get = isinstance(data, dict) and data.get("url") and data.get("method") == "GET"
        return {"read_only": True, **data} if is_get else data

    @field_validator("url")
    @classmethod
    def _one_target(cls, url: str, info: ValidationInfo) -> str:
        if "function" in info.data and bool(url) == bool(info.data["function"]):
            raise ValueError("A tool needs either a url or a function, and cannot have both.")
        return url

    @field_validator("headers")
    @classmethod
    def _sendable(cls, headers: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        if headers and info.data.get("function"):
            raise ValueError("Only a tool with a url has headers.")
        if len({name.lower() for name in headers}) < len(headers):
            raise ValueError("Two of these names differ only in case.")
        if exposes_headers(httpx.URL(info.data.get("url", "")), headers):
            raise ValueError(IN_THE_CLEAR)
        return headers
