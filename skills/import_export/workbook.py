"""The sheets of an xlsx workbook, and the examples in them."""

import datetime
import io
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

# The public readers either hide merged cells or make an object for every cell that one covers.
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from skills.import_export.columns import (
    HEADER_WITHIN,
    TableRow,
    columns_of,
    examples_under,
    no_columns,
    require_few_rows,
)
from skills.import_export.examples import Example, tidy
from skills.import_export.skill_set import File, Header
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge


@dataclass(frozen=True)
class Sheet:
    title: str
    hidden: bool
    rows: list[TableRow]
    merged: list[CellRange]


def workbook_examples(file: File, warnings: list[Problem]) -> Iterator[Example]:
    """From every visible sheet that has a header."""
    found = False
    for sheet in sheets_of(file):
        source = f'{file.name}, sheet "{sheet.title}"'
        headers = (
            (index, columns)
            for index, row in enumerate(sheet.rows[:HEADER_WITHIN])
            if (columns := columns_of(row.cells))
        )
        index, columns = next(headers, (0, None))
        if columns and not sheet.hidden:
            found, body = True, sheet.rows[index + 1 :]
            fill_merged(
                body, sheet.merged, (columns.label, columns.instructions, columns.answer), source
            )
            yield from examples_under(sheet.rows[index], columns, body, source, warnings)
        elif sheet.rows:
            why = "is hidden" if sheet.hidden else "has no text and skill columns"
            warnings.append(Problem(source, f"This sheet {why}, so it was not imported."))
    if not found:
        raise no_columns(file.name)


def sheets_of(file: File) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            # zipfile never gives more of a member than the size it declares.
            _check_size(sum(member.file_size for member in archive.infolist()), file)
            book: Any = openpyxl.load_workbook(
                io.BytesIO(file.data), read_only=True, keep_links=False
            )
            parts = (archive.getinfo(sheet._worksheet_path) for sheet in book.worksheets)
            _check_size(sum(part.file_size for part in parts), file)  # sheets may share a part
        return _with_header([_sheet(sheet) for sheet in book.worksheets], file.header)
    except (TooLarge, MemoryError):
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of every kind
        raise Invalid.at(
            file.name,
            "This cannot be read as an xlsx workbook: it is damaged, has a password or is in "
            "another format. Save it again as xlsx or CSV, with no password.",
        ) from error


def _with_header(sheets: list[Sheet], header: Header | None) -> list[Sheet]:
    """A header that someone has chosen goes on the first sheet that they would see."""
    first = next((sheet for sheet in sheets if sheet.rows and not sheet.hidden), None)
    if header and first:
        body = (row for row in first.rows if row.number > header.number)
        first.rows[:] = [TableRow(header.number, header.names), *body]
    return sheets


def _check_size(size: int, file: File) -> None:
    if size > limits.IMPORT_BYTES:
        raise TooLarge(f"{file.name}: It unpacks to more than {limits.IMPORT_BYTES // 2**20} MB.")


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        has_result = cell["value"] is not None or element.get("t") == "str"
        if not has_result and element.find(FORMULA_TAG) is not None:
            cell.update(value="a formula with no saved result", data_type="e")
        return cell


def _sheet(sheet: Any) -> Sheet:
    book = sheet.parent
    with sheet._get_source() as source:
        parser = _Parser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        filled = (row for each in parser.parse() if (row := _row(sheet, *each)).cells)
        rows = list(islice(filled, limits.IMPORT_ROWS + 1))
    require_few_rows(len(rows), f'The sheet "{sheet.title}"')
    hidden = {n for n, row in parser.row_dimensions.items() if row.get("hidden") in ("1", "true")}
    rows = [replace(row, hidden=True) if str(row.number) in hidden else row for row in rows]
    merged: list[CellRange] = list(parser.merged_cells.mergeCell) if parser.merged_cells else []
    return Sheet(sheet.title, sheet.sheet_state != "visible", rows, merged)


def _row(sheet: Any, number: int, cells: list[dict[str, Any]]) -> TableRow:
    row = TableRow(number, {})
    for cell in cells:
        value, column = cell["value"], cell["column"] - 1
        if value is None:
            continue
        if isinstance(value, str):
            text, exact = tidy(unescape(value)), True
        else:
            text, exact = _shown(value, ReadOnlyCell(sheet, **cell).number_format or "General")
        if text:
            row.cells[column] = text
        name = f"Cell {get_column_letter(column + 1)}{number}"
        if cell["data_type"] == "e":
            row.errors[column] = f"{name} holds {text}. Type its text, or recalculate and save."
        elif not exact:
            row.warnings[column] = (
                f'{name} holds a date or a formatted number, which was read as "{text}". '
                "To keep it as typed, format the cell as text."
            )
    return row


def _shown(value: object, number_format: str) -> tuple[str, bool]:
    """The value as text, and whether that is what the spreadsheet shows."""
    if isinstance(value, bool):
        return str(value).upper(), True
    if isinstance(value, int | float):
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
        if re.fullmatch("0+", number_format) and text.isdigit():
            return text.zfill(len(number_format)), True
        return text, number_format.casefold() in ("general", "@")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return str(value), False


def fill_merged(
    rows: list[TableRow], merged: list[CellRange], columns: Iterable[int], source: str
) -> None:
    """In these columns, a cell that is merged down several rows belongs to each of them."""
    numbers = [row.number for row in rows]
    for column in columns:
        spans = sorted((r.min_row, r.max_row) for r in merged if r.min_col == column + 1)
        last = 0
        for top, bottom in spans:
            if top <= last:
                raise Invalid.at(f"{source}, row {top}", "Merged cells overlap. Unmerge them.")
            last = bottom
            covered = rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            if covered and covered[0].number == top and column in covered[0].cells:
                for row in covered[1:]:
                    row.cells[column] = covered[0].cells[column]
