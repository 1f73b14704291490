"""What must hold afterwards. Each check yields a sentence for each violation."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.faults import booking_checks, flows, read_only
from benchmarks.faults.ledger import Json, Ledger, Message, StoredTurn

_LEASE_SECONDS = flows.TOOL_SECONDS[flows.ORDER] + 10
_NEXT_QUESTION = dict(zip([None, *flows.QUESTIONS], [*flows.QUESTIONS, None], strict=True))


def stored_once(ledger: Ledger) -> Iterator[str]:
    stored = defaultdict(list)
    for turn in ledger.turns:
        stored[turn.thread, turn.message_id].append(turn.response)
    for message, exchange in ledger.acknowledgements():
        if len(responses := stored[message.thread, message.id]) != 1:
            yield f"{message.id} was acknowledged, and is stored {len(responses)} times."
        elif responses != [exchange.body]:
            yield f"{message.id} was acknowledged with another answer than the stored one."


def applied_once(ledger: Ledger) -> Iterator[str]:
    """A run holds just the answers that its turns accepted, and each is that turn's own text.

    A caller also holds those of its sub-flow, once that has finished.
    """
    ledger = _unscripted(ledger)
    texts = {message.id: message.text for message in _messages(ledger)}
    accepted: defaultdict[str, Json] = defaultdict(dict)
    for turn in ledger.turns:
        for event in turn.events("answer_accepted"):
            answers = accepted[
                _run(turn, is_called=event["key"] == flows.QUESTIONS[1]).get("id", "")
            ]
            if event["value"] != texts.get(turn.message_id) or event["key"] in answers:
                yield f"{turn.message_id} accepted an answer that was not its to give."
            answers[event["key"]] = event["value"]
        if (called := _run(turn, is_called=True)).get("end_reason") == "finished":
            accepted[_run(turn).get("id", "")][flows.RESULT] = accepted[called["id"]]
    for run in ledger.runs:
        if run.collected_data != accepted[run.id]:
            yield f"Run {run.id} holds {run.collected_data}, but accepted {accepted[run.id]}."
    held = (item for run in ledger.runs for item in run.collected_data.items())
    uses = Counter(answer for key, answer in held if key != flows.RESULT)
    yield from (f'"{answer}" was applied {n} times.' for answer, n in uses.items() if n > 1)


def in_sequence(ledger: Ledger) -> Iterator[str]:
    """Each turn takes the flow one step on from where the thread's last turn left it."""
    last: dict[str, Json] = {}
    for turn in _unscripted(ledger).turns:
        before, after = last.get(turn.thread, {}), _run(turn)
        if turn.response["degraded"] or not after:
            yield f"{turn.message_id} was not taken by a flow."
            continue
        if after["skill"] != flows.HANG and not _follows(before, after):
            yield f"{turn.message_id} does not follow from the turn before it."
        last[turn.thread] = after


def one_run(ledger: Ledger) -> Iterator[str]:
    running = Counter(run.thread for run in ledger.runs if run.status == "in_progress")
    yield from (f"{thread} has {n} runs in progress." for thread, n in running.items() if n > 1)
    stranded = {run.thread for run in ledger.runs if run.status == "paused"} - running.keys()
    yield from (f"{thread} has a paused caller, and no sub-flow." for thread in stranded)
    shown = {run["id"]: run["status"] for t in ledger.turns for run in t.response["executions"]}
    for run in ledger.runs:
        if shown.get(run.id) != run.status:
            yield f"Run {run.id} is {run.status}, but its last turn says {shown.get(run.id)}."


def not_stuck(ledger: Ledger) -> Iterator[str]:
    yield from (f"{thread} is still held by a tool call." for thread in ledger.held_threads)
    answered = {message for message, _ in ledger.acknowledgements()}
    yield from (f"{m.id} on {m.thread} was never answered." for m in _messages(ledger) - answered)


def interrupted_by_faults(ledger: Ledger) -> Iterator[str]:
    """Only a turn whose request broke off, or outlasted its lease, may be given up for dead."""
    struck = {
        exchange.message.id
        for exchange in ledger.exchanges
        if exchange.message
        and (exchange.status in (None, 503) or exchange.ended - exchange.sent >= _LEASE_SECONDS)
    }
    for turn in ledger.turns:
        is_dead = turn.events("tool_called") and not turn.events("tool_answered")
        if is_dead and turn.message_id not in struck:
            yield f"{turn.message_id} was interrupted, though nothing had happened to it."


def one_call_id(ledger: Ledger) -> Iterator[str]:
    """The tool and the stored traces agree on one id for each visit, and no two visits share it."""
    ids, visits = defaultdict(set), defaultdict(set)
    traced = {
        (event["call_id"], event["arguments"]["visit"])
        for turn in ledger.turns
        for event in turn.events("tool_called")
    }
    received = {(call.id, call.visit) for call in ledger.calls}
    for call_id, visit in traced | received:
        ids[visit].add(call_id)
        visits[call_id].add(visit)
    yield from (
        f'"{visit}" has the call ids {sorted(s)}.' for visit, s in ids.items() if len(s) > 1
    )
    yield from (f"Call {id_} served {sorted(s)}." for id_, s in visits.items() if len(s) > 1)
    yield from (f"Call {id_} is in no stored turn." for id_, _ in received - traced)


