"""CPU of a plain answer, beside another checkout's: `python -m benchmarks.speed.against PATH`."""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.serving import ROOT

_CONVERSATIONS = 5  # in a round

Round = dict[str, dict[str, float]]  # as `answering` writes it


def start(checkout: Path, database: str) -> subprocess.Popen[str]:
    """This checkout's script, on that one's code."""
    script = Path(__file__).with_name("answering.py")
    return subprocess.Popen(
        [sys.executable, "-B", "-P", script, database],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def play_round(process: subprocess.Popen[str]) -> Round:
    assert process.stdin and process.stdout
    print(_CONVERSATIONS, file=process.stdin, flush=True)
    if not (line := process.stdout.readline()):
        sys.exit("A checkout failed, with the error above.")
    played: Round = json.loads(line)
    each = played.values()
    mean = {name: sum(kind[name] for kind in each) / len(each) for name in ("seconds", "encoded")}
    return played | {"mean": mean}


def report(rounds: list[list[Round]]) -> None:
    print("| answer | other, ms | this, ms | ratio | texts encoded |\n|---|---|---|---|---|")
    for kind in rounds[0][0]:
        pairs = [(other[kind]["seconds"], this[kind]["seconds"]) for other, this in rounds]
        before, now = (1000 * median(each) / _CONVERSATIONS for each in zip(*pairs, strict=True))
        ratio = median(this / other for other, this in pairs)
        encoded = sum(this[kind]["encoded"] for _, this in rounds) / len(rounds) / _CONVERSATIONS
        print(f"| {kind} | {before:.2f} | {now:.2f} | {ratio:.2f} | {encoded:g} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="the root of the other one")
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--rounds", type=int, default=60)
    arguments = parser.parse_args()
    if not (arguments.checkout / "manage.py").is_file():
        parser.error(f"{arguments.checkout} is no checkout of Skill Engine.")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1.")
    with ExitStack() as stack:
        checkouts = arguments.checkout.absolute(), ROOT
        both = [stack.enter_context(start(each, arguments.database)) for each in checkouts]
        # In turns, so that a busy moment falls on both. The first round fills the caches.
        rounds = [list(map(play_round, both)) for _ in range(1 + arguments.rounds)]
    report(rounds[1:])


if __name__ == "__main__":
    main()
