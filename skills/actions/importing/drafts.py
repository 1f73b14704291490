"""The draft that each slug of a parcel is to have."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from skills.actions.inputs import valid_slug
from skills.import_export.bundle import place
from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.text.normalising import normalise
from skills.services.validation.cleaning import clean, json_bytes, same_json


@dataclass(frozen=True)
class ImportedDraft:
    slug: str
    draft: dict[str, Any]
    enabled: bool | None
    source: str
    only_adds: bool  # it is the specialist's draft, with rows of examples added
    is_all_in_files: bool = True  # the draft holds nothing that the files do not

    def placed(self, problems: Iterable[Problem], verdict: str) -> list[Problem]:
        """The problems, each naming its file and its skill."""
        return [
            Problem(
                place(self.source, problem.path),
                f'The skill "{self.slug[: limits.SLUG_CHARS]}" {verdict}. {problem.message}',
            )
            for problem in problems
        ]


def imported_drafts(
    skill_set: SkillSet, drafts: Mapping[str, Any]
) -> tuple[list[ImportedDraft], list[Problem]]:
    """One for each slug, and the errors. `drafts` are the specialist's own, by slug."""
    arrived: dict[str, ImportedDraft] = {}
    errors: list[Problem] = []
    # Whole skills first, so that examples add to them whatever the order of the files.
    for packed in sorted(skill_set.skills, key=lambda packed: packed.only_adds):
        imported = ImportedDraft(packed.slug, {}, packed.enabled, packed.source, packed.only_adds)
        earlier = arrived.get(packed.slug)
        try:
            if earlier and not packed.only_adds:
                raise Invalid.at("", f"It is also in {earlier.source}.")
            draft = _draft(packed, earlier.draft if earlier else drafts.get(packed.slug))
            if packed.only_adds:
                imported = replace(imported, is_all_in_files=same_json(draft, packed.definition))
            arrived[packed.slug] = replace(earlier or imported, draft=draft)
        except Invalid as invalid:
            errors += imported.placed(invalid.problems, "cannot be imported")
    return list(arrived.values()), errors


def _draft(packed: PortableSkill, existing: object) -> dict[str, Any]:
    valid_slug(packed.slug)
    draft: dict[str, Any] = clean(packed.definition)
    if packed.only_adds and existing is not None:
        draft = _extended(existing, draft)
    if json_bytes(draft) > limits.REQUEST_BYTES:  # the editor could never save it
        raise Invalid.at("", f"A skill may be at most {limits.REQUEST_BYTES // 2**20} MB.")
    return draft


def _extended(draft: Any, addition: dict[str, Any]) -> dict[str, Any]:
    examples = _examples(draft)
    known = set(map(normalise, examples))
    new = []
    for example in _examples(addition):
        if (key := normalise(example)) not in known:
            known.add(key)
            new.append(example)
    extended = dict(draft)
    if new:
        extended["trigger"] = {**draft.get("trigger", {}), "examples": examples + new}
    if addition.get("instructions"):
        extended["instructions"] = addition["instructions"]
    return extended


def _examples(draft: object) -> list[str]:
    trigger = draft.get("trigger", {}) if isinstance(draft, dict) else None
    examples = trigger.get("examples", []) if isinstance(trigger, dict) else None
    if not isinstance(examples, list) or not all(isinstance(each, str) for each in examples):
        raise Invalid.at("trigger.examples", "Its draft's examples are not a list of texts.")
    return examples