def acts_once(ledger: Ledger) -> Iterator[str]:
    """The tool that does not deduplicate acts on every request that it gets."""
    acts = Counter(call.visit for call in ledger.calls if call.tool == flows.CHARGE)
    yield from (f'"{visit}" was charged {n} times.' for visit, n in acts.items() if n > 1)


def not_stalled(ledger: Ledger) -> Iterator[str]:
    """Judged by the order of events, so that a slow machine does not fail it."""
    for hang in ledger.hangs:
        if not hang.calls_at_start:
            yield "No call reached the hanging tool."
        elif hang.turns_answered < hang.turns_sent or hang.calls_at_end < hang.calls_at_start:
            yield f"Other threads were not all answered while the tool hung: {hang}."


def right_version(ledger: Ledger) -> Iterator[str]:
    """A run starts on a version that was live during its message, and speaks only that one."""
    first_sent: dict[str, float] = {}
    for exchange in ledger.exchanges:
        if message := exchange.message:
            first_sent[message.id] = min(exchange.sent, first_sent.get(message.id, math.inf))
    answered = {m.id: exchange.ended for m, exchange in reversed(ledger.acknowledgements())}
    replaced = [*(later.acknowledged for later in ledger.publications[1:]), math.inf]
    started_on: dict[str, int] = {}
    for turn in filter(_speaks_for_order, ledger.turns):
        run, message_id = _run(turn), turn.message_id
        version = started_on.setdefault(run["id"], run["version"])
        words = "" if run["status"] == "paused" else flows.mark(version)
        if run["version"] != version or not turn.response["reply"].startswith(words):
            yield f"{message_id} left version {version}, which its run started on."
        is_new = any(event["run_id"] == run["id"] for event in turn.events("run_started"))
        if is_new and not any(
            each.version == version
            and each.sent <= answered.get(message_id, math.inf)
            and first_sent.get(message_id, 0) <= until
            for each, until in zip(ledger.publications, replaced, strict=True)
        ):
            yield f"{message_id} started a run on version {version}, which was not live then."


def no_errors(ledger: Ledger) -> Iterator[str]:
    for exchange in ledger.exchanges:
        is_refusal = exchange.status in (409, 503) and exchange.has_retry_after
        if exchange.status not in (None, 200, 201) and not is_refusal:
            yield f"A request was answered {exchange.status}: {exchange.body}"


CHECKS: dict[str, Callable[[Ledger], Iterator[str]]] = {
    "Every acknowledged turn is stored once, with the acknowledged answer": stored_once,
    "No answer is applied twice, or lost": applied_once,
    "Every turn follows from its thread's last": in_sequence,
    "No thread has two runs in progress, or a caller that waits for none": one_run,
    "No thread stays stuck": not_stuck,
    "No run is interrupted without a fault": interrupted_by_faults,
    "One visit to a tool step has one call id": one_call_id,
    "The tool that does not deduplicate never acts twice": acts_once,
    "A hanging tool stalls no other thread": not_stalled,
    "A run starts on the live version, and stays on it": right_version,
    "No answer is a 500, or another error without Retry-After": no_errors,
    **booking_checks.CHECKS,
    read_only.TITLE: read_only.refused_and_recovered,
}


def violations(ledger: Ledger) -> dict[str, list[str]]:
    return {title: list(check(ledger)) for title, check in CHECKS.items()}


def _unscripted(ledger: Ledger) -> Ledger:
    """Without the bookings, which have checks of their own."""
    turns = [turn for turn in ledger.turns if turn.message_id not in ledger.cues]
    scripted = {turn.thread for turn in ledger.turns if turn.message_id in ledger.cues}
    return replace(ledger, turns=turns, runs=[r for r in ledger.runs if r.thread not in scripted])


def _messages(ledger: Ledger) -> set[Message]:
    return {exchange.message for exchange in ledger.exchanges if exchange.message}


def _run(turn: StoredTurn, *, is_called: bool = False) -> Json:
    """The turn's run of a main flow, or of a sub-flow. Empty if it touched none."""
    runs, called = turn.response["executions"], flows.SUB_FLOWS.values()
    return next((run for run in runs if (run["skill"] in called) == is_called), {})


def _follows(before: Json, after: Json) -> bool:
    asked = _open_question(before)
    is_same_run = before.get("id") == after["id"]
    if after["end_reason"] == "interrupted":
        # The dead turn had answered the question before the call. The one that found it is next.
        return is_same_run and (asked == flows.QUESTIONS[1] or before == after)
    has_failed = after["status"] not in ("in_progress", "paused", "completed")
    is_next = _open_question(after) == _NEXT_QUESTION.get(asked)
    return is_next and not has_failed and is_same_run == (asked is not None)


def _open_question(run: Json) -> str | None:
    """The step that calls the sub-flow is named after the question that is asked there."""
    return run["current_step_id"] if run.get("status") in ("in_progress", "paused") else None


def _speaks_for_order(turn: StoredTurn) -> bool:
    run = _run(turn)
    return bool(run) and run["skill"] == flows.ORDER and run["status"] != "failed"
