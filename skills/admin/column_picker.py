"""Lets an operator say what a table's columns are, when its header does not."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict

from skills.import_export.columns import NO_COLUMNS, no_columns
from skills.import_export.large_imports import read_safely
from skills.import_export.skill_set import File, Header
from skills.import_export.table_top import top_of
from skills.services.errors import Invalid, Problem, TooLarge

# By the name that the column would have in a header. The first two are needed.
EXAMPLE_COLUMNS = {
    "text": "Customer’s message",
    "skill": "Skill",
    "instructions": "Instructions",
    "answer": "Answer",
}
ARTICLE_COLUMNS = {
    "question": "Question",
    "answer": "Answer",
    "url": "Link",
    "language": "Language",
    "other questions": "Other questions",
}
_COLUMNS = 50


@dataclass(frozen=True)
class ColumnPicker:
    """For one file at a time, since two tables need not be laid out alike."""

    kinds: Mapping[str, str]
    form: QueryDict

    def applied_to(self, files: list[File]) -> list[File]:
        if len(files) != 1 or "first_row" not in self.form:
            return files
        names = list(self._chosen.values())
        needed = list(self.kinds)[:2]
        if not set(names).issuperset(needed) or len(set(names)) < len(names):
            raise no_columns("", self._advice)
        return [replace(files[0], header=Header(self._first_row - 1, self._chosen))]

    def context(self, files: list[File], problems: Sequence[Problem] = ()) -> dict[str, Any] | None:
        """For the template; None if there is nothing to pick."""
        is_needed = any(problem.code == NO_COLUMNS for problem in problems)
        rows = []
        if len(files) == 1 and (is_needed or "first_row" in self.form):
            with suppress(Invalid, TooLarge):
                rows = read_safely(top_of, files)
        columns = sorted({column for row in rows for column in row.cells if column < _COLUMNS})
        if len(columns) < 2:
            return None
        return {
            "kinds": self.kinds,
            "is_needed": is_needed,
            "advice": self._advice,
            "columns": [(column, self._chosen.get(column)) for column in columns],
            "rows": [(row.number, [row.cells.get(each, "") for each in columns]) for row in rows],
            "first_row": self._first_row or rows[min(1, len(rows) - 1)].number,
        }

    @property
    def _advice(self) -> str:
        first, second, *_ = self.kinds.values()
        return f"Choose one column as “{first}” and one as “{second}”, and nothing twice."

    @property
    def _chosen(self) -> dict[int, str]:
        given = ((column, self.form.get(f"column-{column}", "")) for column in range(_COLUMNS))
        return {column: name for column, name in given if name in self.kinds}

    @property
    def _first_row(self) -> int:
        number = self.form.get("first_row", "")[:9]
        return int(number) if number.isdecimal() else 0
