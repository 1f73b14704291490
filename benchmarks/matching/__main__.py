"""How well, and at what cost, messages are matched: `python -m benchmarks.matching PATH`.

PATH is a set or a folder of sets. A set is a folder with `train.jsonl`, `test.jsonl` and perhaps
`dev.jsonl`, whose lines have `text` and `label` (null if out of scope).
"""

import argparse
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product's commands do

from benchmarks.installing import in_this_process, installed
from benchmarks.matching import asking, quality
from benchmarks.matching.sets import Task, read_tasks
from skills.services.errors import Refusal


def report_costs(task: Task, model: str) -> None:
    with installed(model=model) as (installation, _), in_this_process(installation):
        from benchmarks.matching import costs  # needs Django

        costs.report(task, installation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    parser.add_argument("--model", help="default: english for Latin script, else multilingual")
    parser.add_argument("--only", choices=["quality", "asking", "costs"])
    arguments = parser.parse_args()
    try:
        tasks = read_tasks(arguments.path, arguments.split)
    except Refusal as refusal:
        parser.error(str(refusal))
    if not tasks:
        parser.error(f"no set with train.jsonl and {arguments.split}.jsonl in {arguments.path}")
    if arguments.only in (None, "quality"):
        quality.report(arguments.path, tasks, arguments.model)
    if arguments.only in (None, "asking"):
        asking.report(tasks, arguments.model)
    if arguments.only in (None, "costs"):
        largest = max(tasks, key=lambda task: sum(map(len, task.examples.values())))
        report_costs(largest, arguments.model or largest.model)


if __name__ == "__main__":
    main()
