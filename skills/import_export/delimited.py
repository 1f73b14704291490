"""The rows of a CSV or TSV file, and the examples in them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

import regex

from skills.import_export.columns import (
    HEADER_WITHIN,
    TableRow,
    columns_of,
    examples_under,
    no_columns,
    require_few_rows,
)
from skills.import_export.decoding import decode_csv
from skills.import_export.examples import Example, tidy
from skills.import_export.skill_set import File
from skills.services.errors import Invalid, Problem

C = TypeVar("C")

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\r\n" ])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
# What a spreadsheet would take for a formula, a number or a date, after any apostrophes.
_NOT_TEXT = regex.compile(
    r"'*+(?:[\s\p{C}]*+[=+\-@＝＋－＠]|[.$(]?\d[\d .,:/%)eE+-]*+\Z|(?i:true|false)\Z)"
)


def protected(text: str) -> str:
    """With the apostrophe that keeps it text in a spreadsheet, and that reading takes off."""
    return f"'{text}" if _NOT_TEXT.match(text) else text


def delimited_examples(file: File, warnings: list[Problem]) -> list[Example]:
    text, delimiters = delimited_text(file, warnings)
    if not (found := find_header(file, text, delimiters, columns_of)):
        raise no_columns(file.name)
    delimiter, header, columns = found
    rows = rows_under(header, text, delimiter, file, columns.label)
    examples = list(examples_under(header, columns, rows, file.name, warnings))
    warnings += _swallowed_rows(examples, delimiter)
    return examples


def delimited_text(file: File, warnings: list[Problem]) -> tuple[str, str]:
    """The table, and the delimiters that it may have."""
    text = decode_csv(file, warnings)
    declared = _DECLARED.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, _DELIMITERS)


def find_header(
    file: File, text: str, delimiters: str, as_header: Callable[[dict[int, str]], C | None]
) -> tuple[str, TableRow, C] | None:
    """The delimiter is the one that reveals a header."""
    if file.header and (columns := as_header(file.header.names)):
        header = TableRow(file.header.number, file.header.names)
        return likeliest_delimiter(text, delimiters), header, columns
    for delimiter in delimiters:
        for row in first_rows(text, delimiter):
            if columns := as_header(row.cells):
                return delimiter, row, columns
    return None


def likeliest_delimiter(text: str, delimiters: str) -> str:
    """Commas are the likeliest to be a part of the texts, so they lose a tie."""
    return max(
        sorted(delimiters, key=lambda each: "\t;|,".find(each)),
        key=lambda each: sum(len(row.cells) > 1 for row in first_rows(text, each)),
    )


def first_rows(text: str, delimiter: str) -> Iterator[TableRow]:
    """Read leniently, since the delimiter may be the wrong one."""
    reader = csv.reader(io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True)
    rows = (_row(number, cells) for number, cells in enumerate(reader, 1) if any(cells))
    with suppress(csv.Error):
        yield from islice(rows, HEADER_WITHIN)


def rows_under(
    header: TableRow, text: str, delimiter: str, file: File, label: int = -1
) -> list[TableRow]:
    """`label` is the column, if any, whose values repeat."""
    if file.header:  # it names only some columns, so most rows' width stands for the header's
        body = list(_records(text, delimiter, header.number + 1, file.name))
        widths = Counter(len(cells) for _, cells in body)
        width = max(sorted(widths), key=widths.__getitem__, default=1)
        header = TableRow(header.number, dict.fromkeys(range(width), ""))
    else:
        (_, names), *body = _records(text, delimiter, header.number, file.name)
        width = len(names)
    _check_widths(body, width, header, label, delimiter, file.name)
    return [_row(*record) for record in body]


def all_rows(text: str, delimiter: str, name: str) -> list[TableRow]:
    return [_row(*record) for record in _records(text, delimiter, 1, name)]


def _records(text: str, delimiter: str, first: int, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, "")
    for _ in islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), first - 1):
        pass  # a title may be quoted in any way
    number = first
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            if any(map(str.strip, cells)):
                require_few_rows(number, name)
                yield number, cells
            number += 1
    except csv.Error as error:
        cause = (
            "A cell is far too long, or its quote is never closed."
            if "field limit" in str(error)
            else "A cell opens with a quote that is not closed at its end."
        )
        advice = 'Put the whole cell in quotes, and write each quote inside it twice ("").'
        raise Invalid.at(f"{name}, row {number}", f"{cause} {advice}") from None


def _check_widths(
    body: list[tuple[int, list[str]]],
    width: int,
    header: TableRow,
    label: int,
    delimiter: str,
    name: str,
) -> None:
    """Cells past the header are a note, or else the end of a text that lacks its quotes."""
    named = max(header.cells) + 1
    # A blank cell too many may be an optional column, pushed out by a split text.
    is_even = len(body) > 1 and len({len(cells) for _, cells in body}) == 1
    blanks_are_safe = len(header.cells) == 2 or is_even
    regular = (cells for _, cells in body if not any(map(tidy, cells[named:])))
    labels = {_key(cells[label]) for cells in regular if 0 <= label < len(cells)} - {""}

    def has_note(cells: list[str]) -> bool:
        if label >= 0 and _key(cells[label]) not in labels and labels & {*map(_key, cells[label:])}:
            return False  # its label was pushed to the right
        is_from_spreadsheet = is_even and len(cells) == width
        return is_from_spreadsheet or (label == named - 1 and _key(cells[label]) in labels)

    for number, cells in body:
        if any(map(tidy, cells[named:])):
            is_split = not has_note(cells)
        else:
            is_split = len(cells) > width and not blanks_are_safe
        if is_split:
            sign = "a tab" if delimiter == "\t" else f'"{delimiter}"'
            raise Invalid.at(
                f"{name}, row {number}",
                f"This row has {len(cells)} cells, but the header names {named}. "
                f"Put quotes around a text that has {sign} in it, or name the other columns.",
            )


def _key(label: str) -> str:
    return tidy(label).casefold()


def _swallowed_rows(examples: list[Example], delimiter: str) -> Iterator[Problem]:
    """Two stray quotes make valid CSV, in which the rows between them are one cell."""
    labels = {example.label for example in examples if example.label}
    for example in examples:
        lines = example.text.split("\n")
        cells = (cell for line in lines if delimiter in line for cell in line.split(delimiter))
        if len(lines) > 1 and not labels.isdisjoint(map(str.strip, cells)):
            message = "This text seems to hold other rows. Check that its quote is closed."
            yield Problem(example.place, message)


def _row(number: int, cells: list[str]) -> TableRow:
    texts = enumerate(map(tidy, cells))
    return TableRow(number, {column: _unprotected(text) for column, text in texts if text})


def _unprotected(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text) else text
