"""Finding a table's header, and reading the rows under it."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from skills.import_export.examples import Example, tidy
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge

# Where a table has several of a kind, the earliest here is read.
TEXT = ("text", "example", "sentence", "utterance", "message")
LABEL = ("skill", "intent", "label", "category")
# Tried after those, and like them also in the plural, or as "Customer message" or "Intent name".
_MORE_TEXT = (
    "pattern", "phrase", "question", "query", "queries", "input", "user says",
    "النص", "الرسالة", "مثال", "文本", "消息", "例句",
    "texto", "mensaje", "ejemplo", "texte", "exemple",
)  # fmt: skip
_MORE_LABEL = (
    "categories", "tag", "class", "topic",
    "المهارة", "النية", "التصنيف", "意图", "技能", "标签", "类别",
    "intención", "categoría", "etiqueta", "intention", "catégorie",
)  # fmt: skip
KINDS = (
    (*TEXT, *_MORE_TEXT),
    (*LABEL, *_MORE_LABEL),
    ("instructions", "instruction"),
    ("answer", "response", "reply"),
)
_QUALIFIER = re.compile(
    r"^(customer|user|client|bot|sample|example|training)(['’]?s)? ?(?=\w{3})| ?(name|text)$"
)
_LIST = re.compile(r"""\[\s*["'].*["']\s*\]""", re.DOTALL)
NO_COLUMNS = "no_columns"  # the code of a problem that pointing at the columns would solve
HEADER_WITHIN = 50  # rows that are not blank
NEEDED = f"a text column ({', '.join(TEXT)}) and a skill column ({', '.join(LABEL)})"
NO_HEADER = f"No header row was found. A table needs {NEEDED}."


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: dict[int, str]  # by column, from 0; blank cells are left out
    # What to say about a cell, should it be read.
    warnings: dict[int, str] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)  # its row is skipped
    hidden: bool = False


class Columns(NamedTuple):
    text: int
    label: int
    instructions: int  # -1 if the table has none
    answer: int  # likewise


def columns_of(names: dict[int, str]) -> Columns | None:
    """The columns to read, if these names are a header."""
    text, label, instructions, answer = (column_named(kind, names) for kind in KINDS)
    return Columns(text, label, instructions, answer) if min(text, label) >= 0 else None


def column_named(kind: tuple[str, ...], names: dict[int, str]) -> int:
    """The column whose name fits best, or -1."""
    exact = {column_key(name[:100]): column for column, name in names.items()}
    spaced = {re.sub(r"[\s_-]+", " ", key).removesuffix("(s)"): c for key, c in exact.items()}
    singular = {key.removesuffix("s"): column for key, column in spaced.items()}
    plain = {_QUALIFIER.sub("", key): column for key, column in singular.items()}
    indexes = exact, spaced, singular, plain
    return next((index[name] for index in indexes for name in kind if name in index), -1)


def no_columns(place: str, message: str = NO_HEADER) -> Invalid:
    return Invalid([Problem(place, message, NO_COLUMNS)])


def examples_under(
    header: TableRow,
    columns: Columns,
    rows: Iterable[TableRow],
    source: str,
    warnings: list[Problem],
) -> Iterator[Example]:
    _check_distinct(header, columns, source)
    for place, cells in cells_under(header, set(columns), rows, source, warnings):
        text, label, instructions, answer = (cells.get(column, "") for column in columns)
        if column_key(header.cells[columns.text]) == "patterns":
            answer = _items(answer)[0]  # the others are variations
            yield from (Example(place, each, label, instructions, answer) for each in _items(text))
        elif text or label or instructions or answer:
            yield Example(place, text, label, instructions, answer)


def _items(cell: str) -> list[str]:
    """A table made from an `intents.json` has its lists in cells, as ['Hi', 'Hello']."""
    if _LIST.fullmatch(cell) and len(cell) <= limits.INSTRUCTIONS_CHARS:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            items = ast.literal_eval(cell)
            if all(isinstance(item, str) for item in items):
                return list(map(tidy, items))
    return [cell]


def cells_under(
    header: TableRow, read: set[int], rows: Iterable[TableRow], source: str, warnings: list[Problem]
) -> Iterator[tuple[str, dict[int, str]]]:
    """Each row's place and cells. Warns once of each column that is not to be `read`."""
    noted, hidden = set(read), []
    for row in rows:
        if row.cells == header.cells:  # tables pasted one under another
            continue
        if row.hidden:
            hidden.append(row.number)
            continue
        place = f"{source}, row {row.number}"
        for column in sorted(row.cells.keys() - noted):
            noted.add(column)
            name = f'"{header.cells[column]}"' if column in header.cells else column + 1
            warnings.append(Problem(source, f"Column {name} was not imported."))
        if errors := [row.errors[column] for column in sorted(read & row.errors.keys())]:
            warnings.append(Problem(place, f"This row was skipped. {errors[0]}"))
            continue
        warnings += [Problem(place, row.warnings[c]) for c in sorted(read & row.warnings.keys())]
        yield place, row.cells
    if hidden:
        message = f"Hidden rows were left out: {len(hidden):,}, the first being row {hidden[0]}."
        advice = "To import them, show them or clear the filter, and save again."
        warnings.insert(0, Problem(source, f"{message} {advice}"))  # first, so never cut off


def _check_distinct(header: TableRow, columns: Columns, source: str) -> None:
    used = {column_key(header.cells[column]) for column in columns if column in header.cells}
    for column, name in header.cells.items():
        if column not in columns and column_key(name) in used:
            message = f'Two columns are named "{name}". Rename or remove one.'
            raise Invalid.at(f"{source}, row {header.number}", message)


def column_key(name: str) -> str:
    return re.sub(r"[:*]$", "", tidy(name)).strip().casefold()


def require_few_rows(count: int, table: str) -> None:
    if count > limits.IMPORT_ROWS:
        raise TooLarge(f"{table} has more than the limit of {limits.IMPORT_ROWS:,} rows.")
