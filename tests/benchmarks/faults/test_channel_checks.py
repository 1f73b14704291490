"""Each check of a channel fails when the ledger is doctored to show what it looks for."""

import pytest

from benchmarks.faults import channel_checks as checks
from benchmarks.faults.channel_checks import ChannelLedger, Said
from benchmarks.faults.flows import echo_of
from benchmarks.faults.ledger import Call, StoredTurn


@pytest.fixture
def ledger():
    """Two messages, the second of whose replies came again after a kill."""
    ledger = ChannelLedger(faults=[(3, 4)], calls=[Call("call", "b")] * 2)
    ledger.written["ana"] = [("1", "a"), ("2", "b")]
    ledger.turns = [StoredTurn("whatsapp:0:ana", id_, {}, []) for id_ in "12"]
    ledger.replies["ana"] = [Said(echo_of(text), at) for text, at in [("a", 1), ("b", 2), ("b", 9)]]
    return ledger


def test_a_true_ledger_passes(ledger):
    assert not any(checks.violations(ledger).values())


@pytest.mark.parametrize(
    ("check", "doctor"),
    [
        (checks.taken_once, lambda it: it.turns.pop()),
        (checks.taken_once, lambda it: it.turns.reverse()),
        (checks.taken_once, lambda it: it.turns.append(it.turns[-1])),
        (checks.answered_in_order, lambda it: it.replies["ana"].pop(0)),
        (checks.answered_in_order, lambda it: it.replies["ana"].reverse()),
        (checks.repeated_only_for_kills, lambda it: it.faults.clear()),
        (
            checks.repeated_only_for_kills,
            lambda it: it.replies["ana"].insert(2, Said(echo_of("b"), 4)),
        ),
        (checks.one_call_id, lambda it: it.calls.append(Call("other", "b"))),
        (checks.nothing_left, lambda it: setattr(it, "unsettled", 1)),
    ],
)
def test_a_doctored_one_fails(ledger, check, doctor):
    doctor(ledger)
    assert list(check(ledger))
