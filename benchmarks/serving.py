"""The product as it is deployed: a data folder, a database and real `serve` processes."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import httpx
import psutil

ROOT = Path(__file__).parent.parent
_MANAGE = (sys.executable, str(ROOT / "manage.py"))
_PATIENCE_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Installation:
    """With no model, and with SQLite in `folder` unless `DATABASE_URL` is among the variables."""

    def __init__(self, folder: Path, **variables: str) -> None:
        ours = ("SKILLENGINE_", "DATABASE_URL", "DJANGO_SETTINGS_MODULE")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        defaults = {"SKILLENGINE_DATA_DIR": str(folder), "SKILLENGINE_MODEL": "none"}
        self.folder, self.environment = folder, kept | defaults | variables

    def command(self, *arguments: str) -> str:
        output = subprocess.check_output([*_MANAGE, *arguments], env=self.environment, text=True)
        return output.strip()

    def new_organization(self, slug: str) -> str:
        """Gives an admin key."""
        self.command("create_org", slug)
        return self.command("create_key", slug, "--role", "admin")


class Server:
    """As a context: ready, and then stopped."""

    def __init__(self, installation: Installation, workers: int = 1) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = installation.folder / f"server-{self.port}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*_MANAGE, "serve", "--port", str(self.port), "--workers", str(workers)],
                env=installation.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def workers(self) -> list[int]:
        return [child.pid for child in psutil.Process(self.process.pid).children()]

    def __enter__(self) -> Self:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        try:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if httpx.get(f"{self.url}/readyz").is_success:
                        return self
                time.sleep(0.1)
            raise RuntimeError(f"The server did not become ready:\n{self.log.read_text()}")
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *exception: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
