"""A parcel in, files out."""

import json
from collections.abc import Callable
from dataclasses import replace

from skills.import_export.agent_skills import write_agent_skills
from skills.import_export.archive import zipped
from skills.import_export.bundle import FORMAT, bundle_of, entry_of
from skills.import_export.shapes import ordered
from skills.import_export.skill_set import File, SkillSet
from skills.import_export.table import write_table
from skills.import_export.yaml_writing import to_yaml
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import Script

__all__ = ["FORMATS", "write", "zipped"]

_TESTS_FILE = "saved.tests.yaml"  # no slug has a dot


def _json(skill_set: SkillSet) -> list[File]:
    text = json.dumps(bundle_of(skill_set), ensure_ascii=False, indent=2)
    return [File("skills.json", f"{text}\n".encode())]


def _yaml(skill_set: SkillSet) -> list[File]:
    return [File("skills.yaml", to_yaml(bundle_of(skill_set)).encode())]


def _folder(skill_set: SkillSet) -> list[File]:
    files = [
        File(f"{skill.slug}.yaml", to_yaml({"format": FORMAT} | entry_of(skill)).encode())
        for skill in skill_set.skills
    ]
    if skill_set.tests:
        files.append(
            File(_TESTS_FILE, to_yaml(bundle_of(SkillSet(tests=skill_set.tests))).encode())
        )
    return files


def _csv(skill_set: SkillSet) -> list[File]:
    skill_set.warnings.append(
        Problem("", "A CSV file holds examples, and nothing else of a skill.")
    )
    for skill in skill_set.skills:
        if not skill.definition.get("trigger", {}).get("examples"):
            skill_set.warnings.append(Problem(skill.slug, "Left out: this skill has no examples."))
    return [write_table(skill_set)]


_WRITERS: dict[str, Callable[[SkillSet], list[File]]] = {
    "json": _json,
    "yaml": _yaml,
    "folder": _folder,
    "agent-skills": write_agent_skills,
    "csv": _csv,
}
FORMATS = tuple(_WRITERS)


def write(skill_set: SkillSet, format: str) -> list[File]:
    """Equal skills give equal bytes. What the format cannot hold joins `parcel.warnings`."""
    if format not in _WRITERS:
        raise Invalid.at("format", f"This must be one of {', '.join(FORMATS)}.")
    skills = [
        replace(skill, definition=ordered(skill.definition, Definition))
        for skill in sorted(skill_set.skills, key=lambda skill: skill.slug)
    ]
    tests = [
        replace(test, script=ordered(test.script, Script))
        for test in sorted(skill_set.tests, key=lambda test: test.name)
    ]
    return _WRITERS[format](replace(skill_set, skills=skills, tests=tests))
