"""What readers give and writers take, whatever the format."""

from dataclasses import dataclass, field
from typing import Any

from skills.services.errors import Problem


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
    skills: list[PortableSkill] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # what could not be kept, and where
    tests: list[PortableTest] = field(default_factory=list)
