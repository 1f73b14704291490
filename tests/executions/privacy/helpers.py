import subprocess
import threading
from contextlib import contextmanager
from datetime import timedelta
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from django.core.management import call_command
from django.db import connection
from django.db.models import F

from executions.models import ChannelMessage, Conversation, Execution, Thread, Turn
from tests.waiting import wait_until

NAME = "+12025550143"


def send(api, text, thread=NAME, **fields):
    return api.request("post", "messages/", {"thread": thread, "text": text, **fields})


def erase(api, thread=NAME):
    assert api.request("post", "erase/", {"thread": thread}).status_code == 204


def sweep():
    call_command("sweep", stdout=(output := StringIO()))
    return output.getvalue().splitlines()


def stored():
    """How many threads, runs and turns there are."""
    return tuple(model.across_organizations.count() for model in (Thread, Execution, Turn))


def age(days):
    """Move all history into the past."""
    for model, fields in [
        (Thread, ["created_at", "updated_at"]),
        (Execution, ["started_at", "updated_at", "completed_at"]),
        (Turn, ["created_at"]),
        (Conversation, ["created_at", "updated_at"]),
        (ChannelMessage, ["created_at"]),
    ]:
        model.across_organizations.update(**{f: F(f) - timedelta(days=days) for f in fields})


def raw_database():
    """Every row of every table; on SQLite also the bytes of its files, free pages and all."""
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        rows = repr([cursor.execute(f"SELECT * FROM {table}").fetchall() for table in tables])
    path = Path(connection.settings_dict["NAME"])
    files = [path, Path(f"{path}-wal")] if connection.vendor == "sqlite" else []
    # By another process: closing a file here would drop this process's locks on it.
    return rows.encode() + (subprocess.check_output(["cat", *files]) if files else b"")


@contextmanager
def paused_before(owner, name):
    """The first call of that function waits for the block's end. Gives a wait for its arrival."""
    real, arrived, released = getattr(owner, name), threading.Event(), threading.Event()

    def pausing(*arguments, **options):
        if not arrived.is_set():
            arrived.set()
            released.wait(20)
        return real(*arguments, **options)

    with patch.object(owner, name, pausing):
        try:
            yield lambda: wait_until(arrived.is_set)
        finally:
            released.set()
