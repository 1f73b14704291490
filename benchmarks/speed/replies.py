"""What a reply that a language model writes costs the server, and what a hanging model does."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from uuid import uuid4

from benchmarks.speed import shop
from benchmarks.speed.load import NOTHING, Conversation, play
from benchmarks.speed.model import REPLY
from benchmarks.speed.sites import Site

ROUNDS, FLOWS, THREADS, TURNS, HANGING = 8, 50, 4, 20, 50
_SKILLS, _ARTICLES = 10, 12
_numbers = count()


def with_a_model(site: Site) -> Iterator[str]:
    _set_up(site)
    play(site.target, [*shop.conversations(FLOWS), _questions(TURNS)])  # imports the client
    yield _cpu(site)
    yield _beside_hanging_calls(site)


def _cpu(site: Site) -> str:
    """In alternating rounds, so that a busy moment falls on both."""
    flow = written = NOTHING
    calls_before = site.model.calls
    for _ in range(ROUNDS):
        flow += play(site.target, shop.conversations(FLOWS))
        written += play(site.target, [_questions(TURNS) for _ in range(THREADS)])
    assert site.model.calls - calls_before == len(written.latencies), "Not one call a turn."
    return (
        f"CPU of a turn with one model call / a flow turn: {written.cpu / flow.cpu:.2f} "
        f"({written.cpu * 1000:.2f} and {flow.cpu * 1000:.2f} ms)"
    )


def _beside_hanging_calls(site: Site) -> str:
    free = crowded = NOTHING
    with ThreadPoolExecutor(1) as pool:
        for _ in range(ROUNDS):
            free += play(site.target, shop.conversations(FLOWS))
            with site.model.hanging():
                expected, crowd = (
                    site.model.calls + HANGING,
                    [_questions(1) for _ in range(HANGING)],
                )
                waiting = pool.submit(play, site.target, crowd, HANGING)
                site.model.wait_for_calls(expected)
                crowded += play(site.target, shop.conversations(FLOWS))
            waiting.result()  # each has the model's reply, so none had given up
    return (
        f"Latency of a flow turn while {HANGING} model calls hang / with none: "
        f"{crowded.p50 / free.p50:.2f} ({crowded.p50 * 1000:.2f} and {free.p50 * 1000:.2f} ms; "
        f"p99 {crowded.p99 * 1000:.1f} and {free.p99 * 1000:.1f} ms; "
        f"CPU {crowded.cpu * 1000:.2f} and {free.cpu * 1000:.2f} ms)"
    )


def _set_up(site: Site) -> None:
    connection = {"name": "mock", "provider": "openai_compatible", "model": "mock"}
    address = {"base_url": f"http://{site.model.address}/v1", "timeout_seconds": 60}
    site.api.post("models/", json=connection | address).raise_for_status()
    site.add_specialist("writer", {f"topic-{n}": shop.guidance(n) for n in range(_SKILLS)})
    settings = {"answered_by": "engine", "model": "mock"}
    site.api.patch("specialists/writer/", json=settings).raise_for_status()
    for n in range(_ARTICLES):
        text = f"What applies to topic{n}word0x. " + "It takes a few working days. " * 20
        article = {"title": f"About topic{n}word0x", "text": text}
        site.api.post("specialists/writer/articles/", json=article).raise_for_status()


def _questions(turns: int) -> Conversation:
    """A keyword decides each, so the model only writes. No two are alike, or caches would help."""
    thread, numbers = uuid4().hex, [next(_numbers) for _ in range(turns)]
    texts = (f"hello, please tell me about topic{n % _SKILLS}word0x for case {n}" for n in numbers)
    return [shop.turn("writer", thread, text, REPLY) for text in texts]
