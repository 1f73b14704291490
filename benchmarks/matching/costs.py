"""What matching by meaning costs, through real actions, a real database and a real worker."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from uuid import uuid4

import httpx
import psutil
from django.core.wsgi import get_wsgi_application
from django.utils import timezone

from benchmarks.matching.sets import Task
from benchmarks.measuring import texts_encoded
from benchmarks.serving import Installation, Server
from skills.actions import keys, organizations, skills, specialists
from skills.actions.locks import locked_specialist
from skills.actions.publishing import publisher
from skills.catalog.live import catalog_of
from skills.roles import Actor
from skills.semantic.encoders import default_encoder
from skills.services import routing
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome

TIMED, SERVED, REPEATS, CLIENTS = 2_500, 500, 5, 8
_API = "/api/v1/orgs/bench/specialists/"
_QUESTION = {"id": "ask", "type": "collect_input", "input_key": "it", "input_prompt": "Which?"}
_FLOW = {
    "name": "Flow",
    "priority": -1,
    "trigger": {"keywords": ["flowword"]},
    "steps": [_QUESTION],
}


def report(task: Task, installation: Installation) -> None:
    count = sum(map(len, task.examples.values()))
    print(f"\nCosts, with the {count:,} examples of {task.name}; times are CPU time")
    bench = Bench(task, installation)
    for measure in (bench.publishing, bench.matching, bench.encodings, bench.worker):
        print(f"  {measure()}", flush=True)


class Bench:
    def __init__(self, task: Task, installation: Installation) -> None:
        self.installation = installation
        self.actor = actor = Actor.command(organizations.create_organization("bench").id)
        self.headers = {"Authorization": f"Bearer {keys.create_key(actor, 'admin')[1]}"}
        self.specialist, plain = (
            specialists.create_specialist(actor, {"slug": slug, "prompt_assembler_enabled": True})
            for slug in ("taught", "plain")
        )
        for specialist in (self.specialist, plain):
            skills.create_skill(actor, specialist, "flow", _FLOW, publish=True)
        with locked_specialist(actor, self.specialist):  # so that they are fitted together
            for number, examples in enumerate(task.examples.values()):
                draft = {
                    "name": "Skill",
                    "instructions": "Help.",
                    "trigger": {"examples": examples},
                }
                self.skill = skills.create_skill(
                    actor, self.specialist, f"skill-{number}", draft, publish=True
                )
        texts = [message.text for message in task.messages]
        self.texts = random.Random(0).sample(texts, min(TIMED, len(texts)))

    def publishing(self) -> str:
        """The first build is one publish with nothing stored, and the model already loaded."""
        firsts: list[float] = []
        laters: list[float] = []
        for _ in range(REPEATS):
            self.specialist.vectors.all().delete()
            self.specialist.fits.all().delete()
            for times in (firsts, laters):
                self.skill = skills.save_draft(self.actor, self.skill, self._one_more_example())
                times.append(_seconds(partial(publisher.publish, self.actor, self.skill)))
        first, later = median(firsts), median(laters)
        return f"One more example: {later:.2f} s, {later / first:.2f} of the first {first:.2f} s"

    def matching(self) -> str:
        self.specialist.refresh_from_db()
        catalog, encoder = catalog_of(self.specialist), default_encoder()
        assert encoder and catalog.meaning
        encoding = matching = 0.0
        for text in self.texts:  # each once, and matched first: no cache has seen it
            moment = TurnContext(
                uuid4(), Message(text=text), "en", timezone.now(), catalog.settings
            )
            matching += _seconds(partial(routing.route, catalog, Outcome(moment)))
            encoding += _seconds(partial(encoder.encode, text))
        each = 1000 / len(self.texts)
        return (
            f"Matching: {matching * each:.2f} ms, {matching / encoding:.2f} times "
            f"encoding alone ({encoding * each:.2f} ms)"
        )

    def encodings(self) -> str:
        transport = httpx.WSGITransport(get_wsgi_application())
        host = httpx.Client(transport=transport, base_url="http://localhost", headers=self.headers)

        def count(specialist: str, text: str) -> int:
            return texts_encoded(partial(_say, host, specialist, "thread", text))

        return (
            f"Texts encoded: {count('taught', 'flowword')} to start a flow, "
            f"{count('taught', 'the blue one')} for its accepted answer, "
            f"{count('plain', self.texts[0])} by a specialist with no examples"
        )

    def worker(self) -> str:
        texts = self.texts[:SERVED]
        with (
            Server(self.installation) as server,
            httpx.Client(base_url=server.url, headers=self.headers, timeout=120) as host,
            ThreadPoolExecutor(CLIENTS) as clients,
        ):
            list(clients.map(lambda text: _say(host, "taught", uuid4().hex, text), texts))
            (worker,) = map(psutil.Process, server.workers())
            serving = _peak_megabytes([worker])
            for _ in range(REPEATS):
                body = {"definition": self._one_more_example(), "publish": True}
                host.put(f"{_API}taught/skills/{self.skill.slug}/", json=body).raise_for_status()
                _say(host, "taught", uuid4().hex, self.texts[0])
            return (
                f"A worker's peak memory: {serving} MB serving {len(texts)} messages from "
                f"{CLIENTS} clients, {_peak_megabytes([worker])} MB after {REPEATS} publishes; "
                f"its fitting process: {_peak_megabytes(worker.children())} MB"
            )

    def _one_more_example(self) -> dict[str, Any]:
        examples = [*self.skill.draft["trigger"]["examples"], f"one more example {uuid4().hex[:6]}"]
        return {**self.skill.draft, "trigger": {"examples": examples}}


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _say(host: httpx.Client, specialist: str, thread: str, text: str) -> None:
    answer = host.post(f"{_API}{specialist}/messages/", json={"thread": thread, "text": text})
    assert not answer.raise_for_status().json()["degraded"]


def _peak_megabytes(processes: list[psutil.Process]) -> int | str:
    """Resident, of the largest. Only Linux tells."""
    with suppress(FileNotFoundError):
        statuses = [Path(f"/proc/{each.pid}/status").read_text() for each in processes]
        return max(int(each.split("VmHWM:")[1].split()[0]) for each in statuses) * 1024 // 10**6
    return "unknown"
