"""Log lines that hold nothing a customer wrote, and no secret.

Exceptions and libraries quote their input, so a line is made only of what is known to be safe: our
own messages, a library's message without its values, and an exception's type and stack.
"""

import json
import logging
import os
import re
import sqlite3
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import psycopg

logger = logging.getLogger(__name__)
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_OURS = ("skillengine", "executions", "skills")
_FIXED_WORDING = ("django", "axes", "psycopg")  # these pass values apart from their text
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-#+.\d]*[a-z]")


def configuration(format_name: str, level: str, *, verbatim: bool) -> dict[str, Any]:
    formatter = JsonFormatter if format_name == "json" else TextFormatter
    library_level = max(logging.WARNING, logging.getLevelNamesMapping()[level])
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": formatter, "verbatim": verbatim}},
        "filters": {"crashes": {"()": CrashesOnly}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
        "root": {"handlers": ["console"], "level": library_level},
        "loggers": {
            **{name: {"level": level} for name in _OURS},
            "django": {"handlers": [], "level": library_level},
            "django.request": {"filters": ["crashes"]},
            "_granian": {"handlers": [], "propagate": True},
        },
    }


def capture_strays() -> None:
    """Send through the log what Python would print by itself, text and all."""

    def warn(message: Any, category: type, filename: str, lineno: int, *_: Any) -> None:
        logger.warning("%s at %s:%s", category.__name__, filename, lineno)

    def crash(report: Any) -> None:
        logger.error("Unhandled exception outside a request", exc_info=report.exc_value)

    warnings.showwarning = warn  # type: ignore[assignment]
    threading.excepthook = sys.unraisablehook = crash


class CrashesOnly(logging.Filter):
    """Django reports every refusal by its path. Each has a line of ours already."""

    def filter(self, record: logging.LogRecord) -> bool:
        return bool(record.exc_info) and record.levelno >= logging.ERROR


class JsonFormatter(logging.Formatter):
    def __init__(self, verbatim: bool = False) -> None:
        super().__init__()
        self.verbatim = verbatim

    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.entry(record))

    def entry(self, record: logging.LogRecord) -> dict[str, Any]:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage() if self.verbatim else _message(record),
        }
        if current := request_id.get():
            entry["request_id"] = current
        if record.name.partition(".")[0] in _OURS:
            entry |= getattr(record, "fields", {})
        if record.exc_info and (error := record.exc_info[1]):
            lines = traceback.format_exception(error) if self.verbatim else _stack(error)
            entry["exception"] = "".join(lines).rstrip()
        return entry


class TextFormatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        exception = entry.pop("exception", None)
        words = [entry.pop(name) for name in ("time", "level", "logger", "message")]
        line = " ".join([*words, *(f"{name}={value}" for name, value in entry.items())])
        return f"{line}\n{exception}" if exception else line


def _message(record: logging.LogRecord) -> str:
    text, source = str(record.msg), record.name
    values = record.args if isinstance(record.args, tuple) else ()
    if source.partition(".")[0] in _OURS or source == "psycopg.pool":
        safe = tuple(_summary(v) if isinstance(v, BaseException) else v for v in values)
        return text % safe if safe else text
    if source == "django.request":
        return "Unhandled exception"
    if source == "django.security.csrf" and values:
        return str(values[0]).partition(" - ")[0]  # the reason, without the header that it quotes
    if source == "django.security.DisallowedHost":
        return "The Host header is not in SKILLENGINE_ALLOWED_HOSTS."
    if source.startswith("_granian"):
        return text.partition("\n")[0]  # a traceback may follow
    if record.args and source.partition(".")[0] in _FIXED_WORDING:
        return _PLACEHOLDER.sub("[withheld]", text)
    # The text itself may have values in it.
    return f"[withheld] at {record.pathname}:{record.lineno}"


def _stack(error: BaseException | None) -> Iterator[str]:
    """The exception and those that led to it, each with its innermost call first."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        yield f"{'Caused by ' if seen else ''}{_summary(error)}\n"
        seen.add(id(error))
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            yield f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}\n"
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _summary(error: BaseException) -> str:
    """The type, and the cause where the system or the database words it without the input."""
    name = type(error).__name__
    match error.__cause__ if type(error).__module__ == "django.db.utils" else error:
        case psycopg.OperationalError() as cause:
            return f"{name}: " + str(cause).partition("\n")[0]
        case psycopg.Error(sqlstate=str(code)):
            return f"{name}: SQLSTATE {code}"
        case sqlite3.Error(sqlite_errorname=code):
            return f"{name}: {code}"
        case OSError(errno=int(number)) if type(error).__module__ == "builtins":
            return f"{name}: {os.strerror(number)}"
    return name
