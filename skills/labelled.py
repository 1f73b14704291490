"""Reads a file of labelled messages."""

import csv
from collections.abc import Iterator
from pathlib import Path

from skills.services import limits
from skills.services.cleaning import clean_text, parse_json
from skills.services.errors import Invalid
from skills.services.grading import Labelled


def read_labelled(file: Path) -> list[Labelled]:
    """Each row has `text` and `label`; an empty label means that no skill should match."""
    try:
        cases = [_case(row, f"{file}, line {line}") for line, row in _rows(file)]
    except OSError as error:
        raise Invalid.at(str(file), f"This cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error) as error:
        raise Invalid.at(str(file), f"This is not JSON Lines or CSV in UTF-8: {error}.") from None
    if not cases:
        raise Invalid.at(str(file), "This has no messages.")
    return cases


def _rows(file: Path) -> Iterator[tuple[int, object]]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        if file.suffix.lower() == ".csv":
            table = csv.DictReader(lines)
            yield from ((table.line_num, row) for row in table)
            return
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, parse_json(line)
            except Invalid as error:
                raise Invalid.at(f"{file}, line {number}", str(error)) from None


def _case(row: object, where: str) -> Labelled:
    match row:
        case {None: _}:
            raise Invalid.at(where, "This has more cells than the header. Quote text with commas.")
        case {"text": str(text)} if len(text) > limits.MESSAGE_CHARS:
            raise Invalid.at(where, f"A message has at most {limits.MESSAGE_CHARS:,} characters.")
        case {"text": str(text), "label": str() | None as label}:
            return Labelled(clean_text(text), (label or "").strip() or None)
    raise Invalid.at(where, 'This needs a "text", and a "label" that is a slug or empty.')
