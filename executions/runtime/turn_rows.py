"""A turn as the store's rows."""

from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.responses import TurnResponse
from executions.runtime.store import Row, TurnRows, hex_id
from skills.services import events
from skills.services.outcome import Outcome
from skills.services.text.normalising import trim


def turn_rows(outcome: Outcome, thread: str, idempotency_key: IdempotencyKey) -> TurnRows:
    turn_context, run = outcome.turn_context, outcome.run
    response = TurnResponse.of(outcome, thread)
    text, settings = outcome.shown_text, turn_context.settings
    row: Row = {
        "id": turn_context.turn_id,
        "message_id": idempotency_key.message_id,
        "text": text,
        **idempotency_key.checksums(text),
        "request": outcome.shown_details,
        "guidance_was_on": settings.uses_guidance,
        "routing": _routing(outcome),
        "action": response.action,
        "abstain": response.abstain,
        "skill_id": hex_id(outcome.leading_skill_id),
        "source_refs": " ".join(response.source_refs),
        "source_ids": " ".join(source.id for source in response.sources),
        "execution_id": hex_id(run.id if run else None),
        "response": response.model_dump(mode="json"),
        "trace": events.TRACE.dump_json(outcome.events).decode(),
        "created_at": turn_context.now,
    }
    return TurnRows(row, [other.id for other in outcome.runs[:-1]])


def _routing(outcome: Outcome) -> str:
    turn_context = outcome.turn_context
    began_here = {each.run_id for each in outcome.all(events.RunStarted)}
    was_in_flow = any(run.id not in began_here and not run.has_lapsed for run in outcome.runs)
    if (
        was_in_flow
        or turn_context.is_private
        or outcome.all(events.SkillChosen)
        or not (outcome.all(events.Matched) and trim(turn_context.message.text))
    ):
        return ""
    if outcome.all(events.Clarifying):
        return "asked"
    if outcome.matches:
        return "matched"
    return "article" if outcome.guidance and outcome.guidance.sources else "missed"
