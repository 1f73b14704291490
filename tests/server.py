"""Real `serve` processes on loopback.

    with serve(workers=2) as server:
        httpx.get(f"{server.url}/healthz")

The server sees only what is committed, so such a test needs `django_db(transaction=True)`.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

import httpx
from django.conf import settings
from django.db import connection

from tests.forking import ForkedCommand

ROOT = Path(__file__).parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))
PATIENCE_SECONDS = 120
_ssl_context = cache(httpx.create_ssl_context)  # unused over plain HTTP, but slow to make


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment(**variables):
    """This process's environment with none of the product's variables but those given."""
    ours = ("SKILLENGINE_", "DATABASE_URL", "DJANGO_SETTINGS_MODULE", "PYTHONUNBUFFERED")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    variables = {"SKILLENGINE_MODEL": "none", **variables}
    return kept | {name: str(value) for name, value in variables.items()}


def database_url(name=None):
    """The URL of the current test database, or of another one beside it."""
    path = "/" + quote(str(name or connection.settings_dict["NAME"]))
    if connection.vendor == "sqlite":
        return f"sqlite://{path}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=path).geturl()


def start(arguments, environment, stdout, stderr, command=MANAGE, cwd=ROOT):
    """Start one of the product's commands in a session of its own, printing to the two files."""
    arguments = list(map(str, arguments))
    with stdout.open("ab") as out, stderr.open("ab") as err:
        if (command, cwd) == (MANAGE, ROOT):
            return ForkedCommand(arguments, environment, stdout, stderr)
        return subprocess.Popen(
            [*command, *arguments],
            env=environment,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )


class Server:
    """A `serve` command in a process group of its own; as a context, ready and then stopped."""

    def __init__(self, *arguments, environment, command=MANAGE, cwd=ROOT):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._folder = tempfile.TemporaryDirectory(prefix="skillengine-server-")
        self._log_file = Path(self._folder.name, "log")
        arguments = ["serve", "--port", self.port, *arguments]
        self.process = start(arguments, environment, self._log_file, self._log_file, command, cwd)

    @property
    def log(self):
        """Everything that it has printed so far."""
        return self._log_file.read_text(encoding="utf-8", errors="replace")

    def wait_until_ready(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if self.url in self.log and self._is_ready():
                    return
            time.sleep(0.05)
        raise AssertionError(f"The server did not become ready:\n{self.log}")

    def _is_ready(self):
        return httpx.get(f"{self.url}/readyz", verify=_ssl_context()).is_success

    def kill(self):
        """As a crash of the machine would: the workers too, with no chance to tidy up."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()

    def __enter__(self):
        try:
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        print(self.log)  # pytest shows it when the test fails
        self._folder.cleanup()


@contextmanager
def serve(*arguments, workers=1, environment=None):
    """Serve the current test database, with this process's secret key."""
    variables = {
        "DATABASE_URL": database_url(),
        "SKILLENGINE_DATA_DIR": settings.SKILLENGINE_DATA_DIR,
        "SKILLENGINE_SECRET_KEY": settings.SECRET_KEY,
        **(environment or {}),
    }
    arguments = ("--workers", str(workers), *arguments)
    with Server(*arguments, environment=clean_environment(**variables)) as server:
        yield server
