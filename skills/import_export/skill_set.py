"""What readers give and writers take, whatever the format."""

from dataclasses import dataclass, field
from typing import Any

from skills.import_export.tools import BundledTool
from skills.services.errors import Invalid, Problem
from skills.services.knowledge.article import ArticleSpec


@dataclass(frozen=True)
class Header:
    """What someone says that a table's columns are."""

    number: int  # of the last row that is left out, or 0
    names: dict[int, str]  # by column, from 0


@dataclass(frozen=True)
class File:
    name: str  # with its folders, if it is one of several
    data: bytes
    header: Header | None = None


@dataclass(frozen=True)
class PortableSkill:
    slug: str
    definition: dict[str, Any]  # as an author would write it; it may be unfinished
    enabled: bool | None = None  # None if the format does not say
    source: str = ""  # the file, and the row or path, for messages
    # A list of examples adds to the skill of this slug, if there is one, and replaces nothing.
    only_adds: bool = False
    language: str | None = None  # of its plain-string texts; None if the file does not say

    @property
    def called_flows(self) -> list[str]:
        """The slugs that its steps call, however unfinished it is."""
        steps = self.definition.get("steps")
        steps = (
            [step for step in steps if isinstance(step, dict)] if isinstance(steps, list) else []
        )
        slugs = (step.get("skill") for step in steps if step.get("type") == "call_flow")
        return sorted({slug for slug in slugs if slug and isinstance(slug, str)})


@dataclass(frozen=True)
class PortableTest:
    name: str
    script: dict[str, Any]
    source: str = ""


@dataclass(frozen=True)
class PortableArticle:
    key: str  # by which a later import finds it again
    spec: ArticleSpec
    source: str = ""
    # A bundle holds all of an article. Another file leaves alone what operators have set.
    is_whole: bool = False


@dataclass(frozen=True)
class Response:
    """One of Rasa's. Its intent may be in another file."""

    name: str
    text: str
    source: str


@dataclass(frozen=True)
class Setup:
    """What a specialist needs besides its skills."""

    settings: dict[str, Any]  # checked on import; one that is not named stays as it is
    tools: list[BundledTool]
    source: str = field(default="", compare=False)


@dataclass
class SkillSet:
    skills: list[PortableSkill] = field(default_factory=list)  # `read` gives one for each slug
    warnings: list[Problem] = field(default_factory=list)  # what could not be kept, and where
    tests: list[PortableTest] = field(default_factory=list)
    articles: list[PortableArticle] = field(default_factory=list)
    setup: Setup | None = None
    # Slugs, and articles' keys. Of two that match a message equally well, the earlier wins.
    skill_order: list[str] = field(default_factory=list)
    article_order: list[str] = field(default_factory=list)
    # Rasa's, until `read` has made answers of them. A rule names an intent and its response.
    responses: list[Response] = field(default_factory=list)
    rules: list[tuple[str, str]] = field(default_factory=list)

    def calls_outside(self) -> list[tuple[PortableSkill, str]]:
        """Each flow with the slug of one that it calls and that is not in the set."""
        slugs = {skill.slug for skill in self.skills}
        calls = ((skill, called) for skill in self.skills for called in skill.called_flows)
        return [(skill, called) for skill, called in calls if called not in slugs]


def left_out(where: str, reason: str = "this holds no skills") -> SkillSet:
    return SkillSet(warnings=[Problem(where, f"Left out: {reason}.")])


def examples_in(definition: object, where: str) -> list[str]:
    """The examples of a definition that has not been checked."""
    trigger = definition.get("trigger", {}) if isinstance(definition, dict) else None
    examples = trigger.get("examples", []) if isinstance(trigger, dict) else None
    if not isinstance(examples, list) or not all(isinstance(each, str) for each in examples):
        raise Invalid.at(where, "The draft's examples must be a list of texts.")
    return examples
