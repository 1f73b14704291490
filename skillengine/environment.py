"""Reads the installation's configuration from environment variables."""

import os
import secrets
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

CONNECTIONS_PER_WORKER = 8


def flag(name: str) -> bool:
    return os.environ.get(name, "").lower() in {"1", "true", "yes", "on"}


def comma_list(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]


def data_dir() -> Path:
    folder = Path(os.environ.get("SKILLENGINE_DATA_DIR") or user_data_path("skillengine"))
    folder = folder.expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("SKILLENGINE_SECRET_KEY"):
        return key
    file = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "db.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        config = dict(dj_database_url.parse(url))
    options: dict[str, Any]
    if config["ENGINE"].endswith("sqlite3"):
        config["CONN_MAX_AGE"] = None
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL",
        }
    elif config["ENGINE"].endswith("postgresql"):
        config["CONN_HEALTH_CHECKS"] = True
        options = {"pool": {"min_size": 1, "max_size": CONNECTIONS_PER_WORKER, "timeout": 5}}
    else:
        raise ImproperlyConfigured("DATABASE_URL must name a PostgreSQL or SQLite database.")
    return {**config, "OPTIONS": {**options, **config.get("OPTIONS", {})}}


def python_tools() -> dict[str, str]:
    tools = {}
    for entry in comma_list("SKILLENGINE_PYTHON_TOOLS"):
        name, _, path = (part.strip() for part in entry.partition("="))
        if not name or not path:
            raise ImproperlyConfigured(
                f"SKILLENGINE_PYTHON_TOOLS: {entry!r} is not of the form name=dotted.path."
            )
        tools[name] = path
    return tools
