"""Lets other features write their rows in a turn's own transaction: all is stored, or nothing.

A writer runs while the thread's row is locked, so it is brief and does no I/O but SQL. It uses
the open transaction, and not `PlainSql.transaction`. If it raises, the turn is not stored.
"""

from collections.abc import Callable
from dataclasses import dataclass

from executions.runtime.store import Row, ThreadKey
from skills.services.outcome import Outcome


@dataclass(frozen=True)
class StoredTurn:
    thread: ThreadKey
    outcome: Outcome
    row: Row  # of the turns' table; its `text` and `response` are masked


Writer = Callable[[StoredTurn], None]

_OF_EVERY_TURN: list[Writer] = []


def with_every_turn(writer: Writer) -> Writer:
    """Also with one that a dead worker left. For most turns it must run no statement."""
    _OF_EVERY_TURN.append(writer)
    return writer


def write(turn: StoredTurn, own: Writer | None) -> None:
    for writer in [own, *_OF_EVERY_TURN] if own else _OF_EVERY_TURN:
        writer(turn)
