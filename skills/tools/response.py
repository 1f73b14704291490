"""Turns an HTTP response into a result, never holding much more of it than the limit."""

import codecs
import zlib
from typing import Any

import httpx

from skills.services import limits
from skills.services.cleaning import NotJson, clean_text, parse_json
from skills.services.errors import Invalid
from skills.services.tool_calls import ToolResult
from skills.tools.errors import TOO_LARGE, CallFailed, refused_answer

_UNREADABLE = "The tool's answer is compressed in a way that cannot be read."
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def read_response(response: httpx.Response) -> ToolResult:
    status = response.status_code
    error = None
    if 300 <= status < 400:
        error = f"The tool answered with status {status}, and redirects are not followed."
    elif not response.is_success:
        error = f"The tool answered with status {status}."
    try:
        content = _unpack(_receive(response), response.headers.get("Content-Encoding", ""))
        body = _parse(_decode(content, response.charset_encoding))
    except CallFailed as failure:
        return ToolResult(status=status, error=error or str(failure))
    return ToolResult(body=body, status=status, error=error)


def _receive(response: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_raw():  # raw: httpx would unpack without a bound
        content += chunk
        if len(content) > limits.TOOL_ANSWER_BYTES:
            raise CallFailed(TOO_LARGE)
    return bytes(content)


def _unpack(content: bytes, encoding: str) -> bytes:
    """We ask for no compression, but some servers compress regardless."""
    if not content or encoding.lower() in ("", "identity"):
        return content
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        content = unpacker.decompress(content, limits.TOOL_ANSWER_BYTES + 1)
    except zlib.error:
        raise CallFailed(_UNREADABLE) from None
    if len(content) > limits.TOOL_ANSWER_BYTES:
        raise CallFailed(TOO_LARGE)
    if not unpacker.eof or unpacker.unused_data:
        raise CallFailed(_UNREADABLE)
    return content


def _decode(content: bytes, charset: str | None) -> str:
    try:
        codec = codecs.lookup(charset or "utf-8").name
        # Python knows punycode by name, but it is no charset and takes quadratic time.
        text = content.decode("utf-8" if codec == "punycode" else codec, "replace")
    except (LookupError, ValueError):
        text = content.decode("utf-8", "replace")
    return clean_text(text.removeprefix("\ufeff"))


def _parse(text: str) -> Any:
    try:
        return parse_json(text)
    except NotJson:
        return text
    except Invalid as invalid:
        raise refused_answer(invalid) from None
