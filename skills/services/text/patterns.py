"""Authors' regular expressions. RE2 runs them in time linear in the text.

Checks keep bad patterns from being published; one that gets here all the same matches nothing.
"""

import sys
from threading import Lock
from typing import Any, NamedTuple

import re2
from cachetools import LRUCache, cached

_CACHED_INSTRUCTIONS = 3_000_000
_LEAST_INSTRUCTIONS = 500  # what a small pattern counts for


class Match(NamedTuple):
    whole: tuple[int, int]
    value: tuple[int, int]  # the group of that name, or all of the match if the pattern has none


def fault_in(pattern: str) -> str | None:
    """Why the pattern cannot be used, if it cannot."""
    return _compile(pattern, False)[1]


def instructions_in(pattern: str) -> int:
    """The size of its program. One that RE2 gave up on was larger than any limit."""
    compiled, fault = _compile(pattern, False)
    if compiled:
        return int(compiled.programsize)
    return sys.maxsize if "too large" in str(fault) else 0


def is_found(pattern: str, text: str) -> bool:
    compiled, _ = _compile(pattern, True)
    return bool(compiled and compiled.search(text))


def matches_whole(pattern: str, text: str) -> bool:
    compiled, _ = _compile(pattern, False)
    return bool(compiled and compiled.fullmatch(text))


def matches(pattern: str, text: str) -> list[Match]:
    compiled, _ = _compile(pattern, False)
    if not compiled:
        return []
    group = compiled.groupindex.get("value", 0)
    return [Match(found.span(), found.span(group)) for found in compiled.finditer(text)]


def _weight(entry: tuple[Any, str | None]) -> int:
    return max(entry[0].programsize if entry[0] else 0, _LEAST_INSTRUCTIONS)


@cached(LRUCache(_CACHED_INSTRUCTIONS, _weight), lock=Lock())
def _compile(pattern: str, ignore_case: bool) -> tuple[Any, str | None]:
    options = re2.Options()
    options.case_sensitive = not ignore_case
    options.log_errors = False
    options.never_capture = True  # but for named groups
    try:
        return re2.compile(pattern, options), None
    except re2.error as error:
        reason = error.args[0]
        return None, reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)
