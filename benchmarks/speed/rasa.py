"""Rasa running the same flow, with its keyword classifier."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.serving import free_port
from benchmarks.speed import shop
from benchmarks.speed.costs import CONNECTIONS, edit_to_live
from benchmarks.speed.load import NOTHING, Conversation, Exchange, Target, megabytes, play
from benchmarks.speed.sites import Site

VERSION = "3.6.21"
_WEBHOOK = "/webhooks/rest/webhook"
_ROUNDS, _CONVERSATIONS, _EDITS = 5, 60, 3


def beside_rasa(site: Site, program: Path) -> Iterator[str]:
    with _trained(program) as rasa, site.fresh_worker() as ours:
        with rasa.serving(_sql_store(site)) as theirs:
            yield _compared("CPU a turn, stored in this database", *_cpu(theirs, ours), "ms")
        with rasa.serving({}) as theirs:
            yield _compared("CPU a turn, kept in its memory only", *_cpu(theirs, ours), "ms")
            yield _compared("memory", megabytes(theirs.pid), megabytes(ours.pid), "MB")
            seconds = median(rasa.edit_to_live(f"Which order, {n}?") for n in range(_EDITS))
        yield _compared("from an edit to live", seconds * 1000, edit_to_live(site) * 1000, "ms")


def _cpu(rasa: Target, engine: Target) -> tuple[float, float]:
    play(rasa, _conversations(), CONNECTIONS)
    play(engine, shop.conversations(_CONVERSATIONS), CONNECTIONS)
    theirs = ours = NOTHING
    for _ in range(_ROUNDS):
        theirs += play(rasa, _conversations(), CONNECTIONS)
        ours += play(engine, shop.conversations(_CONVERSATIONS), CONNECTIONS)
    return theirs.cpu * 1000, ours.cpu * 1000


def _sql_store(site: Site) -> dict[str, Any]:
    if site.postgres is None:
        return {"tracker_store": {"type": "SQL", "dialect": "sqlite", "db": "rasa.db"}}
    return {"tracker_store": {"type": "SQL", "dialect": "postgresql", "url": site.postgres.url}}


def _compared(what: str, theirs: float, ours: float, unit: str) -> str:
    return f"Rasa / ours, {what}: {theirs / ours:.1f} ({theirs:,.2f} and {ours:,.2f} {unit})"


def _conversations() -> list[Conversation]:
    return [
        [Exchange(_WEBHOOK, {"sender": sender, "message": text}, reply) for text, reply in script]
        for sender, script in ((uuid4().hex, shop.script()) for _ in range(_CONVERSATIONS))
    ]


class _Rasa:
    def __init__(self, program: Path, folder: Path) -> None:
        self._program, self._folder = program, folder
        self._domain = (folder / "domain.yml").read_text()
        self._log = (folder / "log").open("wb")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        variables = os.environ | {"RASA_TELEMETRY_ENABLED": "false", "HOME": str(self._folder)}
        command = [str(self._program), *arguments]
        return subprocess.Popen(
            command, cwd=self._folder, env=variables, stdout=self._log, stderr=self._log
        )

    def train(self) -> Path:
        name = uuid4().hex
        if self.start("train", "--data", "data.yml", "--fixed-model-name", name).wait():
            raise RuntimeError((self._folder / "log").read_text())
        return self._folder / "models" / f"{name}.tar.gz"

    @contextmanager
    def serving(self, endpoints: dict[str, Any]) -> Iterator[Target]:
        (self._folder / "endpoints.yml").write_text(json.dumps(endpoints))
        address = ["--interface", "127.0.0.1", "--port", str(self.port)]
        with self.start("run", "--enable-api", *address) as server:
            try:
                deadline = time.monotonic() + 300
                while self.first_question() != shop.FIRST_QUESTION:
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError((self._folder / "log").read_text())
                    time.sleep(1)
                yield Target(self.port, server.pid)
            finally:
                server.kill()
        # Rasa would go on without the store that it was asked for.
        assert "InMemoryTrackerStore" not in (self._folder / "log").read_text()

    def first_question(self) -> str | None:
        said = {"sender": uuid4().hex, "message": "where is my order?"}
        with suppress(httpx.TransportError, IndexError, KeyError):
            return str(httpx.post(self.url + _WEBHOOK, json=said, timeout=60).json()[0]["text"])
        return None

    def edit_to_live(self, question: str) -> float:
        """Trains, with its cache warm, and swaps the model in without a restart."""
        started = time.perf_counter()
        edited = self._domain.replace(shop.FIRST_QUESTION, question)
        (self._folder / "domain.yml").write_text(edited)
        model = {"model_file": str(self.train())}
        httpx.put(f"{self.url}/model", json=model, timeout=300).raise_for_status()
        assert self.first_question() == question
        return time.perf_counter() - started


@contextmanager
def _trained(program: Path) -> Iterator[_Rasa]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(__file__).with_name("rasa_project"), folder, dirs_exist_ok=True)
        rasa = _Rasa(program, Path(folder))
        rasa.start("--version").wait()
        if VERSION not in Path(folder, "log").read_text():
            raise SystemExit(f"{program} is not Rasa {VERSION}.")
        rasa.train()
        yield rasa
