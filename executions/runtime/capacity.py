"""Shares out a worker's threads, so that waiting and slow calls never take them all.

One organization can have half of each share.
"""

from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import UUID

from skills.fairness.shares import Shares
from skills.services.errors import ThreadBusy, Unavailable

THREADS_PER_WORKER = 2048  # each is started when it is needed, and nearly all of them only wait
WAITING = Shares(48)
CALLING = Shares(80)
CALLING_MODELS = Shares(160)
# So that one hanging tool or model leaves room for its organization's others.
CALLING_ONE_TOOL = Shares(2 * CALLING.size, most_each=24)
CALLING_ONE_MODEL = Shares(2 * CALLING_MODELS.size, most_each=64)

_TOOLS_ARE_BUSY = "Too many tool calls are under way. Nothing was done; try again."


def waiting(organization_id: UUID) -> AbstractContextManager[None]:
    refusal = ThreadBusy("Another message on this thread is being handled.")
    return WAITING.holding(organization_id, refusal)


def calling(organization_id: UUID) -> AbstractContextManager[None]:
    return CALLING.holding(organization_id, Unavailable(_TOOLS_ARE_BUSY))


def calling_tool(organization_id: UUID, name: str) -> AbstractContextManager[None]:
    """For one call, inside `calling`."""
    return CALLING_ONE_TOOL.holding((organization_id, name), Unavailable(_TOOLS_ARE_BUSY))


@contextmanager
def calling_model(organization_id: UUID, model: Hashable) -> Iterator[None]:
    refusal = Unavailable("Too many model calls are under way, so this one was not made.")
    with (
        CALLING_MODELS.holding(organization_id, refusal),
        CALLING_ONE_MODEL.holding(model, refusal),
    ):
        yield
