"""How well customers' turns in flows are understood: `python -m benchmarks.flow_turns PATH`.

PATH holds `flows/<slug>.json` and `cases.jsonl`. A case starts its `flow` with `given` as data, so
that it asks `at`, and sends `text`; without `at`, the text is the opening message. `expect` has
what must then be stored, and nothing else may change. A case may have a `language`.
"""

import argparse
import json
import string
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.answers import USUAL_REGIONS
from skills.services import turn
from skills.services.catalog import Catalog, LiveSkill
from skills.services.checks import check
from skills.services.flow.thread import ThreadState
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse

TODAY = date(2026, 3, 4)
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
VERDICTS = ("right", "wrong", "safe", "lost")

Case = dict[str, Any]
Data = dict[str, Any]


@dataclass(frozen=True)
class Result:
    case: Case
    changed: Data
    verdict: str


def load_cases(path: Path) -> list[Case]:
    lines = (path / "cases.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def load_catalog(path: Path, slug: str, now: datetime) -> Catalog:
    settings = parse(SpecialistSettings, {"region": "US", "time_zone": "UTC"})
    report = check(json.loads((path / "flows" / f"{slug}.json").read_bytes()), settings)
    if report.errors or report.definition is None:
        raise SystemExit(f"{slug} cannot be published: {report.errors}")
    return Catalog.build(settings, [LiveSkill(slug, slug, 1, slug, report.definition, now)], [])


def day_of(rule: Data, today: date) -> date:
    """A date is a rule, such as {"days": 1}, {"weekday": "sunday"} or {"month": 3, "day": 8}."""
    if "days" in rule:
        return today + timedelta(rule["days"])
    if "weeks" in rule:
        return today + timedelta(
            WEEKDAYS.index(rule["weekday"]) - today.weekday(), weeks=rule["weeks"]
        )
    if "months" in rule:
        year, month = divmod(today.year * 12 + today.month - 1 + rule["months"], 12)
        return date(year, month + 1, rule["day"])
    for day in (today + timedelta(days) for days in range(4 * 366)):
        facts = {"weekday": WEEKDAYS[day.weekday()], "day": day.day, "month": day.month}
        if rule.items() <= facts.items():
            return day
    raise SystemExit(f"No day fits {rule}")


def dated(data: Data, today: date) -> Data:
    return {
        key: day_of(value, today).isoformat() if isinstance(value, dict) else value
        for key, value in data.items()
    }


def play(case: Case, catalog: Catalog, now: datetime) -> Outcome:
    language = case.get("language", "en")
    place = {"language": language, "region": USUAL_REGIONS[language]}

    def send(state: ThreadState, **fields: Any) -> Outcome:
        return turn.decide(catalog, state, parse(Message, place | fields), now, uuid4())

    if case["at"] is None:
        return send(ThreadState(), text=case["text"], classification={"intent": case["flow"]})
    data = dated(case["given"], now.date())
    nothing = parse(Message, place | {"text": ""})
    started = turn.start(
        catalog,
        ThreadState(),
        nothing,
        now,
        uuid4(),
        slug=case["flow"],
        data=data,
        replace_run=False,
    )
    return send(started.state, text=case["text"])


def run(case: Case, catalog: Catalog, now: datetime) -> Result:
    outcome = play(case, catalog, now)
    stored = outcome.run.shown_data | outcome.run.pending_data if outcome.run else {}
    return judge(case, stored, outcome.action == "ask", now.date())


def judge(case: Case, stored: Data, is_asking: bool, today: date) -> Result:
    given, expected = dated(case["given"], today), dated(case["expect"], today)
    if case["kind"] == "correction":
        expected.pop("confirmed", None)  # it must be asked again
    changed = {key: value for key, value in stored.items() if not is_same(value, given.get(key))}
    allowed = expected | ({"confirmed": False} if case["kind"] == "correction" else {})
    is_complete = all(is_same(stored.get(key), value) for key, value in expected.items())
    must_ask = case["kind"] in ("correction", "nothing")
    if any(not is_same(value, allowed.get(key)) for key, value in changed.items()):
        verdict = "wrong"
    elif is_complete and given.keys() <= stored.keys() and (is_asking or not must_ask):
        verdict = "right"
    else:
        verdict = "safe" if is_asking else "lost"
    return Result(case, changed, verdict)


def is_same(value: Any, other: Any) -> bool:
    """Texts are compared without case, outer punctuation or a leading "the"."""
    if isinstance(value, str) and isinstance(other, str):
        bare = {
            each.casefold().strip(string.punctuation).removeprefix("the ")
            for each in (value, other)
        }
        return len(bare) == 1
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)


def print_table(results: list[Result], group_of: Callable[[Case], str]) -> None:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        groups[group_of(result.case)][result.verdict] += 1
    print(f"\n{'':18}{'cases':>6}" + "".join(f"{verdict:>14}" for verdict in VERDICTS))
    for name, counts in [*sorted(groups.items()), ("all", sum(groups.values(), Counter[str]()))]:
        shares = (f"{counts[each]:>6} {counts[each] / counts.total():7.1%}" for each in VERDICTS)
        print(f"{name:18}{counts.total():>6}" + "".join(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--flows", nargs="+", metavar="SLUG", help="only these flows")
    parser.add_argument("--today", type=date.fromisoformat, default=TODAY)
    parser.add_argument("--show", action="store_true", help="list the cases that are not right")
    options = parser.parse_args()
    now = datetime.combine(options.today, time(6), UTC)
    cases = [c for c in load_cases(options.path) if not options.flows or c["flow"] in options.flows]
    catalogs = {slug: load_catalog(options.path, slug, now) for slug in {c["flow"] for c in cases}}
    results = [run(case, catalogs[case["flow"]], now) for case in cases]
    for result in results:
        if options.show and result.verdict != "right":
            print(result.verdict, result.case["at"], repr(result.case["text"]), result.changed)
    print_table(results, lambda case: case["kind"])
    if any("language" in case for case in cases):
        print_table(results, lambda case: case.get("language", "en"))


if __name__ == "__main__":
    main()
