"""Finding a table's header, and reading the rows under it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from skills.import_export.examples import Example, tidy
from skills.services.errors import Invalid, Problem

# Where a table has several of a kind, the earliest here is read.
TEXT = ("text", "example", "sentence", "utterance", "message")
LABEL = ("skill", "intent", "label", "category")
HEADER_WITHIN = 50  # rows that are not blank
NEEDED = f"a text column ({', '.join(TEXT)}) and a skill column ({', '.join(LABEL)})"
NO_HEADER = f"No header row was found. A table needs {NEEDED}."


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: dict[int, str]  # by column, from 0; blank cells are left out
    # What to say about a cell, should it be read.
    warnings: dict[int, str] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)


class Columns(NamedTuple):
    text: int
    label: int
    instructions: int  # -1 if the table has none
    answer: int  # likewise


def columns_of(names: dict[int, str]) -> Columns | None:
    """The columns to read, if these names are a header."""
    index = {column_key(name): column for column, name in names.items()}
    text, label = (next((index[n] for n in kind if n in index), None) for kind in (TEXT, LABEL))
    if text is None or label is None:
        return None
    return Columns(text, label, index.get("instructions", -1), index.get("answer", -1))


def examples_under(
    header: TableRow,
    columns: Columns,
    rows: Iterable[TableRow],
    source: str,
    warnings: list[Problem],
) -> Iterator[Example]:
    _check_distinct(header, columns, source)
    for place, cells in cells_under(header, set(columns), rows, source, warnings):
        if any(values := [cells.get(column, "") for column in columns]):
            yield Example(place, *values)


def cells_under(
    header: TableRow, read: set[int], rows: Iterable[TableRow], source: str, warnings: list[Problem]
) -> Iterator[tuple[str, dict[int, str]]]:
    """Each row's place and cells. Warns once of each column that is not to be `read`."""
    noted = set(read)
    for row in rows:
        if row.cells == header.cells:  # tables pasted one under another
            continue
        place = f"{source}, row {row.number}"
        for column in sorted(row.cells.keys() - noted):
            noted.add(column)
            name = f'"{header.cells[column]}"' if column in header.cells else column + 1
            warnings.append(Problem(source, f"Column {name} was not imported."))
        for column in sorted(read):
            if column in row.errors:
                raise Invalid.at(place, row.errors[column])
            if column in row.warnings:
                warnings.append(Problem(place, row.warnings[column]))
        yield place, row.cells


def _check_distinct(header: TableRow, columns: Columns, source: str) -> None:
    used = {column_key(header.cells[column]) for column in columns if column in header.cells}
    for column, name in header.cells.items():
        if column not in columns and column_key(name) in used:
            message = f'Two columns are named "{name}". Rename or remove one.'
            raise Invalid.at(f"{source}, row {header.number}", message)


def column_key(name: str) -> str:
    return re.sub(r"[:*]$", "", tidy(name)).strip().casefold()
