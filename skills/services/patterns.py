"""Authors' regular expressions. RE2 runs them in time linear in the text."""

from functools import lru_cache
from typing import Any

import re2


class BadPattern(ValueError):
    pass


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str, *, ignore_case: bool = False) -> Any:
    options = re2.Options()
    options.case_sensitive = not ignore_case
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise BadPattern(reason) from None


def is_found(pattern: str, text: str) -> bool:
    return compile_pattern(pattern, ignore_case=True).search(text) is not None


def matches_whole(pattern: str, text: str) -> bool:
    return compile_pattern(pattern).fullmatch(text) is not None
