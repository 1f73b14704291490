"""What Prometheus is told. Every label's value comes from the code, none from a caller.

Until `start` is called, nothing is counted and prometheus_client is not even imported.
"""

import os
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Literal, get_args

from skills.services.brain.calls import Attempt
from skills.services.outcome import Action

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"  # read by prometheus_client as it is imported
MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
ToolOutcome = Literal["ok", "failed", "timed_out", "crashed"]
ModelOutcome = Literal["ok", "failed", "timed_out", "crashed", "over_daily_limit"]
JobOutcome = Literal["ok", "failed", "interrupted", "given_up"]
ChannelOutcome = Literal[
    "received", "repeated", "refused", "unanswered", "sent", "retried", "failed"
]

_BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class _Instruments:
    def __init__(self) -> None:
        from prometheus_client import CollectorRegistry, Counter, Histogram
        from prometheus_client.multiprocess import MultiProcessCollector

        self.registry = own = CollectorRegistry()
        if folder := os.environ.get(FOLDER_VARIABLE):
            # Each process counts in files of its own, which outlive it. A scrape adds them up.
            self.registry = CollectorRegistry()
            MultiProcessCollector(self.registry, folder)  # type: ignore[no-untyped-call]

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "skillengine", registry=own)

        def histogram(name: str, meaning: str, *labels: str) -> Histogram:
            return Histogram(name, meaning, labels, "skillengine", registry=own, buckets=_BUCKETS)

        turns = counter("turns", "Turns answered.", "action", "replay")
        calls = counter("tool_calls", "Tool calls.", "outcome")
        requests = histogram("request_seconds", "Time to answer a request.", "route", "status")
        # Made now, because a series that starts at 1 shows no increase.
        self.turns = {
            (action, is_replay): turns.labels(action, str(is_replay).lower())
            for action, is_replay in product(get_args(Action), (False, True))
        }
        self.tool_calls = {outcome: calls.labels(outcome) for outcome in get_args(ToolOutcome)}
        self.degraded = counter("degraded_turns", "New turns answered in spite of a fault.")
        self.tool_seconds = histogram("tool_seconds", "Time that a tool call took.")
        models = counter("model_calls", "Requests to language models.", "outcome")
        tokens = counter("model_tokens", "Tokens that language models reported.", "direction")
        self.model_calls = {outcome: models.labels(outcome) for outcome in get_args(ModelOutcome)}
        self.input_tokens, self.output_tokens = tokens.labels("input"), tokens.labels("output")
        self.model_seconds = histogram("model_seconds", "Time that a request to a model took.")
        self.jobs = counter("jobs", "Attempts at background jobs.", "kind", "outcome")
        messages = counter("channel_messages", "Messages to and from channels.", "outcome")
        self.channel_messages = {each: messages.labels(each) for each in get_args(ChannelOutcome)}
        self.reply_seconds = histogram(
            "channel_reply_seconds", "Time from a channel's message to its stored reply."
        )
        self.request_seconds = cache(requests.labels)


_instruments: _Instruments | None = None


def start() -> None:
    global _instruments
    _instruments = _instruments or _Instruments()


def count_request(route: str, status: int, seconds: float) -> None:
    if _instruments:
        _instruments.request_seconds(route, status).observe(seconds)


def count_turn(action: Action, *, is_replay: bool, is_degraded: bool) -> None:
    if _instruments:
        _instruments.turns[action, is_replay].inc()
        if is_degraded and not is_replay:
            _instruments.degraded.inc()


def count_tool_call(outcome: ToolOutcome, seconds: float) -> None:
    if _instruments:
        _instruments.tool_calls[outcome].inc()
        _instruments.tool_seconds.observe(seconds)


def count_model_call(outcome: ModelOutcome, attempt: Attempt | None = None) -> None:
    if _instruments:
        _instruments.model_calls[outcome].inc()
        if attempt:
            _instruments.model_seconds.observe(attempt.milliseconds / 1000)
            _instruments.input_tokens.inc(attempt.input_tokens or 0)
            _instruments.output_tokens.inc(attempt.output_tokens or 0)


def count_channel_message(outcome: ChannelOutcome) -> None:
    if _instruments:
        _instruments.channel_messages[outcome].inc()


def count_channel_reply(seconds: float) -> None:
    if _instruments:
        _instruments.reply_seconds.observe(seconds)


def declare_jobs(kinds: Iterable[str]) -> None:
    """Start their series at 0, so that a first failure shows as an increase."""
    if _instruments:
        for kind, outcome in product(kinds, get_args(JobOutcome)):
            _instruments.jobs.labels(kind, outcome)


def count_job(kind: str, outcome: JobOutcome) -> None:
    if _instruments:
        _instruments.jobs.labels(kind, outcome).inc()


def exposition() -> bytes:
    from prometheus_client import generate_latest

    return generate_latest(_instruments.registry) if _instruments else b""
