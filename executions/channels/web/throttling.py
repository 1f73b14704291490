"""How often visitors may ask.

An allowance is one number, as a key's is: the moment at which it will be whole again. What is
stored is counted in the database, for all workers. What stores nothing is counted in each worker,
since counting it there would cost more than answering.
"""

import math
import threading
import time
from ipaddress import IPv6Address, IPv6Network, ip_address

from axes.helpers import get_client_ip_address
from cachetools import LRUCache
from django.http import HttpRequest

from executions.channels.web.chats import Chat
from executions.channels.web.visitors import Visitor
from skills.encryption import fingerprints
from skills.models.plain_sql import PlainSql
from skills.services import limits
from skills.services.errors import Throttled

_MINUTE = 60.0
_ROUNDING = 0.001
# What is owed beyond a minute was spent before the clock went back, and is forgiven.
_SPEND = """
    INSERT INTO executions_allowance AS a (name, refilled_at)
    VALUES (:visitor, {clock} + :visitor_share), (:address, {clock} + :address_share),
           (:channel, {clock} + :channel_share)
    ON CONFLICT (name) DO UPDATE SET refilled_at = excluded.refilled_at
        + CASE WHEN a.refilled_at - {clock} BETWEEN 0 AND 61 THEN a.refilled_at - {clock} ELSE 0 END
    RETURNING name, refilled_at - {clock} AS owed
"""
_DROP_WHOLE = "DELETE FROM executions_allowance WHERE refilled_at < {clock}"

_in_this_worker: LRUCache[str, float] = LRUCache(20_000)
_lock = threading.Lock()


def count_message(request: HttpRequest, chat: Chat, visitor: Visitor) -> None:
    """A refused message uses up none of its three allowances."""
    allowances = {
        "visitor": (visitor.customer, chat.config.messages_per_visitor),
        "address": (_network(request), chat.config.messages_per_address),
        "channel": ("", chat.config.messages_per_channel),
    }
    values: dict[str, str | float] = {}
    for kind, (whose, most) in allowances.items():
        values[kind] = _name(chat, kind, whose)
        values[f"{kind}_share"] = _MINUTE / most
    with PlainSql().transaction() as sql:
        owed = {row["name"]: row["owed"] for row in sql.run(_SPEND, values)}
        kind = max(allowances, key=lambda kind: owed[values[kind]])
        _refuse_if_over(owed[values[kind]], f"{allowances[kind][1]:,} messages", kind)


def count_token(request: HttpRequest, chat: Chat) -> None:
    _count_here(chat, _network(request), chat.config.messages_per_address, "tokens", "address")


def count_poll(chat: Chat, visitor: Visitor) -> None:
    _count_here(chat, visitor.customer, limits.CHAT_POLLS_PER_MINUTE, "polls", "visitor")


def drop_whole_allowances() -> None:
    with PlainSql().transaction() as sql:
        sql.run(_DROP_WHOLE, {})


def _count_here(chat: Chat, whose: str, most: int, what: str, kind: str) -> None:
    name, now = _name(chat, kind, whose), time.monotonic()
    with _lock:
        refilled_at = max(_in_this_worker.get(name, now), now) + _MINUTE / most
        _refuse_if_over(refilled_at - now, f"{most:,} {what}", kind)
        _in_this_worker[name] = refilled_at


def _name(chat: Chat, kind: str, whose: str) -> str:
    return fingerprints(f"{chat.id} {kind} {whose}")[0]


def _refuse_if_over(owed: float, limit: str, kind: str) -> None:
    if owed > _MINUTE + _ROUNDING:
        wait = math.ceil(owed - _MINUTE)
        raise Throttled(
            f"This {kind} is over its limit of {limit} a minute. "
            f"Nothing was done; try again in {wait} s.",
            retry_after=wait,
        )


def _network(request: HttpRequest) -> str:
    """The address that the login's lockout goes by. One IPv6 subscriber has a whole /64."""
    try:
        address = ip_address(get_client_ip_address(request) or "")
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
