"""The pages that read many turns, when each came with a large `context`."""

import tracemalloc
from time import process_time

from benchmarks.history.shop import API, SHOP, Shop

_ADMIN = "/admin/orgs/demo/"
PAGES = {
    "misses": f"{SHOP}misses/",
    "impact": f"{SHOP}skills/order/impact/",
    "turns": f"{API}turns/?page_size=200",
    "executions": f"{API}executions/?page_size=200",
    "funnel": f"{_ADMIN}specialists/shop/skills/order/funnel/",
    "editor": f"{_ADMIN}specialists/shop/skills/order/",
    "conversations": f"{_ADMIN}conversations/",
}
_ROW = "{:<26}{:>12}{:>20}"


def add_large_turns(shop: Shop, count: int) -> None:
    """Each has 100 KB of small objects. Every fourth leaves a run open, and the rest are misses."""
    for number in range(count):
        context = {"number": number, "items": [{"a": 1}] * 12_500}
        text = f"are you hiring, {number}?" if number % 4 else "my order"
        shop.send("post", f"{SHOP}messages/", thread=f"large-{number}", text=text, context=context)


def peak_megabytes(shop: Shop, address: str) -> float:
    tracemalloc.start()
    try:
        assert shop.client.get(address).status_code == 200
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def measure(shop: Shop, count: int) -> None:
    turn = min(_cpu_of_a_flow_turn(shop, f"flow-{round_}") for round_ in range(3))
    add_large_turns(shop, count)
    print(_ROW.format(f"after {count:,} large turns", "peak MB", "CPU, in flow turns"))
    for name, address in PAGES.items():
        shop.client.get(address)  # which loads its libraries
        start = process_time()
        shop.client.get(address)
        turns = (process_time() - start) / turn
        print(_ROW.format(name, f"{peak_megabytes(shop, address):.0f}", f"{turns:.0f}"), flush=True)


def _cpu_of_a_flow_turn(shop: Shop, thread: str) -> float:
    texts, start = ["my order", "12345"] * 10, process_time()
    for text in texts:
        shop.send("post", f"{SHOP}messages/", thread=thread, text=text)
    return (process_time() - start) / len(texts)
