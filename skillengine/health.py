"""The routes that a load balancer or an orchestrator polls. Neither needs a key."""

import logging
from functools import cache

from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from skills.services.errors import Unavailable

logger = logging.getLogger(__name__)


@csrf_exempt
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@csrf_exempt
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    try:
        migrated = is_migrated()
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        return _unavailable("The database does not answer.")
    if not migrated:
        return _unavailable("The database is not migrated.")
    return JsonResponse({"status": "ok"})


def is_migrated() -> bool:
    return _known_migrations() <= MigrationRecorder(connection).applied_migrations().keys()


@cache
def _known_migrations() -> frozenset[tuple[str, str]]:
    return frozenset(MigrationLoader(None).graph.nodes)


def _unavailable(detail: str) -> JsonResponse:
    status, code = Unavailable.status, Unavailable.code
    return JsonResponse(
        {"status": status, "title": "Service Unavailable", "detail": detail, "code": code},
        status=status,
        content_type="application/problem+json",
        headers={"Retry-After": str(Unavailable.retry_after)},
    )
