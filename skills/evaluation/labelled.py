"""Reads a file of labelled messages."""

from pathlib import Path

from skills.evaluation.grading import Labelled
from skills.import_export.known_skills import KnownSkills
from skills.import_export.skill_set import File
from skills.import_export.table import table_rows
from skills.models import Specialist
from skills.services import limits
from skills.services.errors import Invalid, Problem


def known_skills(specialist: Specialist) -> KnownSkills:
    skills = specialist.skills.filter(archived_at=None)
    rows = skills.values_list("slug", "draft", "published__definition")
    return KnownSkills(
        (slug, each.get("name") if isinstance(each, dict) else None)
        for slug, *definitions in rows
        for each in definitions
    )


def read_labelled(
    file: Path, known: KnownSkills | None = None, warnings: list[Problem] | None = None
) -> list[Labelled]:
    """A table, as for an import. An empty label means that no skill should match."""
    known, warnings = known or KnownSkills([]), [] if warnings is None else warnings
    try:
        table = table_rows(File(str(file), file.read_bytes()), warnings)
        rows = [row for row in table if row.text]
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
    return [
        Labelled(row.text, known.slug_for(row.label, row.place) if row.label else None)
        for row in rows
    ]
