"""The routes that a load balancer or an orchestrator polls. Neither needs a key."""

import logging
from functools import cache

from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from skills.api.problems import refuse
from skills.services.errors import Unavailable

logger = logging.getLogger(__name__)


@csrf_exempt
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@csrf_exempt
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    try:
        migrated, read_only = is_migrated(), _is_read_only()
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        return refuse(Unavailable("The database does not answer."))
    if not migrated:
        return refuse(Unavailable("The database is not migrated."))
    if read_only:
        return refuse(Unavailable("The database is read-only."))
    return JsonResponse({"status": "ok"})


def is_migrated() -> bool:
    return _known_migrations() <= MigrationRecorder(connection).applied_migrations().keys()


def _is_read_only() -> bool:
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        return bool(cursor.execute("SHOW transaction_read_only").fetchone() == ("on",))


@cache
def _known_migrations() -> frozenset[tuple[str, str]]:
    return frozenset(MigrationLoader(None).graph.nodes)
