"""The draft that each imported skill is to have."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skills.actions.inputs import valid_slug
from skills.import_export.bundle import place
from skills.import_export.skill_set import PortableSkill, examples_in
from skills.import_export.varying import within_limit
from skills.services import limits
from skills.services.definition import Definition
from skills.services.definition.limiting import require_within_limits
from skills.services.errors import Invalid, Problem
from skills.services.text.normalising import normalise
from skills.services.validation.cleaning import clean, json_bytes


def draft_for(
    imported: PortableSkill, existing: object, language: str, warnings: list[Problem]
) -> dict[str, Any]:
    """`existing` is the draft that the specialist has under this slug, or None."""
    valid_slug(imported.slug)
    draft: dict[str, Any] = clean(imported.definition)
    if imported.only_adds and existing is not None:
        draft = _extended(existing, replace(imported, definition=draft), language, warnings)
    if json_bytes(draft) > limits.REQUEST_BYTES:  # the editor could never save it
        raise Invalid.at("", f"A skill may be at most {limits.REQUEST_BYTES // 2**20} MB.")
    require_within_limits(Definition, draft, existing)
    return draft


def problems_in(
    imported: PortableSkill, problems: Iterable[Problem], verdict: str
) -> list[Problem]:
    """The problems, each naming its file and its skill."""
    about = f'The skill "{imported.slug[: limits.SLUG_CHARS]}" {verdict}.'
    return [Problem(place(imported.source, p.path), f"{about} {p.message}") for p in problems]


def _extended(
    draft: Any, rows: PortableSkill, language: str, warnings: list[Problem]
) -> dict[str, Any]:
    addition = rows.definition
    examples = examples_in(draft, "trigger.examples")
    known = set(map(normalise, examples))
    new = []
    for example in examples_in(addition, "trigger.examples"):
        if (key := normalise(example)) not in known:
            known.add(key)
            new.append(example)
    extended = dict(draft)
    if new:
        examples = within_limit(examples, new, rows.slug, rows.source, warnings)
        extended["trigger"] = {**draft.get("trigger", {}), "examples": examples}
    if addition.get("instructions"):
        extended["instructions"] = addition["instructions"]
    if answer := addition.get("answer"):
        old = draft.get("answer")  # a table's is in the default language, and translations stay
        extended["answer"] = old | {language: answer} if isinstance(old, dict) else answer
    return extended
