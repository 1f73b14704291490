"""Labelled examples, from a table or from Rasa, gathered into skills."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from skills.import_export.labels import slug_of, title_of
from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.import_export.varying import within_limit
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.text.normalising import normalise, trim
from skills.services.validation.cleaning import clean_text

MOST_PROBLEMS = 50
_ANSWERS_DIFFER = 'The rows of "{}" have different answers, so none was imported. A skill has one.'


@dataclass(frozen=True)
class Example:
    place: str  # the file, and the row or path
    text: str
    label: str
    instructions: str = ""
    answer: str = ""


def tidy(text: str) -> str:
    return trim(clean_text(text)).replace("\r\n", "\n").replace("\r", "\n")


def gather(examples: Iterable[Example], warnings: list[Problem]) -> SkillSet:
    """A skill for each label. `warnings` may grow while `examples` is read."""
    skills: dict[str, _Skill] = {}
    errors: list[Problem] = []
    for example in examples:
        if not example.label:
            warnings.append(Problem(example.place, "This row has no label, so it was skipped."))
            continue
        if not (example.text or example.instructions or example.answer):
            warnings.append(Problem(example.place, f'There is no example of "{example.label}".'))
            continue
        if excess := _excess("label", example.label, limits.NAME_CHARS):
            warnings.append(Problem(example.place, f"{excess} This row was skipped."))
            continue
        example = _without_long_texts(example, warnings)
        if not (example.text or example.instructions or example.answer):
            continue
        try:
            skills.setdefault(slug_of(example.label), _Skill(example)).add(example, warnings)
        except Invalid as error:
            errors += error.problems
            if len(errors) >= MOST_PROBLEMS:
                break
    if errors:
        raise Invalid(errors)
    warnings += [
        Problem(skill.first.place, _ANSWERS_DIFFER.format(skill.first.label))
        for skill in skills.values()
        if len(skill.answers) > 1
    ]
    cuts: list[Problem] = []
    portable = [skill.portable(slug, cuts) for slug, skill in skills.items()]
    return SkillSet(portable, capped(cuts) + capped(warnings))


@dataclass
class _Skill:
    first: Example
    instructed: Example | None = None
    texts: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    labels: set[str] = field(default_factory=set)  # each spelling is checked once
    answers: set[str] = field(default_factory=set)

    def add(self, example: Example, warnings: list[Problem]) -> None:
        if example.label not in self.labels:
            self.labels.add(example.label)
            if _spelling(example.label) != _spelling(self.first.label):
                raise Invalid.at(
                    example.place,
                    f'The labels "{example.label}" and "{self.first.label}" ({self.first.place}) '
                    "give the same slug. Spell them alike if they are one skill, or rename one.",
                )
            if example.label != self.first.label:
                message = f'"{example.label}" was taken for the same skill as "{self.first.label}".'
                warnings.append(Problem(example.place, message))
        if example.text:
            self.texts[example.text] = None
        if example.answer:
            self.answers.add(example.answer)
        if example.instructions:
            self.instructed = self.instructed or example
            if example.instructions != self.instructed.instructions:
                raise Invalid.at(
                    example.place,
                    f'These instructions for "{example.label}" differ from those at '
                    f"{self.instructed.place}. Give them once, or the same each time.",
                )

    def portable(self, slug: str, warnings: list[Problem]) -> PortableSkill:
        examples = within_limit([], list(self.texts), self.first.label, self.first.place, warnings)
        definition: dict[str, Any] = {
            "name": self.first.label,
            "trigger": {"examples": examples},
        }
        if title := title_of(self.first.label):
            definition["title"] = title
        if self.instructed:
            definition["instructions"] = self.instructed.instructions
        if len(self.answers) == 1:
            [definition["answer"]] = self.answers
        return PortableSkill(slug, definition, source=self.first.place, only_adds=True)


def _spelling(label: str) -> list[str]:
    """The same for "Lost card" and "lost-card?", but not for "C" and "C++"."""
    return normalise(label).strip(".,:;!?؟").replace("-", " ").split()


def _without_long_texts(example: Example, warnings: list[Problem]) -> Example:
    if excess := _excess("example", example.text, limits.EXAMPLE_CHARS):
        warnings.append(Problem(example.place, f"{excess} It was left out."))
        example = replace(example, text="")
    if excess := _excess("cell of instructions", example.instructions, limits.INSTRUCTIONS_CHARS):
        warnings.append(Problem(example.place, f"{excess} It was left out."))
        example = replace(example, instructions="")
    return example


def _excess(what: str, text: str, most: int) -> str:
    if len(text) <= most:
        return ""
    return f"This {what} has {len(text):,} characters, where the limit is {most:,}."


def capped(warnings: list[Problem]) -> list[Problem]:
    """A file of unlabelled rows should not answer with a warning for each."""
    if len(warnings) <= MOST_PROBLEMS:
        return warnings
    rest = f"From here on there are {len(warnings) - MOST_PROBLEMS:,} more warnings."
    return [*warnings[:MOST_PROBLEMS], Problem(warnings[MOST_PROBLEMS].path, rest)]
