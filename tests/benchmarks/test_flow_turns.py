from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks import flow_turns

INVENTED = Path(flow_turns.__file__).parent / "invented" / "flow-turns"
NOW = datetime(2026, 3, 4, 6, tzinfo=UTC)


def test_the_engine_stores_no_wrong_value_for_the_invented_turns():
    cases = flow_turns.load_cases(INVENTED)
    slugs = {case["flow"] for case in cases}
    catalogs = {slug: flow_turns.load_catalog(INVENTED, slug, NOW) for slug in slugs}
    results = [flow_turns.run(case, catalogs[case["flow"]], NOW) for case in cases]
    assert [each.case["text"] for each in results if each.verdict in ("wrong", "lost")] == []
    assert sum(each.verdict == "right" for each in results) >= 0.95 * len(cases)


@pytest.mark.parametrize(
    ("stored", "is_asking", "verdict"),
    [
        ({"seats": 3, "day": "2026-03-05"}, True, "right"),
        ({"seats": 2, "day": "2026-03-05"}, True, "safe"),
        ({"seats": 3, "day": "2026-03-06"}, True, "wrong"),
        ({"seats": 3, "day": "2026-03-05", "confirmed": True}, False, "wrong"),
        ({"seats": 2, "day": "2026-03-05", "confirmed": False}, False, "lost"),
    ],
)
def test_how_a_correction_is_judged(stored, is_asking, verdict):
    case = {
        "kind": "correction",
        "given": {"seats": 2, "day": {"days": 1}},
        "expect": {"seats": 3, "confirmed": False},
    }
    assert flow_turns.judge(case, stored, is_asking, NOW.date()).verdict == verdict
