"""Every error of the API and of channels as problem+json (RFC 9457), whoever raised it."""

import logging
import re
import sys
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel
from rest_framework.exceptions import APIException

from skills.models.outages import is_outage
from skills.services import limits
from skills.services.errors import Invalid, NotFound, Problem, Refusal, TooLarge, Unavailable

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
BODY_TOO_LARGE = f"A request body may be at most {limits.REQUEST_BYTES // 2**20} MB."
_OUTAGE = "The database is unavailable. Try again shortly."
_ANSWERS_JSON = re.compile(r"/api/|/hooks/|/chat/[^/]+/(messages|visitors|ratings)")
_DRF_CODES = {
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    429: "throttled",
}


class ProblemDetails(BaseModel):
    """An error. Act on `code`; `errors` is empty unless the code is `invalid`."""

    status: int
    title: str
    detail: str
    code: str
    errors: list[Problem]


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's hook. What it does not know goes on to Django, which logs it and answers 500."""
    if is_outage(error):
        logger.error("The database is unavailable: %s", error)
        error = Unavailable(_OUTAGE)
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge(BODY_TOO_LARGE)
    elif isinstance(error, SuspiciousOperation | UnreadablePostError):
        error = Invalid.at("", "The request could not be read.")

    if isinstance(error, Refusal):
        return refuse(error)
    if isinstance(error, APIException):
        code = _DRF_CODES.get(error.status_code, "invalid")
        response = _problem(error.status_code, code, str(error.detail))
        if challenge := getattr(error, "auth_header", None):
            response["WWW-Authenticate"] = challenge
        return response
    return None


@csrf_exempt
def unknown_route(request: HttpRequest) -> HttpResponse:
    return refuse(NotFound("There is no such route. /api/docs/ lists them."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's `handler400`, for what middleware refuses before a view runs."""
    if not is_api(request):
        return defaults.bad_request(request, exception)
    hint = "Check that its Host header is in SKILLENGINE_ALLOWED_HOSTS."
    return refuse(Invalid.at("", f"The request could not be accepted. {hint}"))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`."""
    if is_api(request):  # a webhook's outage too: Chatwoot retries a 500, and not a 503
        detail = "Something went wrong. The server's log has the cause."
        return _problem(500, "internal_error", detail)
    if is_outage(sys.exception()):
        return HttpResponse(_OUTAGE, "text/plain", status=503, headers={"Retry-After": 1})
    return defaults.server_error(request)


def is_api(request: HttpRequest) -> bool:
    return bool(_ANSWERS_JSON.match(request.path_info))


def refuse(refusal: Refusal) -> HttpResponse:
    errors = refusal.problems if isinstance(refusal, Invalid) else []
    response = _problem(refusal.status, refusal.code, str(refusal), errors)
    if refusal.retry_after is not None:
        response["Retry-After"] = refusal.retry_after
    return response


def _problem(status: int, code: str, detail: str, errors: Sequence[Problem] = ()) -> HttpResponse:
    body = ProblemDetails(
        status=status,
        title=HTTPStatus(status).phrase,
        detail=detail,
        code=code,
        errors=list(errors),
    )
    return HttpResponse(body.model_dump_json(), status=status, content_type=MEDIA_TYPE)
