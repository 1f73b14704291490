"""Where the installation keeps things: its data folder, its secret key and its database."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

CONNECTIONS_PER_WORKER = 8
CONNECTIONS_PER_ORGANIZATION = 6
_SECONDS_TO_CONNECT = 5
_SQLITE, _POSTGRESQL = "django.db.backends.sqlite3", "django.db.backends.postgresql"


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
        config |= {"ENGINE": "skillengine.sqlite3", "CONN_MAX_AGE": None}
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
            "keepalives_idle": 5,  # so that a server that is gone shows on an idle connection
            "keepalives_interval": 2,
            "keepalives_count": 3,
            "tcp_user_timeout": 10_000,  # keepalives do not cover data that is already sent
            "prepare_threshold": 5,  # only `plain_sql` uses a cursor that prepares
        }
        if "," in config.get("OPTIONS", {}).get("host", ""):
            options["target_session_attrs"] = "read-write"  # or the first standby would do
    return {**config, "OPTIONS": {**options, **config.get("OPTIONS", {})}}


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
