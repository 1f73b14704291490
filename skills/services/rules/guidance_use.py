"""What a host's model may do with the guidance that it was given."""

from collections.abc import Iterable
from dataclasses import dataclass

from skills.services.catalog import Catalog, SkillVersion
from skills.services.rules import red_line_patterns


@dataclass(frozen=True)
class Violation:
    skill: str
    rule: str


def violations(text: str, versions: Iterable[SkillVersion]) -> list[Violation]:
    """The red lines whose pattern is found in a model's draft."""
    spellings = red_line_patterns.spellings(text)
    return [
        Violation(version.slug, line.rule)
        for version in versions
        for line in version.definition.red_lines
        if line.pattern and red_line_patterns.is_found(line.pattern, *spellings)
    ]


def offers_tool(catalog: Catalog, versions: Iterable[SkillVersion], name: str) -> bool:
    """Whether one of these versions offered the tool, and its skill, live, still does."""
    return name in catalog.tools and any(
        all(
            each.definition.kind == "guidance" and name in each.definition.tools
            for each in (version, catalog.skills[version.id])
        )
        for version in versions
        if version.id in catalog.skills
    )
