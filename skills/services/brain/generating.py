"""A model writes the reply. It may call tools on the way, and its draft is checked."""

from dataclasses import replace

from skills.services import events, limits
from skills.services.brain import plain, proposals, tool_use
from skills.services.brain.advice import events_of
from skills.services.brain.calls import Exchange, ModelAnswer, ModelResult, ToolRequest
from skills.services.brain.falling_back import giving_up, handing_over, is_acting, without_model
from skills.services.brain.prompting import new_writing, reasons_against
from skills.services.brain.writing import Writing
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.outcome import Outcome
from skills.services.validation.cleaning import to_json

_REWRITE = "Your draft was not sent. {} Write it again, and say nothing of this note."
_DRAFTS, _REFUSED_REQUESTS, _MODEL_SECONDS = 2, 2, 240
_RESULT_CHARS = 8_000


def begin(outcome: Outcome) -> Outcome:
    return _calling(outcome, new_writing(outcome))


def take_answer(outcome: Outcome, result: ModelResult) -> Outcome:
    writing = outcome.writing
    assert writing
    is_first = not any(each.purpose == "generate" for each in outcome.all(events.ModelCalled))
    outcome = outcome.with_events(*events_of(writing.call, result, is_first=is_first))
    if (answer := result.answer) is None:
        return without_model(outcome)
    customers = [each.text for each in result.history if each.role == "customer"]
    replies = [each.text for each in result.history if each.role == "assistant"]
    writing = replace(writing, customer_texts=[*customers, writing.call.text], replies=replies)
    if not answer.requests:
        return _judging(outcome, writing, answer)
    if writing.tool_calls >= limits.MODEL_TOOL_CALLS:
        return giving_up(outcome, "The model kept calling tools.")
    writing = replace(writing.after(Exchange(answer)), requests=answer.requests)
    return _answering_requests(outcome, writing)


def take_tool_result(outcome: Outcome, call: ToolCall, result: ToolResult) -> Outcome:
    writing = outcome.writing
    assert writing
    turn_context = outcome.turn_context
    arguments, body, error = turn_context.mask(
        [call.arguments, result.body, result.error], outcome.run
    )
    called = events.ModelToolCalled(
        tool=call.name,
        call_id=call.id,
        arguments=arguments,
        error=error,
        status=result.status,
        milliseconds=result.milliseconds,
        body=body,
    )
    outcome = replace(outcome, wait=None).with_events(called)
    is_unknown = result.outcome_unknown or (writing.is_resent and not result.ok)
    if is_unknown and is_acting(outcome):
        return handing_over(
            outcome, "interrupted", f'"{call.name}" failed, but may have taken effect.'
        )
    value = replace(result, body=body, error=error).value
    writing = replace(writing, results=[*writing.results, to_json(value)], is_resent=False)
    return _answering_requests(outcome, writing.with_result(to_json(value)[:_RESULT_CHARS]))


def _calling(outcome: Outcome, writing: Writing) -> Outcome:
    spent = sum(a.milliseconds for each in outcome.all(events.ModelCalled) for a in each.attempts)
    if spent > _MODEL_SECONDS * 1000:
        return giving_up(outcome, f"The model has used this turn's {_MODEL_SECONDS} seconds.")
    if not outcome.can_call_model:
        return without_model(outcome)
    return replace(outcome, wait=writing.call, writing=writing)


def _judging(outcome: Outcome, writing: Writing, answer: ModelAnswer) -> Outcome:
    draft = outcome.turn_context.mask(answer.text.strip(), outcome.run)
    if not (reasons := reasons_against(draft, outcome, writing)):
        # A yes may be to any question in the draft. If that offered a person, the model hands over.
        return plain.saying(outcome.remembering(has_abstained=False), draft, "model")
    outcome = outcome.with_events(events.DraftRefused(draft=draft, reasons=reasons))
    if len(outcome.all(events.DraftRefused)) >= _DRAFTS:
        return handing_over(outcome, "noncompliant", f"The model's reply was refused. {reasons[0]}")
    note = _REWRITE.format(" ".join(reasons))
    return _calling(outcome, writing.after(Exchange(answer, note=note)))


def _answering_requests(outcome: Outcome, writing: Writing) -> Outcome:
    """Carry out the model's next request, or call it again once all have their results."""
    while writing.requests:
        request = writing.requests[0]
        try:
            return _carrying_out(request, outcome, writing)
        except tool_use.Refused as refusal:
            name = request.name[: limits.SLUG_CHARS]
            outcome = outcome.with_events(events.ModelToolRefused(tool=name, because=str(refusal)))
            writing = writing.with_result(to_json({"error": str(refusal)}))
        is_at_limit = writing.tool_calls > limits.MODEL_TOOL_CALLS
        if len(outcome.all(events.ModelToolRefused)) > _REFUSED_REQUESTS and not is_at_limit:
            return giving_up(outcome, "The model kept making tool calls that were refused.")
    return _calling(outcome, writing)


def _carrying_out(request: ToolRequest, outcome: Outcome, writing: Writing) -> Outcome:
    turn_context = outcome.turn_context
    if writing.tool_calls >= limits.MODEL_TOOL_CALLS:
        raise tool_use.Refused("No more tools can be called. Reply with what you have.")
    arguments = tool_use.arguments_for(request, outcome, writing)
    if request.name == tool_use.HAND_OVER.name:
        reason = str(arguments.get("reason") or "The model asked for a person")[: limits.NOTE_CHARS]
        reason = turn_context.mask(reason, outcome.run)
        decided = events.ModelDecided(decision={"hand_over": reason})
        return handing_over(outcome.with_events(decided), "model", reason)
    call = ToolCall(
        turn_context.new_id(f"model call {writing.tool_calls}"), request.name, arguments
    )
    if turn_context.tools[call.name].read_only:
        return replace(outcome, wait=call, writing=writing)
    return proposals.propose(call, outcome, writing)
