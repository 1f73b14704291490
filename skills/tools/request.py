"""Turns a call into a signed HTTP request."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import httpx

from skills.models import Tool
from skills.services.flow.tool_calls import ToolCall
from skills.services.validation.cleaning import to_json
from skills.tools.errors import CallFailed
from skills.tools.guard import IN_THE_CLEAR, exposes_headers
from skills.tools.signing import URL_SIGNATURE_HEADER, signature_headers

PLACEHOLDER = re.compile(r"\{([\w-]+(?:\.[\w-]+)*)\}")
URL_CHARS = 8_192
RESERVED_HEADERS = frozenset(
    {
        "accept-encoding",
        "connection",
        "content-encoding",
        "content-length",
        "content-type",
        "expect",
        "host",
        "idempotency-key",
        "transfer-encoding",
        "upgrade",
        "webhook-id",
        "webhook-signature",
        "webhook-timestamp",
        URL_SIGNATURE_HEADER,
    }
)
_DEFAULT_HEADERS = {"Accept": "application/json, */*;q=0.5", "User-Agent": "SkillEngine"}
_URL_TOO_LONG = f"The arguments make the URL longer than the limit of {URL_CHARS:,} characters."


class _Leaf(NamedTuple):
    """One string, number or boolean among the arguments."""

    name: str  # `tags.0`
    query_key: str  # `tags`: a list of plain values repeats its key
    text: str


def build_request(tool: Tool, call: ToolCall) -> httpx.Request:
    if not re.fullmatch(r"[!-~]+", call.id):
        raise CallFailed("The call id must be ASCII letters, digits and punctuation.")
    has_body = not tool.takes_query
    url = httpx.URL(_url(tool.url, call.arguments, arguments_in_query=not has_body))
    if exposes_headers(url, tool.headers):
        raise CallFailed(IN_THE_CLEAR)
    body = to_json(call.arguments).encode() if has_body else b""
    headers = httpx.Headers(_DEFAULT_HEADERS)
    headers.update(tool.headers)
    as_sent = f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode()}"
    secrets = [tool.signing_secret, *tool.old_secrets]
    headers.update(signature_headers(secrets, call.id, tool.method, as_sent, body))
    headers.update({"Idempotency-Key": call.id, "Accept-Encoding": "identity"})
    if has_body:
        headers["Content-Type"] = "application/json"
    return httpx.Request(tool.method, url, headers=headers, content=body)


def _url(template: str, arguments: dict[str, Any], *, arguments_in_query: bool) -> str:
    parts = urlsplit(template)
    leaves = [leaf for name, value in arguments.items() for leaf in _leaves(name, name, value)]
    texts = {leaf.name: leaf.text for leaf in leaves}
    path = PLACEHOLDER.sub(lambda found: _path_segment(texts.get(found[1], "")), parts.path)
    query = parts.query
    if arguments_in_query:
        in_path = set(PLACEHOLDER.findall(parts.path))
        # A model's arguments must not override what the author fixed, such as `?account=7`.
        fixed = {key for key, _ in parse_qsl(query, keep_blank_values=True)}
        pairs = [
            (leaf.query_key, leaf.text)
            for leaf in leaves
            if leaf.name not in in_path and leaf.query_key not in fixed
        ]
        query = "&".join(filter(None, [query, urlencode(pairs, quote_via=quote)]))
    url = parts._replace(path=path, query=query).geturl()
    if len(url) > URL_CHARS:
        raise CallFailed(_URL_TOO_LONG)
    return url


def _path_segment(text: str) -> str:
    if text in ("", ".", ".."):
        raise CallFailed("An argument in the tool's path is missing, empty or not usable there.")
    return quote(text, safe="")


def _leaves(name: str, query_key: str, value: Any) -> Iterator[_Leaf]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{name}.{key}", f"{name}.{key}", item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(f"{name}.{index}", name, item)
    elif isinstance(value, str):
        yield _Leaf(name, query_key, value)
    elif value is not None:
        yield _Leaf(name, query_key, to_json(value).removesuffix(".0"))
