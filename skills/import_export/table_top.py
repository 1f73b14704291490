"""The top of a table, for someone who is to say what its columns are."""

from itertools import islice

from skills.import_export.columns import TableRow
from skills.import_export.delimited import delimited_text, first_rows, likeliest_delimiter
from skills.import_export.skill_set import File
from skills.import_export.table import seems_workbook
from skills.import_export.workbook import sheets_of

_ROWS = 6


def top_of(files: list[File]) -> list[TableRow]:
    """Of the only file. Of a workbook, the sheet that a chosen header applies to."""
    [file] = files
    if seems_workbook(file):
        shown = (sheet for sheet in sheets_of(file) if sheet.rows and not sheet.hidden)
        return [row for sheet in islice(shown, 1) for row in sheet.rows if not row.hidden][:_ROWS]
    text, delimiters = delimited_text(file, [])
    return list(islice(first_rows(text, likeliest_delimiter(text, delimiters)), _ROWS))
