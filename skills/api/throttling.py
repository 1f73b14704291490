"""The rate limit of each API key, kept in the database so that every worker shares it.

A key's allowance is one number: the moment at which it will be whole again. Each request moves
that moment on by its share of the period, and is refused if that would put it over a period away.
"""

import math
from uuid import UUID

from django.conf import settings
from django.db import connection
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from skills.models import ApiKey
from skills.services.errors import Throttled

_SECOND = 1_000_000  # times are whole microseconds, on the database's clock
_DIALECTS = {
    "postgresql": {
        "now": "CAST(EXTRACT(EPOCH FROM CLOCK_TIMESTAMP()) * 1000000 AS BIGINT)",
        "later": "GREATEST",
        # Otherwise all of a key's requests would queue behind one another's flush to disk.
        "no_flush": "RETURNING set_config('synchronous_commit', 'off', true)",
    },
    "sqlite": {
        "now": "CAST((JULIANDAY('now') - 2440587.5) * 86400000000 AS INTEGER)",
        "later": "MAX",
        "no_flush": "",
    },
}
_SPEND = """
    UPDATE skills_apikey SET refilled_at = {later}(refilled_at, {now}) + %s
    WHERE id = %s AND refilled_at <= {now} + %s {no_flush}
"""
_TIME_TO_REFILL = "SELECT refilled_at - {now} FROM skills_apikey WHERE id = %s"
_FORGIVE = "UPDATE skills_apikey SET refilled_at = {now} + %s WHERE id = %s"


class KeyThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        if settings.SKILLENGINE_RATE_LIMIT and (key_id := getattr(request.auth, "id", None)):
            _spend(key_id, *settings.SKILLENGINE_RATE_LIMIT)
        return True


def _spend(key_id: UUID, requests: int, seconds: int) -> None:
    key = ApiKey._meta.pk.get_db_prep_value(key_id, connection)
    period = seconds * _SECOND
    share = period // requests
    dialect = _DIALECTS[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(_SPEND.format_map(dialect), [share, key, period - share])
        if cursor.rowcount:
            return
        cursor.execute(_TIME_TO_REFILL.format_map(dialect), [key])
        (to_refill,) = cursor.fetchone() or (0,)
        if to_refill > period:  # spent under a limit with a longer period, or the clock went back
            cursor.execute(_FORGIVE.format_map(dialect), [period, key])
    wait = max(1, math.ceil((min(to_refill, period) + share - period) / _SECOND))
    raise Throttled(
        f"This key is over its limit of {requests:,} in {seconds:,} s. "
        f"Nothing was done; try again in {wait:,} s.",
        retry_after=wait,
    )
