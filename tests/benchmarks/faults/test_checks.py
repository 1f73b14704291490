"""Each check fails when the ledger is doctored to show what it looks for."""

from dataclasses import replace

import pytest

from benchmarks.faults import booking_checks, checks, read_only, report
from benchmarks.faults.ledger import (
    Call,
    Exchange,
    Hang,
    Ledger,
    Message,
    Publication,
    Spell,
    StoredRun,
    StoredTurn,
)

ANSWERS = {"first": "order 1", "second": "order 2", "third": "order 3"}
CALLED = {"type": "tool_called", "call_id": "call", "arguments": {"visit": "order 2"}}


def accepted(key):
    return {"type": "answer_accepted", "key": key, "value": ANSWERS[key]}


def held(*keys):
    return {key: ANSWERS[key] for key in keys}


@pytest.fixture
def ledger():
    """One whole run on version 1, during which version 2 is published."""
    ledger = Ledger(
        publications=[Publication(1, 0, 1), Publication(2, 11, 12)],
        hangs=[Hang(calls_at_start=24, calls_at_end=24, turns_sent=8, turns_answered=8)],
        calls=[Call("call", "order 2")] * 2,
        runs=[
            StoredRun(
                "run", "thread", "completed", held("first", "third") | {"inner": held("second")}
            ),
            StoredRun("inner", "thread", "completed", held("second")),
        ],
    )
    traces = {
        "first": [{"type": "run_started", "run_id": "run"}],
        "second": [accepted("first")],
        "third": [accepted("second"), CALLED, {"type": "tool_answered", "error": None}],
        "end": [accepted("third")],
    }
    for number, (step, trace) in enumerate(traces.items()):
        run = {"id": "run", "skill": "order", "version": 1, "current_step_id": step}
        run["status"] = "completed" if step == "end" else "in_progress"
        run["end_reason"] = "finished" if step == "end" else None
        runs, inner = [run], {"id": "inner", "skill": "inside-order", "end_reason": None}
        if step == "second":
            run["status"], runs = "paused", [run, inner | {"status": "in_progress"}]
        elif step == "third":
            runs = [inner | {"status": "completed", "end_reason": "finished"}, run]
        response = {"reply": f"Version 1: {step}?", "degraded": False}
        response |= {"execution": runs[-1], "executions": runs}
        message = Message("thread", str(number), f"order {number}")
        ledger.turns.append(StoredTurn("thread", message.id, response, trace))
        ledger.exchanges.append(Exchange(message, 10 + number, 10.5 + number, 200, response))
    refused, taken = Exchange(message, 22, 23, 503, has_retry_after=True), ledger.exchanges[-1]
    ledger.spells = [Spell([refused], [503], [taken], [200])]
    ledger.exchanges += [
        Exchange(message, 20, 21),
        Exchange(message, 22, 23, 503, has_retry_after=True),
    ]
    return ledger


def change(items, index, **fields):
    items[index] = replace(items[index], **fields)


def summary(ledger, index):
    runs = ledger.turns[index].response["executions"]
    return next(run for run in runs if run["skill"] == "order")


