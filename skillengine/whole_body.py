"""Nothing acts on a request until its body has arrived whole.

granian ends `wsgi.input` in the same way whether a body is complete or its connection has closed,
and half a request can mean something else: a rollback without its version is a publish.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import WSGIEnvironment

from django.http import HttpRequest, HttpResponseBase

from skills.api import problems
from skills.import_export.file_transfer import import_too_large
from skills.services import limits
from skills.services.errors import Invalid, Refusal, TooLarge
from skills.services.validation.cleaning import NotJson, parse_request

REFUSAL = "skillengine.refusal"  # in the environ of a request that the gate has turned away

_RECEIVED = "skillengine.received"
_WITHOUT_BODY = ("GET", "HEAD", "OPTIONS")
_ENVELOPE_BYTES = 64 * 1024  # an upload's boundaries and headers
# The imports, and an article's form, which a long text in some scripts takes just past the limit.
_UPLOADS = re.compile(r"/api/.*/import/?|/admin/.*/(exchange/|articles/.*)")
_READ_BYTES = 64 * 1024
_CUT_OFF = "Only {:,} of the body's {:,} bytes arrived, so nothing was done. Send it again."
_UNMEASURED = (
    "A body without a Content-Length must be one whole JSON object, such as {}. "
    "Anything else cannot be told from a body that was cut off, so nothing was done."
)


class WholeBodyMiddleware:
    """Under `serve` the gate has received the body already, and this only words its refusals."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        environ = request.META
        if turned_away := environ.get(REFUSAL):
            return _refuse(request, turned_away)
        if _RECEIVED in environ or request.method in _WITHOUT_BODY:
            return self.get_response(request)
        with ExitStack() as held:
            try:
                held.enter_context(received(environ))
            except Refusal as refusal:
                return _refuse(request, refusal)
            request._stream = environ["wsgi.input"]
            return self.get_response(request)


@contextmanager
def received(environ: WSGIEnvironment) -> Iterator[None]:
    """Puts the whole body in the place of `wsgi.input`, or raises a `Refusal`."""
    with SpooledTemporaryFile(_READ_BYTES) as body:
        size = 0 if environ["REQUEST_METHOD"] in _WITHOUT_BODY else _receive(environ, body)
        body.seek(0)
        environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size), _RECEIVED: True})
        yield


def is_large_upload(environ: WSGIEnvironment) -> bool:
    """Whether it is over the limit of other bodies, and would be received all the same."""
    most = limits.IMPORT_BYTES + _ENVELOPE_BYTES
    return limits.REQUEST_BYTES < _declared(environ) <= most and _is_upload(environ)


def _receive(environ: WSGIEnvironment, body: IO[bytes]) -> int:
    """Copies the request's body into `body`, and gives its size."""
    is_webhook = environ["PATH_INFO"].startswith("/hooks/")
    most = limits.WEBHOOK_BYTES if is_webhook else limits.REQUEST_BYTES
    if "HTTP_TRANSFER_ENCODING" in environ:
        return _receive_chunks(environ["wsgi.input"], body, most)
    if (size := _declared(environ)) > most:
        if not _is_upload(environ):
            raise _too_large(most)
        if size > limits.IMPORT_BYTES + _ENVELOPE_BYTES:
            raise import_too_large()
    _copy(environ["wsgi.input"], body, size)
    if body.tell() < size:
        raise Invalid.at("", _CUT_OFF.format(body.tell(), size))
    return size


def _is_upload(environ: WSGIEnvironment) -> bool:
    is_form = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/form-data")
    return is_form and bool(_UPLOADS.fullmatch(environ["PATH_INFO"]))


def _declared(environ: WSGIEnvironment) -> int:
    length = str(environ.get("CONTENT_LENGTH"))
    return int(length) if length.isdecimal() else 0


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
    response = problems.refuse(refusal)
    if refusal.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif refusal.status == 503 and request.path_info.startswith("/hooks/"):
        return problems.server_error(request)  # Chatwoot retries a 500, and not a 503
    return response
