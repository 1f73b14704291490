"""The organization that makes the load, and what it publishes and imports."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.speed import shop
from benchmarks.speed.load import Exchange
from benchmarks.speed.sites import Site

API = "/api/v1/orgs/neighbour/"
_EXAMPLES_PER_SKILL = 5
_SYLLABLES = ["ba", "ko", "ri", "mun", "tel", "so", "vi", "dar", "ne", "lu", "pa", "gor"]
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]


@dataclass(frozen=True)
class Size:
    skills: int
    rows: int
    labels: int
    turns: int  # that the bystander takes in a round, at least
    rounds: int


FULL = Size(skills=1_000, rows=20_000, labels=2_000, turns=400, rounds=2)
QUICK = Size(skills=50, rows=1_000, labels=100, turns=40, rounds=1)


@dataclass(frozen=True)
class Neighbour:
    site: Site  # with its own key
    size: Size

    def turn(self, specialist: str, text: str, expected: str = "", thread: str = "") -> Exchange:
        exchange = shop.turn(specialist, thread or uuid4().hex, text, expected)
        return replace(exchange, path=exchange.path.replace(shop.API, API))

    def skills(self) -> dict[str, Any]:
        random = Random(0)
        skills = {f"topic-{n}": shop.guidance(n) for n in range(self.size.skills)}
        for skill in skills.values():
            skill["trigger"]["examples"] = [_sentence(random) for _ in range(_EXAMPLES_PER_SKILL)]
        return skills

    def table(self) -> str:
        random, size = Random(0), self.size
        rows = (f"{_sentence(random)},label-{n % size.labels}" for n in range(size.rows))
        return "\n".join(["text,label", *rows])


@contextmanager
def neighbour_of(site: Site, size: Size) -> Iterator[Neighbour]:
    key = site.installation.new_organization("neighbour")
    url, headers = f"http://127.0.0.1:{site.target.port}{API}", {"Authorization": f"Bearer {key}"}
    with httpx.Client(base_url=url, headers=headers, timeout=900) as api:
        own = replace(site, api=api, target=replace(site.target, key=key))
        own.add_specialist("shop", {"order-status": shop.flow()})
        yield Neighbour(own, size)


def tool_flow(name: str) -> dict[str, Any]:
    """It starts on the tool's name, calls it, and says "Done."."""
    call = {"id": "call", "type": "tool_call", "tool_name": name, "tool_result_key": "found"}
    done = {"id": "done", "type": "end", "messages": "Done."}
    steps = [call | {"next_step_id": "done"}, done]
    return {"name": name, "trigger": {"keywords": [name]}, "steps": steps}


def add_tool_flows(site: Site, specialist: str, address: str, names: list[str]) -> None:
    for name in names:
        tool = {"name": name, "url": f"http://{address}/", "timeout_seconds": 30}
        site.api.post("tools/", json=tool).raise_for_status()
    site.api.patch(f"specialists/{specialist}/", json={"tools": names}).raise_for_status()
    for name in names:
        skill = {"slug": name, "definition": tool_flow(name), "publish": True}
        site.api.post(f"specialists/{specialist}/skills/", json=skill).raise_for_status()


def _sentence(random: Random) -> str:
    return "can you help me with " + " ".join(random.sample(_WORDS, 5))
