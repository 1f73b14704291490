from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from skillengine.management.specialist_command import SpecialistCommand
from skills.evaluation.grading import Grade, percent
from skills.evaluation.labelled import known_skills, read_labelled
from skills.evaluation.scoring import grades_of
from skills.import_export.examples import capped
from skills.semantic.refitting import model_needed_by
from skills.services.errors import Problem

_PAIRS = 10
_ROW = "{:<20}{:>9}{:>9}{:>9}{:>12}{:>11}".format
_LEGEND = (
    "In percent. Right, wrong and missed (abstained on) are of the messages that have a label;\n"
    "abstained is of those that have none; balanced is the mean of right and abstained."
)
_ASKING_ROW = "{:<20}{:>9}{:>9}{:>18}".format
_ASKING_LEGEND = (
    "A message that the customer is asked about is neither right, wrong nor missed above.\n"
    "Reached is right, or with the right skill among those offered."
)


class Command(SpecialistCommand):
    help = "Score a specialist's live skills against a file of labelled messages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "file",
            type=Path,
            help="CSV, xlsx or JSON Lines, with `text` and `label`: a slug, a name or empty",
        )

    def handle(self, *, org: str, specialist: str, file: Path, **options: Any) -> None:
        found = self.find_specialist(org, specialist)
        warnings: list[Problem] = []
        cases = read_labelled(file, known_skills(found), warnings)
        self.warn(capped(warnings))
        if (model := model_needed_by(found)) and not model.is_ready:
            self.stderr.write(
                f"The model {model.name!r} is not here, so examples are matched "
                "by characters and words. Get it with prepare_model."
            )
        grades, current = grades_of(found, cases), found.settings.match_by_meaning
        labelled = sum(case.label is not None for case in cases)
        lines = [
            f"Messages: {labelled:,} with a label, {len(cases) - labelled:,} without",
            f"Accuracy (the best skill, with no threshold): {percent(grades[current].accuracy)}",
            "",
            _ROW("match_by_meaning", "right", "wrong", "missed", "abstained", "balanced"),
            *(_row(name + " (set)" * (name == current), grade) for name, grade in grades.items()),
            "",
            _LEGEND,
        ]
        if any(grade.asked or grade.outside_asked for grade in grades.values()):
            lines += ["", _ASKING_ROW("match_by_meaning", "asked", "reached", "asked, no label")]
            lines += [_asking_row(name, grade) for name, grade in grades.items()]
            lines += ["", _ASKING_LEGEND]
        if pairs := grades[current].confusions(_PAIRS):
            lines += ["", "Most confused (label -> the skill that took it):"]
            lines += [
                f"{count:>6}  {label or '(none)'} -> {took}" for (label, took), count in pairs
            ]
        self.stdout.write("\n".join(lines))


def _row(name: str, grade: Grade) -> str:
    shares = grade.right, grade.wrong, grade.missed, grade.abstained, grade.balanced
    return _ROW(name, *map(percent, shares))


def _asking_row(name: str, grade: Grade) -> str:
    return _ASKING_ROW(name, *map(percent, (grade.asked, grade.reached, grade.outside_asked)))