DOCTORINGS = {
    checks.stored_once: {
        "stored 0 times": lambda it: it.turns.pop(),
        "stored 2 times": lambda it: it.turns.append(it.turns[0]),
        "another answer": lambda it: change(it.exchanges, 0, body={"reply": "Else"}),
    },
    checks.applied_once: {
        "applied 2 times": lambda it: it.runs[0].collected_data.update(third="order 2"),
        "but accepted": lambda it: it.runs[0].collected_data.pop("first"),
        "'inner': {}": lambda it: it.runs[0].collected_data.update(inner={}),
        "3 accepted an answer": lambda it: it.turns[3].trace[0].update(value="order 2"),
        "1 accepted an answer": lambda it: it.turns[1].trace.append(accepted("first")),
    },
    checks.in_sequence: {
        "2 does not follow": lambda it: summary(it, 2).update(current_step_id="second"),
        "1 does not follow": lambda it: summary(it, 1).update(id="other"),
        "3 does not follow": lambda it: summary(it, 3).update(end_reason="interrupted"),
        "not taken by a flow": lambda it: it.turns[1].response.update(degraded=True),
    },
    checks.one_run: {
        "2 runs in progress": lambda it: it.runs.extend(
            StoredRun(name, "thread", "in_progress", {}) for name in "ab"
        ),
        "a paused caller": lambda it: change(it.runs, 0, status="paused"),
        "its last turn says": lambda it: change(it.runs, 0, status="in_progress"),
    },
    checks.not_stuck: {
        "still held": lambda it: it.held_threads.append("thread"),
        "never answered": lambda it: change(it.exchanges, 3, status=409, has_retry_after=True),
    },
    checks.interrupted_by_faults: {"2 was interrupted": lambda it: it.turns[2].trace.pop()},
    checks.one_call_id: {
        "has the call ids": lambda it: it.calls.append(Call("other", "order 2")),
        "served": lambda it: it.calls.append(Call("call", "order 9")),
        "in no stored turn": lambda it: it.turns[2].trace.remove(CALLED),
    },
    checks.acts_once: {"charged 2 times": lambda it: it.calls.extend([Call("c", "charge 2")] * 2)},
    checks.not_stalled: {
        "calls_at_end=0": lambda it: change(it.hangs, 0, calls_at_end=0),
        "turns_answered=7": lambda it: change(it.hangs, 0, turns_answered=7),
        "No call reached": lambda it: change(it.hangs, 0, calls_at_start=0, calls_at_end=0),
    },
    checks.right_version: {
        "2 left version 1": lambda it: summary(it, 2).update(version=2),
        "3 left version 1": lambda it: it.turns[3].response.update(reply="Version 2: done."),
        "not live then": lambda it: change(it.publications, 1, sent=8, acknowledged=9),
    },
    checks.no_errors: {
        "answered 500": lambda it: change(it.exchanges, -1, status=500),
        "answered 503": lambda it: change(it.exchanges, -1, has_retry_after=False),
    },
    read_only.refused_and_recovered: {
        "status=500": lambda it: change(it.spells[0].messages_during, 0, status=500),
        "status=200": lambda it: change(it.spells[0].messages_during, 0, status=200),
        "after=False": lambda it: change(it.spells[0].messages_during, 0, has_retry_after=False),
        "did not recover": lambda it: change(it.spells[0].messages_after, 0, status=503),
        "gave [200]": lambda it: change(it.spells, 0, readiness_during=[200]),
        "then [503]": lambda it: change(it.spells, 0, readiness_after=[503]),
    },
}


def test_a_sound_ledger_passes(ledger):
    assert checks.violations(ledger) == {title: [] for title in checks.CHECKS}


def test_every_check_is_tried():
    assert set(DOCTORINGS) == set(checks.CHECKS.values()) - set(booking_checks.CHECKS.values())


@pytest.mark.parametrize(
    ("check", "words"), [(check, words) for check in DOCTORINGS for words in DOCTORINGS[check]]
)
def test_a_doctored_ledger_fails(ledger, check, words):
    DOCTORINGS[check][words](ledger)
    assert words in " ".join(check(ledger))


def test_too_few_turns_or_a_missing_fault_is_a_shortfall(ledger, monkeypatch):
    ledger.deeds = list(report.REQUIRED)
    assert f"Too few {booking_checks.CORRECTIONS}: 0." in report.shortfalls(ledger, turns=4)
    monkeypatch.setattr(booking_checks, "figures", lambda _: {})
    monkeypatch.setattr(booking_checks, "REQUIRED", ())
    assert report.shortfalls(ledger, turns=4) == [f"Too few {report.HELD_BACK}: 0."]
    summary(ledger, 3).update(end_reason="interrupted", collected_data={"second": "charge 2"})
    ledger.calls.append(Call("charge", "charge 2"))
    assert report.shortfalls(ledger, turns=4) == []
    ledger.deeds.remove("database crashes")
    assert report.shortfalls(ledger, turns=5) == [
        "Too few turns acknowledged: 4.",
        "Too few database crashes: 0.",
    ]
    ledger.vendor = "postgresql"
    assert f"Too few {read_only.SPELLS}: 0." in report.shortfalls(ledger, turns=4)
