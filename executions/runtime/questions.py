"""Withdraws what the bot has asked, when a person steps in between two turns."""

from contextlib import suppress

from executions.runtime import runner, state_rows, store
from executions.runtime.finishing import catalog_of
from executions.runtime.queueing import when_free
from executions.runtime.store import ThreadKey, ThreadSnapshot
from skills.services.errors import ThreadErased


def drop_questions(thread_key: ThreadKey) -> None:
    """End the thread's runs, and forget any offer or proposal that a "yes" would accept.

    It waits for a turn in progress, so it is never called inside a transaction.
    """

    def forget(thread: ThreadSnapshot, has_changed: bool) -> None:
        memory = state_rows.state_of(thread, catalog_of(thread)).memory
        if memory.lasting != memory:
            store.write(thread, thread.language or "", state_rows.memory_row(memory.lasting), [])

    runner.abandon(thread_key)
    with suppress(ThreadErased):
        when_free(thread_key, None, forget)
