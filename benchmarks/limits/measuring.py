"""Runs each case in processes of its own, under a cap on memory and time."""

import cProfile
import multiprocessing
import pstats
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import psutil
from django.db import connections

from benchmarks.limits.site import Client, Request, Site

T = TypeVar("T")
Case = Callable[[Site], Request]

_MOST_SECONDS = 60
_MOST_BYTES = 3 * 2**30
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

_work: Callable[[], object]


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU
    megabytes: float  # by which the peak grew
    child_seconds: float  # of CPU, in the processes that it started


def cost_of(case: Case, client: Client, *, profile: bool = False) -> Cost:
    """Arranged in one process and measured in another, whose heap has no room left over."""
    request = _forked(lambda: case(Site(client)))
    return _forked(partial(_measured, request, client, profile))


def _measured(request: Request, client: Client, profile: bool) -> Cost:
    if request.first:
        client.send(request.first)
    peak, start = _peak_bytes(), time.process_time()
    if profile:
        with cProfile.Profile() as profiler:
            client.send(request)
        pstats.Stats(profiler).sort_stats("cumulative").print_stats("skills/|executions/", 30)
    else:
        client.send(request)
    seconds, children = time.process_time() - start, psutil.Process().children()
    child_seconds = sum(sum(child.cpu_times()[:2]) for child in children)
    return Cost(seconds, (_peak_bytes() - peak) / 2**20, child_seconds)


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT


def _forked(work: Callable[[], T]) -> T:
    global _work  # a fork inherits it, so it need not be pickled
    _work = work
    connections.close_all()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_capped).result()  # type: ignore[return-value]


def _capped() -> object:
    resource.setrlimit(resource.RLIMIT_CPU, (_MOST_SECONDS, _MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    try:
        return _work()
    finally:
        sys.stdout.flush()
