import os
import signal
import socket
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import psycopg
import pytest

from tests.server import (
    MANAGE,
    PATIENCE_SECONDS,
    ROOT,
    Server,
    clean_environment,
    database_url,
    start,
)


class Machine:
    """The product as its operator meets it: commands, a data folder and variables."""

    def __init__(self, data_dir, **variables):
        self.data_dir = data_dir
        self.variables = {"SKILLENGINE_DATA_DIR": data_dir, **variables}
        self.command, self.cwd = MANAGE, ROOT

    def run(self, *arguments, **variables):
        environment = clean_environment(**self.variables | variables)
        with TemporaryDirectory() as folder:
            outputs = Path(folder, "stdout"), Path(folder, "stderr")
            process = start(arguments, environment, *outputs, self.command, self.cwd)
            try:
                status = process.wait(PATIENCE_SECONDS)
            finally:
                process.send_signal(signal.SIGKILL)
            texts = [output.read_text(encoding="utf-8") for output in outputs]
        return subprocess.CompletedProcess(arguments, status, *texts)

    def refusal(self, *arguments, **variables):
        """The one line that a command fails with."""
        result = self.run(*arguments, **variables)
        assert (result.returncode, result.stdout) == (1, ""), result.stderr
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    def serve(self, *arguments, **variables):
        environment = clean_environment(**self.variables | variables)
        return Server(*arguments, environment=environment, command=self.command, cwd=self.cwd)


@pytest.fixture
def machine(vendor, tmp_path):
    """A new installation, whose database is empty and of the kind under test."""
    if vendor == "sqlite":
        yield Machine(tmp_path / "data")
        return
    name = f"test_{uuid4().hex}"
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        yield Machine(tmp_path / "data", DATABASE_URL=database_url(name))
        postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def dead_database_url():
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        yield f"postgresql://user:hush@127.0.0.1:{never_listening.getsockname()[1]}/skills"
