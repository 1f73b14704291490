"""Authors' regular expressions. RE2 runs them in time linear in the text.

Checks keep bad patterns from being published; one that gets here all the same matches nothing.
"""

from functools import lru_cache
from typing import Any

import re2


def fault_in(pattern: str) -> str | None:
    """Why the pattern cannot be used, if it cannot."""
    return _compile(pattern, False)[1]


def is_found(pattern: str, text: str) -> bool:
    compiled, _ = _compile(pattern, True)
    return bool(compiled and compiled.search(text))


def matches_whole(pattern: str, text: str) -> bool:
    compiled, _ = _compile(pattern, False)
    return bool(compiled and compiled.fullmatch(text))


def spans(pattern: str, text: str) -> list[tuple[int, int]]:
    compiled, _ = _compile(pattern, False)
    return [found.span() for found in compiled.finditer(text)] if compiled else []


@lru_cache(maxsize=1024)
def _compile(pattern: str, ignore_case: bool) -> tuple[Any, str | None]:
    options = re2.Options()
    options.case_sensitive = not ignore_case
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options), None
    except re2.error as error:
        reason = error.args[0]
        return None, reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)
