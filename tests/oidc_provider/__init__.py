"""Starts `serve.mjs`, whose packages `make test` installs."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

_FOLDER = Path(__file__).parent


@contextmanager
def running_provider(*callbacks):
    """Gives its issuer."""
    if not (_FOLDER / "node_modules").is_dir():
        reason = "No OpenID provider: install Node.js, and run `make test`."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    command = ["node", _FOLDER / "serve.mjs", *callbacks]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if re.match("http://", line))
        finally:
            process.kill()
