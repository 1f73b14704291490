"""A throwaway PostgreSQL on loopback, with its default durability."""

import os
import pwd
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.serving import free_port


class Postgres:
    def __init__(self) -> None:
        self._programs = _programs()
        self._port, self._password = free_port(), secrets.token_hex()
        self.url = f"postgresql://postgres:{self._password}@127.0.0.1:{self._port}/postgres"

    def __enter__(self) -> Self:
        self._folder = Path(tempfile.mkdtemp(prefix="skillengine-postgres."))
        (self._folder / "password").write_text(self._password)
        self._owner: dict[str, Any] = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        login = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256"]
        try:
            self._run("initdb", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
            self._start()
        except BaseException:
            shutil.rmtree(self._folder)
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self._run("pg_ctl", "stop", "--mode=immediate")
        finally:
            shutil.rmtree(self._folder)

    @property
    def pid(self) -> int:
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def restart(self) -> None:
        """As after a crash: no checkpoint, and every connection is cut."""
        self._run("pg_ctl", "stop", "--mode=immediate")
        self._start()

    @contextmanager
    def logging_statements(self) -> Iterator[Callable[[], str]]:
        """Gives a function that reads what has been logged since."""
        log = self._folder / "log"
        with psycopg.connect(self.url, autocommit=True) as admin:
            for value in ("all", "none"):
                admin.execute(f"ALTER SYSTEM SET log_statement = '{value}'")
                admin.execute("SELECT pg_reload_conf()")
                time.sleep(0.2)  # for the signal to reach every connection
                if value == "all":
                    yield partial(_read_from, log, log.stat().st_size)

    def _start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "--pgdata=data", *arguments]
        subprocess.run(
            command, cwd=self._folder, stdout=subprocess.DEVNULL, check=True, **self._owner
        )


def _read_from(file: Path, start: int) -> str:
    return file.read_bytes()[start:].decode()


def _programs() -> Path:
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if initdb := shutil.which("initdb") or (debians and debians[-1]):
        return Path(initdb).resolve().parent
    raise SystemExit("Install PostgreSQL's server, so that initdb is on PATH.")
