"""How well `local` classifies: `python -m benchmarks.sentiment [PATH ...] [--model NAME]`.

PATH is a JSON Lines file of `text` and `label`. Half of it is set aside by a hash of the text,
and is scored only with `--set-aside` and never shown. If its labels are no sentiments, as in a set
of intents, all of it is read for the shares that a rule would hand over.

With no PATH it reads `sentiment.toml`, beside this file, which a model wrote and labelled.
"""

import argparse
import hashlib
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from benchmarks.matching.vectors import Vectors
from benchmarks.moves import share
from skills.services.classifying import VALUES, classify_locally
from skills.services.matcher.meaning.encoder import Encoder


@dataclass(frozen=True)
class Case:
    text: str
    labels: dict[str, str]


def load(path: Path, *, set_aside: bool) -> list[Case]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    if any(row["label"] not in VALUES["sentiment"] for row in rows):
        return [Case(row["text"], {}) for row in rows]
    return [
        Case(row["text"], {"sentiment": row["label"]})
        for row in rows
        if hashlib.sha256(row["text"].encode()).digest()[0] % 2 == set_aside
    ]


def support_messages() -> dict[str, list[Case]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        language: [Case(text, _labels(name)) for name, texts in lists.items() for text in texts]
        for language, lists in tables.items()
    }


def _labels(name: str) -> dict[str, str]:
    sentiment, _, urgency = name.partition("_")
    return {"sentiment": sentiment, "urgency": urgency or "normal"}


def report(name: str, cases: list[Case], encoder: Encoder | None, *, show: bool) -> None:
    results = [(case, classify_locally(case.text, encoder)) for case in cases]
    print(name)
    for key, values in VALUES.items():
        if right := [
            found[key] == case.labels[key] for case, found in results if key in case.labels
        ]:
            print(f"  {key} right: {share(right)}")
            for value in values:
                found_too = [found[key] == value for c, found in results if c.labels[key] == value]
                print(f"    of {value}: {share(found_too) or 'none'}")
    if not any(case.labels for case in cases):
        for key, value in (("sentiment", "negative"), ("urgency", "high")):
            print(f"  {key} {value}: {share([found[key] == value for _, found in results])}")
    for case, found in results if show else ():
        if not case.labels.items() <= found.items():
            print(f"  {' '.join(case.labels.values())} as {' '.join(found.values())}: {case.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--model", help="english or multilingual; without it, by words alone")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--set-aside", action="store_true", help="score the half set aside")
    part.add_argument("--show", action="store_true", help="list the mistakes")
    options = parser.parse_args()

    encoder = Vectors(options.model, ()) if options.model else None
    sets = {str(path): load(path, set_aside=options.set_aside) for path in options.paths}
    if not sets:
        sets = support_messages()
        sets["all"] = [case for cases in sets.values() for case in cases]
    for name, cases in sets.items():
        report(name, cases, encoder, show=options.show and name != "all")


if __name__ == "__main__":
    main()
