"""One round of every fault, against real servers on a database of their own."""

import pytest

from benchmarks.faults import checks, report, trial

TURNS = 200


@pytest.mark.slow
def test_no_fault_loses_or_doubles_anything(vendor):
    ledger = trial.play(vendor, TURNS, seed=1)
    print(ledger.log)  # pytest shows it when the test fails
    assert checks.violations(ledger) == {title: [] for title in checks.CHECKS}
    assert report.shortfalls(ledger, TURNS) == []
