"""How well moves are found: `python -m benchmarks.moves PATH [--model NAME] [--set-aside]`.

PATH is a JSON Lines file of `text`, `label` and perhaps `language`. A label that names no move
means an ordinary message. `moves.jsonl`, beside this file, was written and labelled by a model.

A third of the messages is set aside by a hash of their text. They are scored only when asked for,
and never shown, so that the words cannot be tuned to them.
"""

import argparse
import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.matching.vectors import Vectors
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.moves import find_move, guess_move
from skills.services.moves.grammar import PRECEDENCE

_ROW = "{:<12}{:>22}{:>22}{:>26}"


@dataclass(frozen=True)
class Case:
    text: str
    move: str | None
    language: str | None

    @property
    def is_set_aside(self) -> bool:
        return int(hashlib.sha256(self.text.encode()).hexdigest(), 16) % 3 == 0


def load(path: Path) -> list[Case]:
    rows = (json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line)
    return [
        Case(row["text"], row["label"] if row["label"] in PRECEDENCE else None, row.get("language"))
        for row in rows
    ]


def found_in(case: Case, encoder: Encoder | None) -> str | None:
    move = find_move(case.text) or guess_move(case.text, encoder)
    return move.name if move else None


def share(verdicts: list[bool]) -> str:
    count, total = sum(verdicts), len(verdicts)
    return f"{count / total:.1%} ({count}/{total})" if total else ""


def print_row(name: str, results: list[tuple[Case, str | None]]) -> None:
    right = [found == case.move for case, found in results if case.move]
    other = [found not in (None, case.move) for case, found in results if case.move]
    false = [found is not None for case, found in results if not case.move]
    print(_ROW.format(name, share(right), share(other), share(false)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--model", help="english or multilingual; without it, by words alone")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--set-aside", action="store_true", help="score the third set aside")
    part.add_argument("--show", action="store_true", help="list the mistakes")
    options = parser.parse_args()

    cases = [case for case in load(options.path) if case.is_set_aside == options.set_aside]
    encoder = Vectors(options.model, ()) if options.model else None
    results = [(case, found_in(case, encoder)) for case in cases]
    groups = defaultdict(list)
    for case, found in results:
        groups[case.language or case.move or "none"].append((case, found))
        if options.show and found != case.move:
            print(f"{case.move or 'none'}, taken for {found or 'none'}: {case.text}")
    print(_ROW.format("", "moves found", "taken for another", "none taken for a move"))
    for name in sorted(groups):
        print_row(name, groups[name])
    print_row("all", results)


if __name__ == "__main__":
    main()
