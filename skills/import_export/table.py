"""A table of examples: CSV, TSV, xlsx or JSON Lines in, CSV out."""

from collections.abc import Iterable

from skills.import_export import spreadsheet
from skills.import_export.delimited import delimited_examples, protected
from skills.import_export.examples import Example, gather, tidy
from skills.import_export.json_lines import json_examples
from skills.import_export.known_skills import KnownSkills
from skills.import_export.skill_set import File, PortableSkill, SkillSet
from skills.import_export.workbook import workbook_examples
from skills.services.errors import Invalid, Problem

ENDINGS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second is xls, or a locked xlsx


def read_table(file: File) -> SkillSet:
    warnings: list[Problem] = []
    skill_set = gather(table_rows(file, warnings), warnings)
    if not skill_set.skills:
        raise Invalid(
            [Problem(file.name, "No row has both a text and a label."), *skill_set.warnings]
        )
    return skill_set


def write_table(skill_set: SkillSet) -> list[File]:
    rows, warn = [], skill_set.warnings.append
    warn(Problem("", "A CSV file holds examples, and nothing else of a skill."))
    known = KnownSkills((each.slug, each.definition.get("name")) for each in skill_set.skills)
    for skill in skill_set.skills:
        if not (examples := skill.definition.get("trigger", {}).get("examples", [])):
            warn(Problem(skill.slug, "Left out: this skill has no examples."))
        label = protected(_label(skill, known))
        rows += [(protected(tidy(example)), label) for example in examples]
    return [File("examples.csv", b"".join(spreadsheet.chunks(("text", "skill"), rows)))]


def _label(skill: PortableSkill, known: KnownSkills) -> str:
    """Its name, unless an import could take that for another skill."""
    name = tidy(str(skill.definition.get("name") or ""))
    return name if name and known.meant_by(name) == [skill.slug] else skill.slug


def seems_workbook(file: File) -> bool:
    return file.data.startswith(_WORKBOOK_MARKS) or file.name.lower().endswith(".xlsx")


def table_rows(file: File, warnings: list[Problem]) -> Iterable[Example]:
    """Every row, repeats included, with its label as typed."""
    if seems_workbook(file):
        return workbook_examples(file, warnings)
    if file.name.lower().endswith((".jsonl", ".ndjson")):
        return json_examples(file, warnings)
    return delimited_examples(file, warnings)
