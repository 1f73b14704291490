"""A table of questions and answers: CSV, TSV or xlsx. Each row is an article."""

import re
from collections import Counter
from collections.abc import Iterator

from skills.import_export.articles.columns import (
    Columns,
    columns_of,
    is_column_name,
    language_tag,
    repeated_name,
)
from skills.import_export.articles.document import Document, question_key
from skills.import_export.columns import HEADER_WITHIN, TableRow, cells_under, no_columns
from skills.import_export.delimited import (
    all_rows,
    delimited_text,
    find_header,
    likeliest_delimiter,
    rows_under,
)
from skills.import_export.examples import MOST_PROBLEMS
from skills.import_export.skill_set import File, PortableArticle
from skills.import_export.table import seems_workbook
from skills.import_export.workbook import fill_merged, sheets_of
from skills.services import limits
from skills.services.errors import Invalid, Problem

_NO_COLUMNS = 'No questions and answers were found. Name the columns "question" and "answer".'
_NO_HEADER = "There is no header, so column {} was read as questions, and column {} as answers."
_NO_HEADER_ROW = TableRow(0, {})
_BETWEEN_QUESTIONS = re.compile(r"[\n|;；؛]")
_NAME = re.compile(r"[^\W\d]{1,4}|[A-Za-zÀ-ž\u0400-\u04ff\u0621-\u064a_]+(?: \w+)?")


def read_table(file: File, warnings: list[Problem]) -> list[PortableArticle]:
    articles: list[PortableArticle] = []
    errors: list[Problem] = []
    read = _workbook if seems_workbook(file) else _delimited
    for place, document in read(file, warnings):
        try:
            spec = document.spec(place)
            articles.append(PortableArticle(question_key(spec), spec, place))
        except Invalid as invalid:
            errors += invalid.problems
        if len(errors) >= MOST_PROBLEMS or len(articles) > limits.ARTICLES:
            break
    if errors and (not articles or len(errors) >= MOST_PROBLEMS):
        raise Invalid(errors)
    warnings += [Problem(each.path, f"This row was skipped. {each.message}") for each in errors]
    if not articles:
        raise Invalid.at(file.name, "No row has both a question and an answer.")
    return articles


def _delimited(file: File, warnings: list[Problem]) -> Iterator[tuple[str, Document]]:
    text, delimiters = delimited_text(file, warnings)
    if found := find_header(file, text, delimiters, columns_of):
        delimiter, header, columns = found
        rows = rows_under(header, text, delimiter, file)
    else:
        delimiter = likeliest_delimiter(text, delimiters)
        header, rows = _NO_HEADER_ROW, all_rows(text, delimiter, file.name)
        columns = _unnamed_columns(rows, file.name, warnings)
    return _documents(header, columns, rows, file.name, warnings)


def _workbook(file: File, warnings: list[Problem]) -> Iterator[tuple[str, Document]]:
    """Every visible sheet that has a header, or the first if none has."""
    sheets = [sheet for sheet in sheets_of(file) if sheet.rows]
    visible = [sheet for sheet in sheets if not sheet.hidden]
    headers = {
        sheet.title: (index, columns)
        for sheet in visible
        for index, row in reversed(list(enumerate(sheet.rows[:HEADER_WITHIN])))
        if (columns := columns_of(row.cells))
    }
    for sheet in sheets:
        source = f'{file.name}, sheet "{sheet.title}"'
        if sheet.title in headers:
            index, columns = headers[sheet.title]
            header, rows = sheet.rows[index], sheet.rows[index + 1 :]
        elif not headers and sheet in visible[:1]:
            header, rows = _NO_HEADER_ROW, sheet.rows
            columns = _unnamed_columns(rows, source, warnings)
        else:
            why = "is hidden" if sheet.hidden else "has no question and answer columns"
            warnings.append(Problem(source, f"This sheet {why}, so it was not imported."))
            continue
        fill_merged(rows, sheet.merged, (columns.text, columns.url, columns.language), source)
        yield from _documents(header, columns, rows, source, warnings)


def _unnamed_columns(rows: list[TableRow], source: str, warnings: list[Problem]) -> Columns:
    """Questions, answers and perhaps links. Any other table must name its columns."""
    full = [row for row in rows if len(row.cells) > 1]
    if not full:
        raise no_columns(source, _NO_COLUMNS)
    first = full[0].cells.values()
    if any(map(is_column_name, first)) or all(map(_NAME.fullmatch, first)):
        raise no_columns(f"{source}, row {full[0].number}", _NO_COLUMNS)
    title, text, *others = sorted({column for row in full for column in row.cells})
    if not any(character.isalpha() for row in full for character in row.cells.get(title, "")):
        raise no_columns(source, _NO_COLUMNS)
    asked = Counter(c for row in full for c, cell in row.cells.items() if cell[-1] in "?؟？")
    if asked[text] > max(asked[title], len(full) / 2):
        title, text = text, title
    url = others[0] if others else -1
    for row in rows:
        if row.cells.keys() & others[1:] or not row.cells.get(url, "http").startswith("http"):
            raise no_columns(
                f"{source}, row {row.number}",
                "This row has more cells than a question and its answer. Put quotes around a text "
                "that was split, or name the columns in the first row.",
            )
    warnings.append(Problem(source, _NO_HEADER.format(title + 1, text + 1)))
    return Columns(title, text, url)


def _documents(
    header: TableRow, columns: Columns, rows: list[TableRow], source: str, warnings: list[Problem]
) -> Iterator[tuple[str, Document]]:
    if name := repeated_name(header.cells, columns):
        message = f'Two columns are named "{name}". Rename or remove one.'
        raise Invalid.at(f"{source}, row {header.number}", message)
    for place, cells in cells_under(header, columns.all, rows, source, warnings):
        title, text = cells.get(columns.title), cells.get(columns.text)
        if title and text:
            lists = (cells.get(column, "") for column in columns.questions)
            questions = (each.strip() for cell in lists for each in _BETWEEN_QUESTIONS.split(cell))
            yield (
                place,
                Document(
                    title,
                    text,
                    url=cells.get(columns.url, ""),
                    language=language_tag(cells[columns.language])
                    if columns.language in cells
                    else "",
                    questions=list(filter(None, questions)),
                    enabled=cells.get(columns.enabled, "").lower()
                    not in ("false", "no", "off", "0"),
                ),
            )
        elif title or text:
            lacks = "answer" if title else "question"
            warnings.append(Problem(place, f"This row has no {lacks}, so it was skipped."))
