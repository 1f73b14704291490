"""Prints how well each matcher does on each set."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.matching import product, router
from benchmarks.matching.sets import Task, read_tasks, small_tasks
from benchmarks.matching.vectors import Vectors
from skills.evaluation.grading import Grade, Verdict, percent

_ROW = "  {:<50}{:>9}{:>9}{:>11}{:>10}".format


def report(path: Path, tasks: list[Task], model: str | None) -> None:
    dev = read_tasks(path, "dev")
    for name in dict.fromkeys(model or task.model for task in tasks):
        its, its_dev = ([t for t in each if (model or t.model) == name] for each in (tasks, dev))
        vectors = Vectors(name, (text for task in its + its_dev for text in task.texts))
        # Only messages that are out of scope can show that a threshold is too low.
        telling = [task for task in its_dev if not all(each.label for each in task.messages)]
        threshold = router.best_threshold(router.picks_for(telling, vectors))
        for task in its:
            for size, drawn in (("whole", [task]), ("5 skills of 5 examples", small_tasks(task))):
                if drawn:
                    print(f"\n{task.name}, {size}, {name}")
                    print(_ROW("", "accuracy", "right", "abstained", "balanced"))
                    for matcher, verdicts in _matchers(drawn, vectors, threshold):
                        grade = Grade(verdicts)
                        shares = grade.accuracy, grade.right, grade.abstained, grade.balanced
                        print(_ROW(matcher, *map(percent, shares)), flush=True)


def _matchers(
    tasks: list[Task], vectors: Vectors, threshold: float
) -> Iterator[tuple[str, list[Verdict]]]:
    yield "Skill Engine", [each for task in tasks for each in product.by_meaning(task, vectors)]
    yield "with no model", [each for task in tasks for each in product.by_meaning(task, None)]
    yield "keywords alone", [each for task in tasks for each in product.by_keywords(task)]
    picks = router.picks_for(tasks, vectors)
    yield f"semantic-router at {threshold:.2f}", router.verdicts_at(threshold, picks)
    if not all(label for label, _, _ in picks):
        best = router.best_threshold(picks)
        yield f"semantic-router at {best:.2f}, its best here", router.verdicts_at(best, picks)
