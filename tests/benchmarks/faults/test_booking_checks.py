"""Each check of a booking fails when the ledger is doctored to show what it looks for."""

from dataclasses import replace

import pytest

from benchmarks.faults import booking_checks as checks
from benchmarks.faults.ledger import Call, Cue, Ledger, ModelCall, StoredRun, StoredTurn

WENT_BACK = {"type": "went_back"}
ENTERED = {"type": "run_started", "skill": "address", "called_by": "book"}
WROTE = {"type": "model_called", "purpose": "generate", "error": None}
WHOLE = {"item": "ITM2", "address": {"code": "ZIP3"}}


def run(id_, status, **data):
    ended = {"completed": "finished", "abandoned": "switched"}.get(status)
    shown = {"id": id_, "skill": "book" if id_ == "caller" else "address", "status": status}
    return shown | {"end_reason": ended, "collected_data": data}


@pytest.fixture
def ledger():
    """The item is corrected inside the sub-flow, and a kill has the model write a reply twice."""
    ledger = Ledger(
        faults=[(2, 3)],
        calls=[Call("call", "ITM2", "ZIP3")],
        model_calls=[
            ModelCall("advice", ["ITM1", "I meant ITM2"], f"Draft {at}.", at) for at in (1, 9)
        ],
    )

    def turn(text, question, reply, values, runs, trace=(), **effects):
        ledger.cues[text] = Cue(text, "book", question, reply.split()[-1], *values, **effects)
        response = {"reply": reply, "degraded": False, "executions": runs}
        ledger.turns.append(StoredTurn("thread", text, response, list(trace)))

    runs = [run("caller", "paused", item="ITM1"), run("a", "in_progress")]
    turn("ITM1", "code", "code?", ("ITM1", None), runs, [ENTERED], enters_shared_flow=True)
    runs = [run("a", "abandoned"), run("caller", "paused", item="ITM2"), run("b", "in_progress")]
    effects = {"is_correction": True, "enters_shared_flow": True}
    turn("I meant ITM2", "code", "code?", ("ITM2", None), runs, [WENT_BACK, ENTERED], **effects)
    runs = [run("b", "in_progress")]
    turn("advice", "code", "Draft 9. code?", ("ITM2", None), runs, [WROTE], model="generate")
    runs = [run("b", "completed", code="ZIP3"), run("caller", "in_progress", **WHOLE)]
    turn("ZIP3", "confirm", "Sure?", ("ITM2", "ZIP3"), runs)
    turn("yes", None, "Sent.", ("ITM2", "ZIP3"), [run("caller", "completed", **WHOLE)])
    ledger.runs = [
        StoredRun("caller", "thread", "completed", WHOLE),
        StoredRun("a", "thread", "abandoned", {}),
        StoredRun("b", "thread", "completed", {"code": "ZIP3"}),
    ]
    return ledger


def change(items, index, **fields):
    items[index] = replace(items[index], **fields)


def shown(ledger, turn, index):
    return ledger.turns[turn].response["executions"][index]


DOCTORINGS = {
    checks.corrected_once: {
        "left {'item': 'ITM1'": lambda it: shown(it, 1, 1)["collected_data"].update(item="ITM1"),
        "went back 2 times": lambda it: it.turns[1].trace.append(WENT_BACK),
        "went back 0 times": lambda it: it.turns[1].trace.remove(WENT_BACK),
        "got 'item?'": lambda it: it.turns[1].response.update(reply="item?"),
    },
    checks.acts_on_corrected: {
        "never got": lambda it: it.calls.clear(),
        "('ITM1', 'ZIP3'), unconfirmed": lambda it: change(it.calls, 0, visit="ITM1"),
    },
    checks.shared_flow_in_step: {
        "from ['book', 'book']": lambda it: it.turns[0].trace.append(ENTERED),
        "from []": lambda it: it.turns[1].trace.remove(ENTERED),
        "from ['reserve']": lambda it: change(
            it.turns, 0, trace=[ENTERED | {"called_by": "reserve"}]
        ),
        '"ZIP3" left the runs': lambda it: shown(it, 3, 1).update(status="paused"),
        '"I meant ITM2" left the runs': lambda it: it.turns[1].response["executions"].pop(0),
        "shown as None": lambda it: it.runs.append(StoredRun("c", "thread", "completed", {})),
        "stored as None": lambda it: it.runs.pop(),
        "stored as ('completed', {})": lambda it: change(it.runs, 2, collected_data={}),
    },
    checks.model_used_once: {
        "['generate', 'generate']": lambda it: it.turns[2].trace.append(WROTE),
        "called it 0 times": lambda it: it.model_calls.clear(),
        '"ZIP3" used the model': lambda it: it.model_calls.append(ModelCall("ZIP3", [], "", 10)),
        "last draft": lambda it: it.turns[2].response.update(reply="Draft 1. code?"),
        "called the model again": lambda it: it.faults.clear(),
        "a plain reply": lambda it: it.turns[2].response.update(degraded=True),
    },
    checks.history_in_order: {
        "shown ['ITM1']": lambda it: it.model_calls[1].earlier.pop(),
        "shown ['ITM1', 'ITM1',": lambda it: it.model_calls[1].earlier.insert(0, "ITM1"),
        "shown []": lambda it: it.model_calls[1].earlier.clear(),
    },
}


def test_a_sound_ledger_passes_and_is_counted(ledger):
    assert [found for check in checks.CHECKS.values() for found in check(ledger)] == []
    assert checks.figures(ledger) == {
        checks.CORRECTIONS: 1,
        checks.SHARED_FLOW: 4,
        checks.DECIDED: 0,
        checks.WRITTEN: 1,
        checks.CALLED_AGAIN: 1,
    }


def test_every_check_is_tried():
    assert set(DOCTORINGS) == set(checks.CHECKS.values())


@pytest.mark.parametrize(
    ("check", "words"), [(check, words) for check in DOCTORINGS for words in DOCTORINGS[check]]
)
def test_a_doctored_ledger_fails(ledger, check, words):
    DOCTORINGS[check][words](ledger)
    assert words in " ".join(check(ledger))
