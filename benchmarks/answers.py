"""How well typed answers are read: `python -m benchmarks.answers PATH [--show]`.

PATH is a JSON Lines file, or a folder of them. A case has `type`, `language`, `text` and
`expected`, and may have `kind` (reported apart), `region` and `reference` (the day of writing).
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from skills.services.answers import Locale, read_answer
from skills.services.definition import Validation

USUAL_REGIONS = {"en": "US", "ar": "AE", "zh": "CN", "es": "ES", "fr": "FR"}
TYPE_NAMES = {"boolean": "yes_no"}
VERDICTS = ("right", "wrong", "asked again")

Case = dict[str, Any]


@dataclass(frozen=True)
class Result:
    case: Case
    value: Any
    milliseconds: float

    @property
    def group(self) -> str:
        return str(self.case.get("kind") or type_of(self.case))

    @property
    def verdict(self) -> str:
        if self.value == self.case["expected"]:
            return "right"
        return "asked again" if self.value is None else "wrong"


def type_of(case: Case) -> str:
    return str(TYPE_NAMES.get(case["type"], case["type"]))


def load(path: Path) -> list[Case]:
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    lines = (line for file in files for line in file.read_text(encoding="utf-8").split("\n"))
    return [json.loads(line) for line in lines if line.strip()]


def run(case: Case) -> Result:
    validation = Validation.model_validate({"type": type_of(case)})
    locale = Locale(
        language=case["language"],
        region=case.get("region") or USUAL_REGIONS.get(case["language"], "US"),
        today=date.fromisoformat(case["reference"]) if case.get("reference") else date.today(),
    )
    started = perf_counter()
    value = read_answer(validation, case["text"], locale)
    return Result(case, value, (perf_counter() - started) * 1000)


def print_misses(results: list[Result]) -> None:
    for result in results:
        if result.verdict != "right":
            case = result.case
            today = f" on {case['reference']}" if case.get("reference") else ""
            print(
                f"{result.verdict:<12}{result.group:<9}{case['language']} {case['text']!r}{today}:"
                f" expected {case['expected']!r}, got {result.value!r}"
            )


def print_table(results: list[Result]) -> None:
    groups = defaultdict(list)
    for result in results:
        groups[result.group].append(result)
    row = "{:<9}{:>7}{:>7}{:>7}{:>13}{:>9}{:>11}".format
    print(row("type", "cases", *VERDICTS, "% right", "median ms"))
    for name, group in [*groups.items(), ("all", results)]:
        counts = Counter(result.verdict for result in group)
        share = f"{counts['right'] / len(group):.1%}"
        time = f"{median(result.milliseconds for result in group):.3f}"
        print(row(name, len(group), *(counts[verdict] for verdict in VERDICTS), share, time))
    wrong = sum(result.verdict == "wrong" for result in results)
    print(f"\nWrong values: {wrong} of {len(results)} ({wrong / len(results):.2%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="a .jsonl file of cases, or a folder of them")
    parser.add_argument("--show", action="store_true", help="list the cases that were missed")
    arguments = parser.parse_args()
    cases = load(arguments.path) if arguments.path.exists() else []
    if not cases:
        parser.error(f"no cases in {arguments.path}")
    results = [run(case) for case in cases]
    if arguments.show:
        print_misses(results)
    print_table(results)


if __name__ == "__main__":
    main()
