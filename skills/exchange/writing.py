"""A parcel in, files out."""

import json
from collections.abc import Callable
from dataclasses import replace

from skills.exchange.agent_skills import write_agent_skills
from skills.exchange.archive import zipped
from skills.exchange.bundle import FORMAT, bundle_of, entry_of
from skills.exchange.parcel import File, Parcel
from skills.exchange.shapes import ordered
from skills.exchange.table import write_table
from skills.exchange.yaml_writing import to_yaml
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import Script

__all__ = ["FORMATS", "write", "zipped"]

_TESTS_FILE = "saved.tests.yaml"  # no slug has a dot


def _json(parcel: Parcel) -> list[File]:
    text = json.dumps(bundle_of(parcel), ensure_ascii=False, indent=2)
    return [File("skills.json", f"{text}\n".encode())]


def _yaml(parcel: Parcel) -> list[File]:
    return [File("skills.yaml", to_yaml(bundle_of(parcel)).encode())]


def _folder(parcel: Parcel) -> list[File]:
    files = [
        File(f"{skill.slug}.yaml", to_yaml({"format": FORMAT} | entry_of(skill)).encode())
        for skill in parcel.skills
    ]
    if parcel.tests:
        files.append(File(_TESTS_FILE, to_yaml(bundle_of(Parcel(tests=parcel.tests))).encode()))
    return files


def _csv(parcel: Parcel) -> list[File]:
    parcel.warnings.append(Problem("", "A CSV file holds examples, and nothing else of a skill."))
    for skill in parcel.skills:
        if not skill.definition.get("trigger", {}).get("examples"):
            parcel.warnings.append(Problem(skill.slug, "Left out: this skill has no examples."))
    return [write_table(parcel)]


_WRITERS: dict[str, Callable[[Parcel], list[File]]] = {
    "json": _json,
    "yaml": _yaml,
    "folder": _folder,
    "agent-skills": write_agent_skills,
    "csv": _csv,
}
FORMATS = tuple(_WRITERS)


def write(parcel: Parcel, format: str) -> list[File]:
    """Equal skills give equal bytes. What the format cannot hold joins `parcel.warnings`."""
    if format not in _WRITERS:
        raise Invalid.at("format", f"This must be one of {', '.join(FORMATS)}.")
    skills = [
        replace(skill, definition=ordered(skill.definition, Definition))
        for skill in sorted(parcel.skills, key=lambda skill: skill.slug)
    ]
    tests = [
        replace(test, script=ordered(test.script, Script))
        for test in sorted(parcel.tests, key=lambda test: test.name)
    ]
    return _WRITERS[format](replace(parcel, skills=skills, tests=tests))
