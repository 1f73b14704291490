"""Turns an HTTP response into a result, never holding much more of it than the limit."""

import codecs
import re
import zlib
from typing import Any

import httpx

from skills.services import limits
from skills.services.errors import Invalid
from skills.services.flow.tool_calls import ToolResult
from skills.services.validation.cleaning import NotJson, clean_text, parse_json
from skills.tools.errors import TOO_LARGE, CallFailed, refused_answer

_UNREADABLE = "The tool's answer is compressed in a way that cannot be read."
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
# The service may have acted: a redirect to a form's result, or a gateway that gave up waiting.
_DOUBTFUL = (302, 303, 502, 504, 520, 524)
_PAGE_START = re.compile(r"\s*(<[!?][^>]*>\s*)*?<(!doctype html|html|head|body)\b", re.IGNORECASE)
_JSON_START = re.compile(r'\s*[\[{"]')
_TAG = re.compile(r"<[A-Za-z][^<>]*>")


def read_response(response: httpx.Response) -> ToolResult:
    status = response.status_code
    error = None
    if 300 <= status < 400:
        error = f"The tool answered with status {status}, and redirects are not followed."
    elif not response.is_success:
        error = f"The tool answered with status {status}."
    is_doubtful = response.is_success or status in _DOUBTFUL
    try:
        content = read_content(response, limits.TOOL_ANSWER_BYTES)
        body = _parse(_decode(content, response.charset_encoding), response)
    except CallFailed as failure:
        return ToolResult(status=status, error=error or str(failure), outcome_unknown=is_doubtful)
    return ToolResult(body, status, error, outcome_unknown=is_doubtful and error is not None)


def read_content(response: httpx.Response, limit: int) -> bytes:
    return _unpack(_receive(response, limit), response.headers.get("Content-Encoding", ""), limit)


def _receive(response: httpx.Response, limit: int) -> bytes:
    content = bytearray()
    for chunk in response.iter_raw():  # raw: httpx would unpack without a bound
        content += chunk
        if len(content) > limit:
            raise CallFailed(TOO_LARGE)
    return bytes(content)


def _unpack(content: bytes, encoding: str, limit: int) -> bytes:
    """We ask for no compression, but some servers compress regardless."""
    if not content or encoding.lower() in ("", "identity"):
        return content
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        content = unpacker.decompress(content, limit + 1)
    except zlib.error:
        raise CallFailed(_UNREADABLE) from None
    if len(content) > limit:
        raise CallFailed(TOO_LARGE)
    if not unpacker.eof or unpacker.unused_data:
        raise CallFailed(_UNREADABLE)
    return content


def _decode(content: bytes, charset: str | None) -> str:
    if _is_json_in_utf8(content):
        charset = "utf-8"
    try:
        codec = codecs.lookup(charset or "utf-8").name
        # Python knows punycode by name, but it is no charset and takes quadratic time.
        text = content.decode("utf-8" if codec == "punycode" else codec, "replace")
    except (LookupError, ValueError):
        text = content.decode("utf-8", "replace")
    return clean_text(text.removeprefix("\ufeff"))


def _is_json_in_utf8(content: bytes) -> bool:
    """JSON is UTF-8 whatever its label says (RFC 8259), though some servers do mean the label."""
    try:
        return bool(_JSON_START.match(content.decode("utf-8-sig"))) and not content.isascii()
    except UnicodeDecodeError:
        return False


def _parse(text: str, response: httpx.Response) -> Any:
    try:
        return parse_json(text, spell_large=True)
    except NotJson:
        if response.is_success:
            _require_plain_text(text, response)
        return text
    except Invalid as invalid:
        raise refused_answer(invalid) from None


def _require_plain_text(text: str, response: httpx.Response) -> None:
    """A login page or half a JSON document is no result, whatever its status says."""
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    may_be_empty = response.status_code != 200
    if media_type.endswith(("/json", "+json")) and (text.strip() or not may_be_empty):
        raise CallFailed("The tool's answer calls itself JSON, but is not.")
    # Many frameworks label any text, even "OK", as HTML.
    if _PAGE_START.match(text) or ("html" in media_type and _TAG.search(text)):
        raise CallFailed("The tool answered with an HTML page.")
