"""What each phrase of a message does to the value in it."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile
from typing import NamedTuple

from skills.services.answers.things import Thing


class Role(Enum):
    VALUE = auto()
    HARMLESS = auto()
    PROPOSAL = auto()  # offers the value in the form of a question: "how about"
    THING = auto()  # one that was asked for
    OTHER_THING = auto()
    ASIDE = auto()  # about something else
    NEGATION = auto()
    QUESTION = auto()
    DOUBT = auto()
    UNKNOWN = auto()


class Said(NamedTuple):
    role: Role
    clause: int
    thing: Thing | None = None


ACCOUNTED_FOR = frozenset({Role.VALUE, Role.HARMLESS, Role.PROPOSAL, Role.THING})
_OBJECTIONS = frozenset({Role.NEGATION, Role.DOUBT})


def stands_in_passing(said: Sequence[Said], is_evident: bool) -> bool:
    """Whether a value can be taken from text that is about more: "where is my order 12345678?".

    Not every word can be known there, so the nearest ones decide.
    """
    values = [index for index, each in enumerate(said) if each.role is Role.VALUE]
    first, last = values[0], values[-1]
    before, after = said[:first][::-1], said[last + 1 :]
    if _OBJECTIONS & {*_roles(said[first:last]), _nearest(before)} or _is_taken_back(after):
        return False
    if is_evident:
        return _nearest(before, past={Role.HARMLESS, Role.PROPOSAL}) is not Role.OTHER_THING
    clauses = {said[index].clause for index in values}
    touching = [each for each in [*before[:1], *after[:1]] if each.clause in clauses]
    in_clause = _roles(each for each in said if each.clause in clauses)
    return _roles(touching) <= {*ACCOUNTED_FOR, Role.ASIDE} and not _OBJECTIONS & in_clause


def _is_taken_back(after: Sequence[Said]) -> bool:
    """As in "12345678 is not my order", but not in "12345678 never came"."""
    rest = list(dropwhile(lambda each: each.role in ACCOUNTED_FOR, after))
    if not rest or rest[0].role is not Role.NEGATION:
        return _nearest(rest) is Role.DOUBT
    denied = _roles(takewhile(lambda each: each.clause == rest[0].clause, rest))
    return denied.isdisjoint({Role.UNKNOWN, Role.ASIDE})


def _nearest(said: Iterable[Said], past: Iterable[Role] = ACCOUNTED_FOR) -> Role | None:
    return next((each.role for each in said if each.role not in past), None)


def _roles(said: Iterable[Said]) -> set[Role]:
    return {each.role for each in said}
