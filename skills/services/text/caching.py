"""A cache for functions of customers' text. `lru_cache` counts entries, however large they are."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def cached_if_short(
    entries: int, longest: int
) -> Callable[[Callable[Concatenate[str, P], T]], Callable[Concatenate[str, P], T]]:
    """`longest` is in characters of the first argument."""

    def decorate(function: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
        cached: Callable[..., T] = lru_cache(entries)(function)

        @wraps(function)
        def either(text: str, /, *arguments: P.args, **named: P.kwargs) -> T:
            return (cached if len(text) <= longest else function)(text, *arguments, **named)

        return either

    return decorate
