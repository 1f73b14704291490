"""What the neighbour does. Each is a context that gives a task if its work ends by itself."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from uuid import uuid4

from benchmarks.channels.visitors import Visitor, add_chat
from benchmarks.speed import shop
from benchmarks.speed.load import Connection, Exchange
from benchmarks.tenants.neighbour import API, Neighbour, add_tool_flows

Work = asyncio.Future[None] | None

_HANGING = {"stock": 30, "refund": 30, "topic0word0x": 100}  # more than a worker takes of each
_BEHIND_ONE_THREAD = 30
_VISITORS = 64
_UPLOADS = 200


@asynccontextmanager
async def publishing(neighbour: Neighbour) -> AsyncIterator[Work]:
    publish = asyncio.to_thread(neighbour.site.add_specialist, uuid4().hex, neighbour.skills())
    yield (work := asyncio.ensure_future(publish))
    await work


@asynccontextmanager
async def importing(neighbour: Neighbour) -> AsyncIterator[Work]:
    api, slug, file = neighbour.site.api, uuid4().hex, ("rows.csv", neighbour.table())

    def upload() -> None:
        api.post("specialists/", json={"slug": slug}).raise_for_status()
        api.post(f"specialists/{slug}/import/", files={"file": file}).raise_for_status()

    yield (work := asyncio.ensure_future(asyncio.to_thread(upload)))
    await work


@asynccontextmanager
async def hanging(neighbour: Neighbour) -> AsyncIterator[Work]:
    site, mock = neighbour.site, neighbour.site.model
    if site.api.get("specialists/slow/").is_error:
        _add_slow_specialist(neighbour)

    async def send(exchange: Exchange) -> None:
        async with Connection(site.target.port) as connection:
            with suppress(AssertionError):  # what is beyond its share is refused
                await connection.time(exchange, site.target.key)

    thread = uuid4().hex
    turns = [neighbour.turn("slow", "stock", thread=thread) for _ in range(_BEHIND_ONE_THREAD)]
    turns += [neighbour.turn("slow", text) for text, n in _HANGING.items() for _ in range(n)]
    with mock.hanging():
        all_that_fit = mock.calls + 40 + 64
        waiting = asyncio.gather(*map(send, turns))
        await asyncio.to_thread(mock.wait_for_calls, all_that_fit)
        yield None
    await waiting


@asynccontextmanager
async def flooding(neighbour: Neighbour) -> AsyncIterator[Work]:
    site, is_over = neighbour.site, asyncio.Event()
    chat = add_chat(site)

    async def visit() -> None:
        async with Connection(site.target.port) as connection:
            while not is_over.is_set():
                visitor = await Visitor.arrive(connection, chat)
                await visitor.write(connection, "where is my order?")
            await visitor.wait_for(connection, shop.FIRST_QUESTION)  # so that no backlog is left

    visitors = asyncio.gather(*(visit() for _ in range(_VISITORS)))
    await asyncio.sleep(1)
    yield None
    is_over.set()
    await visitors


@asynccontextmanager
async def stalling(neighbour: Neighbour) -> AsyncIterator[Work]:
    target = neighbour.site.target
    head = (
        f"POST {API}specialists/shop/import/ HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        f"Authorization: Bearer {target.key}\r\nContent-Length: 1000000\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
    )
    async with AsyncExitStack() as uploads:
        for _ in range(_UPLOADS):
            _, writer = await asyncio.open_connection("127.0.0.1", target.port)
            uploads.callback(writer.close)
            writer.write(head.encode())
        yield None
    await asyncio.sleep(1)  # each is refused as it closes


def _add_slow_specialist(neighbour: Neighbour) -> None:
    site = neighbour.site
    model = {"name": "mock", "provider": "openai_compatible", "model": "mock"}
    address = {"base_url": f"http://{site.model.address}/v1", "timeout_seconds": 120}
    site.api.post("models/", json=model | address).raise_for_status()
    site.add_specialist("slow", {"topic": shop.guidance(0)})
    add_tool_flows(site, "slow", site.model.address, ["stock", "refund"])
    settings = {"answered_by": "engine", "model": "mock"}
    site.api.patch("specialists/slow/", json=settings).raise_for_status()
    first = neighbour.turn("slow", "topic0word0x")  # imports the model's client
    site.api.post("specialists/slow/messages/", json=first.body).raise_for_status()


DISTURBANCES: dict[str, Callable[[Neighbour], AbstractAsyncContextManager[Work]]] = {
    "publish": publishing,
    "import": importing,
    "hang": hanging,
    "flood": flooding,
    "stall": stalling,
}
