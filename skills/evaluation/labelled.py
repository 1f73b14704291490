"""Reads a file of labelled messages."""

from pathlib import Path

from skills.evaluation.grading import Labelled
from skills.import_export.labels import slug_of
from skills.import_export.skill_set import File
from skills.import_export.table import table_rows
from skills.services import limits
from skills.services.errors import Invalid


def read_labelled(file: Path) -> list[Labelled]:
    """A table, as for an import. An empty label means that no skill should match."""
    try:
        rows = [row for row in table_rows(File(str(file), file.read_bytes()), []) if row.text]
    except OSError as error:
        raise Invalid.at(str(file), f"This cannot be read: {error.strerror}.") from None
    if not rows:
        raise Invalid.at(str(file), "This has no messages.")
    for row in rows:
        if len(row.text) > limits.MESSAGE_CHARS:
            message = f"A message has at most {limits.MESSAGE_CHARS:,} characters."
            raise Invalid.at(row.place, message)
    if not any(row.label for row in rows):
        raise Invalid.at(str(file), 'No message has a "label".')
    return [Labelled(row.text, slug_of(row.label) if row.label else None) for row in rows]
