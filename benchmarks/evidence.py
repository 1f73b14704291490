"""What the evidence pages cost with 1,000,000 stored turns, against 100,000, on PostgreSQL."""

import argparse
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from time import perf_counter
from typing import Any

from django.core.management import call_command
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.test import Client

from benchmarks import traffic
from benchmarks.installing import in_this_process, installed, log_in_owner
from benchmarks.measuring import compare, print_heading, texts_encoded

SECONDS_PER_PAGE = 5  # at least, so that quick pages get many rounds
SPAN = timedelta(days=5)  # of the larger history, so all of it is in the skill list's week
API, ADMIN = "/api/v1/orgs/demo/", "/admin/orgs/demo/"
SHOP = "specialists/shop/"
FLOW = f"{SHOP}skills/damaged-item/"
CONVERSATIONS = [
    ["my kettle is broken", "a voucher", "refund", "sam@example.com"],
    ["the lamp arrived damaged", "fix it", "A voucher!", "whatever"],
    ["the mug is cracked", "cancel"],
    ["وصل المنتج مكسور", "استبدال"],
    ["where is my order?", "1234", "12345678"],
    ["أين طلبي؟", "١٢٣٤٥٦٧٨"],
    ["I want to return my blanket", "34567890", "2", "yes"],
    ["what is your refund policy?", "how much is shipping?", "can I pay by card?"],
    ["are you hiring?", "do you sell gift wrap?"],
    ["the glass is smudged", "tell me a joke", "talk to a human"],
]


@dataclass(frozen=True)
class Probe:
    name: str
    path: str
    expected: str  # in every reply


def probes(turn_id: str) -> list[Probe]:
    why = f"turns/{turn_id}"
    return [
        Probe("impact, route", f"{API}{FLOW}impact/", "smudged"),
        Probe("impact, panel", f"{ADMIN}{FLOW}impact/", "smudged"),
        Probe("misses, route", f"{API}{SHOP}misses/", "are you hiring?"),
        Probe("misses, page", f"{ADMIN}{SHOP}misses/", "are you hiring?"),
        Probe("funnel", f"{ADMIN}{FLOW}funnel/", "voucher"),
        Probe("explain, route", f"{API}{why}/explain/?skill=damaged-item", '"chosen"'),
        Probe("explain, dialog", f"{ADMIN}{why}/why/?skill=damaged-item", "It was used"),
        Probe("tests, page", f"{ADMIN}{SHOP}tests/", "A broken kettle"),
        Probe("recent use", f"{ADMIN}{SHOP}recent-use/", '": '),
    ]


@contextmanager
def own_database(server: Database, template: str = "template0") -> Iterator[Database]:
    """A new database on the server, which Django uses from now on."""
    name = f"benchmark_{secrets.token_hex(4)}"
    server.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    settings = {**server.settings_dict, "NAME": name, "OPTIONS": {}}  # no pool: one is shared
    database = connections["default"] = type(server)(settings)
    try:
        yield database
    finally:
        database.close()
        connections["default"] = server
        server.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def prepare() -> tuple[Client, list[str]]:
    """The example shop with a changed draft and a test. Returns its owner, and its turns' ids."""
    from skillengine.example_shop.loader import add_shop
    from skills.actions import teaching
    from skills.models import Skill

    call_command("migrate", verbosity=0)
    call_command("prepare_model")
    organization = add_shop()
    owner, client = log_in_owner(organization)

    def post(path: str, **body: object) -> Any:
        response = client.post(f"{API}{SHOP}{path}", body, "application/json")
        assert response.status_code < 300, response.content
        return response.json()

    turn_ids = [
        post("messages/", thread=f"customer-{number}", text=text)["id"]
        for number, texts in enumerate(CONVERSATIONS)
        for text in texts
    ]
    turn = {"text": "my kettle is broken", "expect": {"skill": "damaged-item"}}
    post("tests/", name="A broken kettle", turns=[turn])
    skill = Skill.objects.of(organization.id).get(slug="damaged-item")
    teaching.teach(owner, skill, "examples", ["the glass is smudged"])
    return client, turn_ids


def milliseconds(client: Client, probe: Probe, database: Database) -> float:
    connections["default"] = database
    start = perf_counter()
    response = client.get(probe.path)
    elapsed = perf_counter() - start
    assert response.status_code == 200, (probe.name, response.status_code)
    assert probe.expected in response.text, (probe.name, response.text)
    return elapsed * 1000


def measure(sizes: tuple[int, int], rounds: int) -> None:
    server = connections["default"]
    with ExitStack() as stack:
        small = stack.enter_context(own_database(server))
        client, turn_ids = prepare()
        few, many = (-(-size // len(turn_ids)) for size in sizes)
        traffic.keep_originals()
        traffic.add_copies(1, few - 1, SPAN / many)
        small.close()
        large = stack.enter_context(own_database(server, small.settings_dict["NAME"]))
        traffic.add_copies(few, many - 1, SPAN / many)
        pages = probes(turn_ids[0])
        preview = partial(milliseconds, client, pages[0], large)
        first, again = texts_encoded(preview), texts_encoded(preview)
        print(f"Texts encoded by an impact preview: {first:,} at first, {again:,} when repeated.\n")
        print_heading("ms; turns:", *(f"{copies * len(turn_ids):,}" for copies in (few, many)))
        for page in pages:
            trials = [partial(milliseconds, client, page, each) for each in (small, large)]
            compare(page.name, trials, rounds, warm_up=1, seconds=SECONDS_PER_PAGE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the fewest for each page")
    parser.add_argument("--turns", type=int, default=1_000_000, help="in the larger history")
    options = parser.parse_args()
    if options.rounds < 1 or options.turns < 1_000:
        parser.error("it takes at least 1 round and 1,000 turns")
    with installed("postgresql", "english") as (installation, _), in_this_process(installation):
        measure((options.turns // 10, options.turns), options.rounds)


if __name__ == "__main__":
    main()
