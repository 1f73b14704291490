"""Between the engine's values and the store's rows."""

import logging
from contextlib import suppress
from dataclasses import replace

from django.utils import timezone

from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.responses import TurnResponse
from executions.runtime.store import Row, ThreadSnapshot
from skills.catalog.live import pinned_version
from skills.encryption import WrongSecretKey, seal, unseal
from skills.services import events
from skills.services.catalog import Catalog
from skills.services.flow.run import Run
from skills.services.flow.thread import Memory, ThreadState
from skills.services.outcome import Outcome
from skills.services.text.normalising import trim

logger = logging.getLogger(__name__)

# The fields of a run that have no column of their own.
_STATE = ("given", "visits", "attempts", "question_id")
# Those that may hold a sensitive answer.
_SEALED = ("data", "context", "secrets", "uncertain_calls")


def state_of(thread: ThreadSnapshot, catalog: Catalog) -> ThreadState:
    memory = _memory_of(thread.memory)
    if (stored := thread.run) is None:
        return ThreadState(thread.language, None, memory)
    organization_id = thread.key.organization_id
    skill = pinned_version(catalog, organization_id, stored.skill_id, stored.version_id)
    data, context = stored.collected_data, stored.state["context"]
    fields = {"data": data, "shown_data": data, "shown_context": context, **stored.state}
    run = Run(str(stored.id), skill, stored.updated_at, stored.step_id, **fields)
    try:
        run = replace(run, **unseal(stored.sealed)) if stored.sealed else run
    except WrongSecretKey:
        logger.error("Run %s was encrypted under a secret key that is gone", stored.id)
        # With no step to go on from, it fails, and the customer is handed over.
        memory, run = replace(memory, awaits_secret=run.awaits_secret), replace(run, step_id=None)
    return ThreadState(thread.language, run, memory)


def memory_row(memory: Memory) -> Row:
    """A digest of a short code would give it away, so those are encrypted."""
    digests = memory.secret_digests
    return vars(memory) | {"secret_digests": seal(digests) if digests else ""}


def _memory_of(row: Row) -> Memory:
    fields: Row = row | {"secret_digests": []}
    with suppress(WrongSecretKey):
        if sealed := row.get("secret_digests"):
            fields["secret_digests"] = unseal(sealed)
    return Memory(**fields)


def run_row(run: Run) -> Row:
    is_open = run.end_reason is None
    is_masked = (run.shown_data, run.shown_context) != (run.data, run.context)
    has_secrets = is_open and (run.secrets or run.uncertain_calls or is_masked)
    return {
        "id": _hex(run.id),
        "skill_id": _hex(run.skill.id),
        "version_id": _hex(run.skill.version_id),
        "status": run.status,
        "end_reason": run.end_reason or "",
        "failed_reason": run.failed_reason or "",
        "current_step_id": run.step_id or "",
        "collected_data": run.shown_data,
        "state": {name: getattr(run, name) for name in _STATE}
        | {"context": run.shown_context if is_open else {}},
        "sealed": seal({name: getattr(run, name) for name in _SEALED}) if has_secrets else "",
        "started_at": run.last_active,  # written once, when the run is new
        "updated_at": run.last_active,
        "completed_at": timezone.now() if run.end_reason else None,
    }


def turn_row(outcome: Outcome, thread: str, idempotency_key: IdempotencyKey) -> Row:
    turn_context, run = outcome.turn_context, outcome.run
    response = TurnResponse.of(outcome, thread)
    left = (e.run_id for e in outcome.all(events.RunEnded) if run and e.run_id != run.id)
    text = outcome.shown_text
    return {
        "id": turn_context.turn_id,
        "message_id": idempotency_key.message_id,
        "text": text,
        **idempotency_key.checksums(text),
        "request": outcome.shown_details,
        "guidance_was_on": turn_context.settings.prompt_assembler_enabled,
        "routing": _routing(outcome),
        "action": response.action,
        "abstain": response.abstain,
        "skill_id": _hex(outcome.leading_skill_id),
        "source_refs": " ".join(response.source_refs),
        "execution_id": _hex(run.id if run else None),
        "left_execution_id": _hex(next(left, None)),
        "response": response.model_dump(mode="json"),
        "trace": events.TRACE.dump_json(outcome.events).decode(),
        "created_at": turn_context.now,
    }


def _routing(outcome: Outcome) -> str:
    turn_context = outcome.turn_context
    began_here = {each.run_id for each in outcome.all(events.RunStarted)}
    was_in_flow = any(run.id not in began_here and not run.has_lapsed for run in outcome.runs)
    if (
        was_in_flow
        or turn_context.is_private
        or not (outcome.all(events.Matched) and trim(turn_context.message.text))
    ):
        return ""
    return "matched" if outcome.matches else "missed"


def _hex(id_: str | None) -> str | None:
    return id_.replace("-", "") if id_ else None
