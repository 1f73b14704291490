"""What readers give and writers take, whatever the format."""

from dataclasses import dataclass, field
from typing import Any

from skills.services.errors import Invalid, Problem


@dataclass(frozen=True)
class File:
    name: str  # with its folders, if it is one of several
    data: bytes


@dataclass(frozen=True)
class PortableSkill:
    slug: str
    definition: dict[str, Any]  # as an author would write it; it may be unfinished
    enabled: bool | None = None  # None if the format does not say
    source: str = ""  # the file, and the row or path, for messages
    # A list of examples adds to the skill of this slug, if there is one, and replaces nothing.
    only_adds: bool = False
    language: str | None = None  # of its plain-string texts; None if the file does not say


@dataclass(frozen=True)
class PortableTest:
    name: str
    script: dict[str, Any]
    source: str = ""


@dataclass
class SkillSet:
    skills: list[PortableSkill] = field(default_factory=list)  # `read` gives one for each slug
    warnings: list[Problem] = field(default_factory=list)  # what could not be kept, and where
    tests: list[PortableTest] = field(default_factory=list)


def left_out(where: str, reason: str = "this holds no skills") -> SkillSet:
    return SkillSet(warnings=[Problem(where, f"Left out: {reason}.")])


def examples_in(definition: object, where: str) -> list[str]:
    """The examples of a definition that has not been checked."""
    trigger = definition.get("trigger", {}) if isinstance(definition, dict) else None
    examples = trigger.get("examples", []) if isinstance(trigger, dict) else None
    if not isinstance(examples, list) or not all(isinstance(each, str) for each in examples):
        raise Invalid.at(where, "The draft's examples must be a list of texts.")
    return examples
