"""Caches for what `functools` does badly: customers' long texts, and slow builds."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import Condition
from typing import Concatenate, ParamSpec, TypeVar

from cachetools import cached

P = ParamSpec("P")
T = TypeVar("T")


def cached_if_short(
    entries: int, longest: int
) -> Callable[[Callable[Concatenate[str, P], T]], Callable[Concatenate[str, P], T]]:
    """`lru_cache` counts entries of any size. `longest` is in characters of the first argument."""

    def decorate(function: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
        remembering: Callable[..., T] = lru_cache(entries)(function)

        @wraps(function)
        def either(text: str, /, *arguments: P.args, **named: P.kwargs) -> T:
            return (remembering if len(text) <= longest else function)(text, *arguments, **named)

        return either

    return decorate


def built_once(build: Callable[P, T]) -> Callable[P, T]:
    """One thread builds it and the others wait, where `functools.cache` lets each build it."""
    return cached({}, condition=Condition())(build)
