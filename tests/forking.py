"""Runs `manage.py` in a real process of its own, without importing the libraries each time.

The process is forked from one that has imported them, which saves most of a start. Settings, apps
and the database are all set up afresh. test_wheel.py and the fault harness start the plain way.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

# None of these reads a setting or one of the product's variables as it is imported.
_IMPORTED_ONCE = [
    "cryptography.fernet", "django.contrib.admin", "django.contrib.postgres.fields",
    "django.core.management.commands.migrate", "django.core.wsgi", "django.test", "filelock",
    "granian", "httpcore", "httpx", "jsonschema_rs", "openpyxl", "psycopg", "requests", "yaml",
    "skills.services.turn", "skills.services.checks", __name__,
]  # fmt: skip

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(_IMPORTED_ONCE)


class ForkedCommand:
    """As much of `subprocess.Popen` as tests use. It leads a session, and appends to two files."""

    def __init__(self, arguments, environment, stdout, stderr):
        self.args = arguments
        self._process = _context.Process(
            target=_manage, args=(arguments, environment, stdout, stderr)
        )
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, signal):
        if self.returncode is None:
            os.kill(self.pid, signal)


def _manage(arguments, environment, stdout, stderr):
    gc.freeze()
    os.setsid()
    os.chdir(Path(__file__).parent.parent)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    sys.stdout = os.fdopen(1, "w")  # buffered, so that a missing flush shows
    sys.argv = ["manage.py", *arguments]
    multiprocessing.set_start_method(None, force=True)  # back to the platform's own

    from skillengine.cli import main

    main()
