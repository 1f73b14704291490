"""semantic-router with its default settings, on the product's vectors."""

import json
import subprocess
import sys
import venv
from pathlib import Path

from benchmarks.installing import CACHE
from benchmarks.matching.sets import Task
from benchmarks.matching.vectors import Vectors
from skills.evaluation.grading import Grade, Verdict

REQUIREMENT = "semantic-router==1.1.1"
USUAL_THRESHOLD = 0.5

Pick = tuple[str | None, str, float]  # the label, the best route and its confidence


def picks_for(tasks: list[Task], vectors: Vectors) -> list[Pick]:
    if not tasks:
        return []
    asked = [(task.examples, [message.text for message in task.messages]) for task in tasks]
    command = [_python(), Path(__file__).with_name("router_process.py"), vectors.file]
    answers = json.loads(subprocess.check_output(command, input=json.dumps(asked).encode()))
    return [
        (message.label, route, confidence)
        for task, answer in zip(tasks, answers, strict=True)
        for message, (route, confidence) in zip(task.messages, answer, strict=True)
    ]


def verdicts_at(threshold: float, picks: list[Pick]) -> list[Verdict]:
    """As the router's own `confidence_threshold` would decide."""
    return [
        Verdict(label, best if sure >= threshold else None, best) for label, best, sure in picks
    ]


def best_threshold(picks: list[Pick]) -> float:
    """For the balanced figure, if these messages have one."""
    if Grade(verdicts_at(0, picks)).balanced is None:
        return USUAL_THRESHOLD
    thresholds = [step / 100 for step in range(100)]
    return max(thresholds, key=lambda each: Grade(verdicts_at(each, picks)).balanced or 0)


def _python() -> Path:
    folder = CACHE / "semantic-router"
    python, installed = folder / "bin" / "python", folder / REQUIREMENT
    if not installed.exists():
        print(f"Installing {REQUIREMENT} in {folder}", file=sys.stderr)
        venv.create(folder, symlinks=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", REQUIREMENT], check=True)
        installed.touch()
    return python
