"""Reads the installation's configuration from environment variables."""

import os
import re
import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

from skillengine import example_shop

CONNECTIONS_PER_WORKER = 8
_SECONDS_TO_CONNECT = 5
_PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400}
_SQLITE, _POSTGRESQL = "django.db.backends.sqlite3", "django.db.backends.postgresql"


def flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value in {"1", "true", "yes", "on"}:
        return True
    if value in {"", "0", "false", "no", "off"}:
        return False
    raise ImproperlyConfigured(f"{name}: {value!r} is neither true nor false.")


def comma_list(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]


def data_dir() -> Path:
    folder = Path(os.environ.get("SKILLENGINE_DATA_DIR") or user_data_path("skillengine"))
    with _files_of("SKILLENGINE_DATA_DIR"):
        folder = folder.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    # Stripped as the fallbacks are, so that the same text is the same key in either variable.
    if key := os.environ.get("SKILLENGINE_SECRET_KEY", "").strip():
        return key
    file = folder / "secret_key"
    with _files_of("SKILLENGINE_DATA_DIR"), FileLock(folder / "secret_key.lock"):
        if not file.exists():
            file.touch(mode=0o600)
        if not file.read_text().strip():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "").strip()
    config: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": folder / "db.sqlite3"}
    if url:
        config = _parse_database_url(url)
    options: dict[str, Any]
    if config["ENGINE"] == _SQLITE:
        if sqlite3.sqlite_version_info < (3, 35):  # a turn's statements use RETURNING
            raise ImproperlyConfigured(
                f"This Python has SQLite {sqlite3.sqlite_version}. Use one with 3.35 or later, "
                "or set DATABASE_URL to a PostgreSQL."
            )
        # Made here, as SQLite would let everyone read it. Its journal takes the same mode.
        with _files_of("DATABASE_URL" if url else "SKILLENGINE_DATA_DIR"):
            if not Path(config["NAME"]).exists():
                Path(config["NAME"]).touch(mode=0o600)
        config["CONN_MAX_AGE"] = None
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # secure_delete overwrites what is erased; only some builds do so unasked.
            "init_command": "PRAGMA secure_delete=ON; PRAGMA journal_mode=WAL",
        }
    else:
        config["ENGINE"] = "skillengine.postgresql"
        pool = {"min_size": 1, "max_size": CONNECTIONS_PER_WORKER, "timeout": _SECONDS_TO_CONNECT}
        # Leave it to the next request: the pool's own pauses double, and outlast a long outage.
        pool["reconnect_timeout"] = 2
        options = {
            "pool": pool,
            "connect_timeout": _SECONDS_TO_CONNECT,
            "keepalives_idle": 30,  # so that a server that is gone shows on an idle connection
            "keepalives_interval": 5,
            "prepare_threshold": 5,  # only `plain_sql` uses a cursor that prepares
        }
    return {**config, "OPTIONS": {**options, **config.get("OPTIONS", {})}}


def python_tools() -> dict[str, str]:
    tools = dict(example_shop.PYTHON_TOOLS)
    for entry in comma_list("SKILLENGINE_PYTHON_TOOLS"):
        name, _, path = (part.strip() for part in entry.partition("="))
        if not name or not re.fullmatch(r"\w+(\.\w+)+", path):
            raise ImproperlyConfigured(
                f"SKILLENGINE_PYTHON_TOOLS: {entry!r} is not of the form name=dotted.path."
            )
        tools[name] = path
    return tools


def tool_allow() -> list[str]:
    entries = comma_list("SKILLENGINE_TOOL_ALLOW")
    for entry in entries:
        found = re.fullmatch(r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})", entry)
        if not found or not 1 <= int(found[1]) <= 65535:
            raise ImproperlyConfigured(
                f"SKILLENGINE_TOOL_ALLOW: {entry!r} is not of the form host:port."
            )
    return entries


def rate_limit() -> tuple[int, int] | None:
    """How many requests a key may make, and in how many seconds."""
    value = os.environ.get("SKILLENGINE_RATE_LIMIT", "").strip().lower()
    if value in {"", "off"}:
        return None
    found = re.fullmatch(r"([0-9]{1,7}) */ *(\w+)", value)
    if not found or found[2] not in _PERIODS or not 1 <= int(found[1]) <= 1_000_000:
        raise ImproperlyConfigured(
            f"SKILLENGINE_RATE_LIMIT: {value!r} is not of the form 600/minute: "
            "from 1 to 1000000 requests a second, minute, hour or day."
        )
    return int(found[1]), _PERIODS[found[2]]


def metrics_token() -> str:
    token = os.environ.get("SKILLENGINE_METRICS_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise ImproperlyConfigured(
            "SKILLENGINE_METRICS_TOKEN must be ASCII letters, digits and punctuation."
        )
    return token


def log_format() -> str:
    is_watched = sys.stderr is not None and sys.stderr.isatty()
    return _choice("SKILLENGINE_LOG_FORMAT", ("json", "text"), "text" if is_watched else "json")


def log_level() -> str:
    levels = ("debug", "info", "warning", "error", "critical")
    return _choice("SKILLENGINE_LOG_LEVEL", levels, "warning").upper()


def _choice(name: str, choices: tuple[str, ...], default: str) -> str:
    value = os.environ.get(name, "").strip().lower() or default
    if value not in choices:
        raise ImproperlyConfigured(f"{name}: {value!r} is not one of {', '.join(choices)}.")
    return value


def _parse_database_url(url: str) -> dict[str, Any]:
    try:
        config = dict(dj_database_url.parse(url))
    except ValueError:
        config = {}
    if config.get("ENGINE") not in {_SQLITE, _POSTGRESQL} or config["NAME"] in {"", ":memory:"}:
        # The URL is not repeated: it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must be postgresql://user:password@host:port/name or "
            "sqlite:////path/to/file, with special characters percent-encoded."
        )
    return config


@contextmanager
def _files_of(variable: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # RuntimeError: `~user` names no one
        raise ImproperlyConfigured(f"{variable} cannot be used: {error}") from None


def model() -> str:
    return os.environ.get("SKILLENGINE_MODEL", "").strip() or "english"
