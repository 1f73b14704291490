"""What must hold of the scripted conversations, over REST and on a channel alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from benchmarks.faults.bookings import CODE, FLOWS, GENERATE, ITEM, SHARED
from benchmarks.faults.ledger import Cue, Json, Ledger, ModelCall, StoredTurn

CORRECTIONS = "turns with a correction"
SHARED_FLOW = "turns in the shared sub-flow"
DECIDED = "turns in which the model decided"
WRITTEN = "turns in which the model wrote the reply"
CALLED_AGAIN = "model calls made again"
REQUIRED = (CORRECTIONS, SHARED_FLOW, DECIDED, WRITTEN, CALLED_AGAIN)


def corrected_once(ledger: Ledger) -> Iterator[str]:
    known: dict[str, Json] = {}  # by thread: a side question in the sub-flow shows no caller
    for turn, cue in _scripted(ledger):
        for run in turn.response["executions"]:
            if run["skill"] in FLOWS:
                known[turn.thread] = run["collected_data"]
        data = known.get(turn.thread, {})
        held = {ITEM: data.get(ITEM), CODE: data.get(SHARED, {}).get(CODE)}
        wanted = {ITEM: cue.item, CODE: cue.code}
        # A question that is asked again keeps its old answer until it gets the new one.
        if any(held[key] != wanted[key] for key in held if key != cue.question):
            yield f'"{cue.text}" left {held}, and not {wanted}.'
        if not (reply := turn.response["reply"]).endswith(cue.last_words):
            yield f'"{cue.text}" got {reply!r}, and not "{cue.last_words}".'
        if len(turn.events("went_back")) != cue.is_correction:
            yield f'"{cue.text}" went back {len(turn.events("went_back"))} times.'


def acts_on_corrected(ledger: Ledger) -> Iterator[str]:
    confirmed = {(cue.item, cue.code) for _, cue in _scripted(ledger) if not cue.question}
    received = {(call.visit, call.code) for call in ledger.calls if call.code}
    yield from (f"The tool never got {values}." for values in confirmed - received)
    yield from (f"The tool got {values}, unconfirmed." for values in received - confirmed)


def shared_flow_in_step(ledger: Ledger) -> Iterator[str]:
    """Also, the stored runs are those that the stored turns began, as the last one left them."""
    threads = defaultdict[str, dict[str, Json]](dict)  # each one's runs, as they were last shown
    for turn, cue in _scripted(ledger):
        runs, is_inside = threads[turn.thread], cue.question == CODE
        runs |= {run["id"]: run for run in turn.response["executions"]}
        callers = [e["called_by"] for e in turn.events("run_started") if e["skill"] == SHARED]
        if callers != [cue.flow] * cue.enters_shared_flow:
            yield f'"{cue.text}" entered the sub-flow from {callers}.'
        stack = [(r["skill"], r["status"]) for r in runs.values() if not r["end_reason"]]
        wanted = [(cue.flow, "paused"), (SHARED, "in_progress")] if is_inside else []
        if stack != (wanted or [(cue.flow, "in_progress")] * bool(cue.question)):
            yield f'"{cue.text}" left the runs {stack}.'
    shown = {
        id_: (run["status"], run["collected_data"])
        for runs in threads.values()
        for id_, run in runs.items()
    }
    stored = {r.id: (r.status, r.collected_data) for r in ledger.runs if r.thread in threads}
    for id_ in stored.keys() | shown.keys():
        if stored.get(id_) != shown.get(id_):
            yield f"Run {id_} is stored as {stored.get(id_)}, and was shown as {shown.get(id_)}."


def model_used_once(ledger: Ledger) -> Iterator[str]:
    """Only a turn that a fault broke off may have the plain reply in place of the model's."""
    calls, refusals = _calls_by_text(ledger), defaultdict(list)
    for exchange in ledger.exchanges:
        if exchange.message and exchange.status == 503:  # so its turn was not stored
            refusals[exchange.message.id].append((exchange.sent, exchange.ended))
    for turn, cue in _scripted(ledger):
        made, purposes = calls[cue.text], [e["purpose"] for e in turn.events("model_called")]
        if turn.response["degraded"]:
            was_struck = made and not ledger.unexplained([made[-1].at, float("inf")])
            if purposes or cue.model != GENERATE or not was_struck:
                yield f'"{cue.text}" got a plain reply, with no fault to explain it.'
        elif purposes != ([cue.model] if cue.model else []) or bool(made) != bool(cue.model):
            yield f'"{cue.text}" used the model for {purposes}, and called it {len(made)} times.'
        elif cue.model == GENERATE and turn.response["reply"].count(made[-1].draft) != 1:
            yield f'"{cue.text}" was not answered with the model\'s last draft.'
        if ledger.unexplained((call.at for call in made), refusals[turn.message_id]):
            yield f'"{cue.text}" called the model again, with no fault to explain it.'


def history_in_order(ledger: Ledger) -> Iterator[str]:
    calls, said = _calls_by_text(ledger), defaultdict[str, list[str]](list)
    for turn, cue in _scripted(ledger):
        before = said[turn.thread]
        for call in calls[cue.text][-1:]:
            if call.earlier != before[-max(1, len(call.earlier)) :]:
                yield f'With "{cue.text}" the model was shown {call.earlier}, after {before}.'
        before.append(cue.text)


CHECKS: dict[str, Callable[[Ledger], Iterator[str]]] = {
    "Every correction takes effect once": corrected_once,
    "The tool gets the values as they were last corrected": acts_on_corrected,
    "The shared sub-flow is entered once, and returns to its own caller": shared_flow_in_step,
    "A turn uses one answer of the model, and asks again only after a fault": model_used_once,
    "The model is shown each earlier message once, in order": history_in_order,
}


def figures(ledger: Ledger) -> dict[str, int]:
    """From what was stored and received, and not from what the script meant to happen."""
    counts = Counter[str]()
    for turn in ledger.turns:
        skills = {run["skill"] for run in turn.response["executions"]}
        purposes = {e["purpose"] for e in turn.events("model_called") if not e["error"]}
        counts[CORRECTIONS] += bool(turn.events("went_back"))
        counts[SHARED_FLOW] += SHARED in skills
        counts[DECIDED] += bool(turn.events("model_decided"))
        counts[WRITTEN] += GENERATE in purposes
    counts[CALLED_AGAIN] = len(ledger.model_calls) - len(_calls_by_text(ledger))
    return {name: counts[name] for name in REQUIRED}


def _scripted(ledger: Ledger) -> Iterator[tuple[StoredTurn, Cue]]:
    return ((turn, cue) for turn in ledger.turns if (cue := ledger.cues.get(turn.message_id)))


def _calls_by_text(ledger: Ledger) -> defaultdict[str, list[ModelCall]]:
    calls = defaultdict(list)
    for call in ledger.model_calls:
        calls[call.text].append(call)
    return calls
