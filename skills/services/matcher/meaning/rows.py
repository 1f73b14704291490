"""The sentences that a specialist's skills are learned from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from skills.services import limits
from skills.services.definition import Trigger
from skills.services.text.normalising import bare
from skills.services.validation.cleaning import to_json

# Raise it when the method changes, so that stored fits are made again. If the last release
# cannot read the new ones, drop the old in a migration: that rules out a rolling upgrade.
METHOD = 4


@dataclass
class Example:
    text: str
    skills: list[str] = field(default_factory=list)  # that it is an example of
    against: list[str] = field(default_factory=list)  # that it is a counter-example of
    is_term: bool = False  # a topic or keyword, and nobody's example


def rows_of(triggers: Mapping[str, Trigger]) -> list[Example]:
    """One row a distinct sentence, in an order that does not depend on the skills' own."""
    taught = sorted((id_, trigger) for id_, trigger in triggers.items() if trigger.examples)
    rows: dict[str, Example] = {}

    def row(text: str, is_term: bool = False) -> Example:
        return rows.setdefault(bare(text), Example(text, is_term=is_term))

    for skill_id, trigger in taught:
        for text in trigger.examples:
            row(text).skills.append(skill_id)
        for text in trigger.counter_examples:
            row(text).against.append(skill_id)
    for skill_id, trigger in taught:
        for term in trigger.topics + trigger.keywords:
            if (
                len(rows) < limits.EXAMPLES_PER_SPECIALIST
                and skill_id not in row(term, True).against
            ):
                row(term).skills.append(skill_id)
    # Counter-examples last: fitting solves for the rows before them first.
    return sorted(rows.values(), key=lambda row: (not row.skills, row.text))


def digest_of(rows: list[Example]) -> str:
    content = [METHOD, *([row.text, row.skills, row.against, row.is_term] for row in rows)]
    return hashlib.sha256(to_json(content).encode()).hexdigest()
