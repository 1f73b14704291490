"""Prints what asking the customer gains and costs on each set, when every skill has a title."""

from benchmarks.matching import product
from benchmarks.matching.sets import Task, small_tasks
from benchmarks.matching.vectors import Vectors
from skills.evaluation.grading import Grade, percent

_ROW = "{:<46}{:>9}{:>7}{:>7}{:>21}{:>7}".format


def report(tasks: list[Task], model: str | None) -> None:
    print("\n" + _ROW("", "reached", "wrong", "asked", "out of scope: taken", "asked"))
    for task in tasks:
        vectors = Vectors(model or task.model, task.texts)
        for name, drawn, encoder in (
            (task.name, [task], vectors),
            (f"{task.name}, with no model", [task], None),
            (f"{task.name}, 5 skills of 5 examples", small_tasks(task), vectors),
        ):
            if drawn:
                its = (product.by_meaning(each, encoder, titled=True) for each in drawn)
                grade = Grade(verdict for verdicts in its for verdict in verdicts)
                inside = grade.reached, grade.wrong, grade.asked
                outside = grade.outside_taken, grade.outside_asked
                print(_ROW(name, *map(percent, inside + outside)), flush=True)
