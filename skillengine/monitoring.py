"""Gives each request an id, a line in the log and a place in the metrics; serves the metrics."""

import hmac
import logging
import random
import re
import time
from collections.abc import Callable
from functools import cache
from http import HTTPMethod

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from skillengine import logs
from skills import metrics
from skills.api.bearer import bearer_token

logger = logging.getLogger("skillengine.request")

_SANE_ID = re.compile(r"[\w.:=+/@-]{1,128}", re.ASCII)
_NO_ROUTE = "other"  # static files, unknown addresses, and what middleware refuses
_ROUTINE = {"/healthz", "/readyz", "/metrics", _NO_ROUTE}
_POLL = ("GET", "/chat/{channel}/messages")


class RequestMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        if settings.SKILLENGINE_METRICS_TOKEN:
            metrics.start()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        request_id = request.META.get("HTTP_X_REQUEST_ID")
        if not request_id or not _SANE_ID.fullmatch(request_id):
            request_id = f"{random.getrandbits(128):032x}"
        outside = logs.request_id.set(request_id)
        try:
            response = self.get_response(request)
            response.headers["X-Request-ID"] = request_id
            _record(request, response.status_code, time.perf_counter() - started)
        finally:
            logs.request_id.reset(outside)
        return response


@csrf_exempt
@never_cache
def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.SKILLENGINE_METRICS_TOKEN:
        raise Http404
    token = bearer_token(request.META) or ""
    if not hmac.compare_digest(token.encode(), settings.SKILLENGINE_METRICS_TOKEN.encode()):
        return HttpResponse(
            'Send SKILLENGINE_METRICS_TOKEN as "Authorization: Bearer <token>".\n',
            status=401,
            content_type="text/plain",
            headers={"WWW-Authenticate": "Bearer"},
        )
    return HttpResponse(metrics.exposition(), content_type=metrics.MEDIA_TYPE)


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    # The route's pattern, as a path or a query may hold a thread's name or a search.
    match = request.resolver_match
    route = _readable(match.route) if match else _NO_ROUTE
    metrics.count_request(route, status, seconds)
    if status >= 400:
        level = logging.ERROR if status >= 500 else logging.WARNING
    else:
        is_routine = route in _ROUTINE or (request.method, route) == _POLL
        level = logging.DEBUG if is_routine else logging.INFO
    if logger.isEnabledFor(level):
        method = request.method if request.method in HTTPMethod.__members__ else "OTHER"
        fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1e3, 1)}
        if match:
            fields |= {
                key: match.kwargs[key] for key in ("org", "specialist") if key in match.kwargs
            }
        logger.log(level, "Request", extra={"fields": fields})


@cache
def _readable(pattern: str) -> str:
    """`orgs/<slug:org>/` as `/orgs/{org}`, and `^healthz/?$` as `/healthz`."""
    named = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", pattern)
    return "/" + re.sub(r"\(.*\)|[?^$]", "", named).rstrip("/")
