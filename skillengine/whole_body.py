"""Nothing acts on a request until its body has arrived whole.

granian ends `wsgi.input` in the same way whether a body is complete or its connection has closed,
and half a request can mean something else: a rollback without its version is a publish.
"""

from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from skills.api import problems
from skills.import_export.file_transfer import import_too_large
from skills.services import limits
from skills.services.errors import Invalid, Refusal, TooLarge
from skills.services.validation.cleaning import NotJson, parse_request

_ENVELOPE_BYTES = 64 * 1024  # an upload's boundaries and headers
_UPLOADS = ("/api/", "/admin/")  # no route that is open to the public takes a file
_READ_BYTES = 64 * 1024
_CUT_OFF = "Only {:,} of the body's {:,} bytes arrived, so nothing was done. Send it again."
_UNMEASURED = (
    "A body without a Content-Length must be one whole JSON object, such as {}. "
    "Anything else cannot be told from a body that was cut off, so nothing was done."
)


class WholeBodyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return self.get_response(request)
        with SpooledTemporaryFile(limits.REQUEST_BYTES) as body:
            try:
                size = _receive(request, body)
            except Refusal as refusal:
                return _refuse(request, refusal)
            body.seek(0)
            request.META["CONTENT_LENGTH"] = str(size)
            request._stream = body  # type: ignore[assignment]
            return self.get_response(request)


def _receive(request: HttpRequest, body: IO[bytes]) -> int:
    """Copies the request's body into `body`, and gives its size."""
    is_webhook = request.path_info.startswith("/hooks/")
    most = limits.WEBHOOK_BYTES if is_webhook else limits.REQUEST_BYTES
    if "HTTP_TRANSFER_ENCODING" in request.META:
        return _receive_chunks(request.META["wsgi.input"], body, most)
    length = request.META.get("CONTENT_LENGTH") or "0"
    size = int(length) if str(length).isdecimal() else 0
    if request.content_type == "multipart/form-data" and request.path_info.startswith(_UPLOADS):
        if size > limits.IMPORT_BYTES + _ENVELOPE_BYTES:
            raise import_too_large()
    elif size > most:
        raise _too_large(most)
    _copy(request.META["wsgi.input"], body, size)
    if body.tell() < size:
        raise Invalid.at("", _CUT_OFF.format(body.tell(), size))
    return size


def _receive_chunks(source: IO[bytes], body: IO[bytes], most: int) -> int:
    """No part of a JSON object is one, so such a body shows by itself that it is whole."""
    _copy(source, body, most + 1)
    if (size := body.tell()) > most:
        raise _too_large(most)
    body.seek(0)
    try:
        is_whole = isinstance(parse_request(body.read()), dict)
    except NotJson:
        is_whole = False
    if not is_whole:
        raise Invalid.at("", _UNMEASURED)
    return size


def _too_large(most: int) -> TooLarge:
    return TooLarge(f"A request body may be at most {most // 2**20} MB.")


def _copy(source: IO[bytes], body: IO[bytes], most: int) -> None:
    while (room := most - body.tell()) and (data := source.read(min(room, _READ_BYTES))):
        body.write(data)


def _refuse(request: HttpRequest, refusal: Refusal) -> HttpResponseBase:
    if problems.is_api(request):
        return problems.refuse(refusal)
    return JsonResponse({"code": refusal.code, "detail": str(refusal)}, status=refusal.status)
