"""One served installation with the shop in it, on a database of its own."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from benchmarks.installing import installed
from benchmarks.postgres import Postgres
from benchmarks.serving import Installation, Server
from benchmarks.speed import shop
from benchmarks.speed.load import Target
from benchmarks.speed.model import Model


@dataclass(frozen=True)
class Site:
    installation: Installation
    postgres: Postgres | None
    target: Target
    api: httpx.Client
    model: Model

    def add_specialist(self, slug: str, skills: Mapping[str, Any]) -> None:
        specialist = {"slug": slug, "prompt_assembler_enabled": True}
        self.api.post("specialists/", json=specialist).raise_for_status()
        listed = [{"slug": name, "definition": each} for name, each in skills.items()]
        file = {"file": ("skills.json", json.dumps({"format": 1, "skills": listed}))}
        self.api.post(f"specialists/{slug}/import/?publish=true", files=file).raise_for_status()

    @contextmanager
    def fresh_worker(self, workers: int = 1) -> Iterator[Target]:
        with Server(self.installation, workers) as server:
            yield Target(server.port, server.process.pid, self.target.key)


@contextmanager
def served(database: str, encoder: str = "none", mocks: Sequence[Model] = ()) -> Iterator[Site]:
    with ExitStack() as stack:
        model = stack.enter_context(Model())
        variables = {
            "DJANGO_SETTINGS_MODULE": "benchmarks.speed.settings",
            "SKILLENGINE_TOOL_ALLOW": ",".join(each.address for each in (model, *mocks)),
        }
        installation, postgres = stack.enter_context(installed(database, encoder, **variables))
        key = installation.new_organization(shop.ORGANIZATION)
        server = stack.enter_context(Server(installation))
        headers = {"Authorization": f"Bearer {key}"}
        api = httpx.Client(base_url=server.url + shop.API, headers=headers, timeout=300)
        target = Target(server.port, server.process.pid, key)
        site = Site(installation, postgres, target, stack.enter_context(api), model)
        site.add_specialist("shop", {"order-status": shop.flow()})
        yield site
