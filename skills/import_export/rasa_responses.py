"""Rasa's responses, as the answers of the intents that they belong to."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from skills.import_export.examples import capped, tidy
from skills.import_export.labels import slug_of
from skills.import_export.skill_set import PortableSkill, Response, SkillSet
from skills.services.errors import Problem

_SLOT = re.compile(r"\{[^{}]*\}")
_NOT_PLAIN = "Left out: this response has no text that is free of slots, conditions and channels."


def responses_in(
    document: dict[str, Any], file_name: str, warnings: list[Problem]
) -> list[Response]:
    """The first plain variation of each."""
    section, responses = document.get("responses") or {}, []
    if not isinstance(section, dict):
        warnings.append(Problem(f"{file_name}, responses", "Left out: this is not a mapping."))
        return []
    for name, variations in section.items():
        place = f"{file_name}, responses.{name}"
        if not (plain := list(filter(_is_plain, _mappings(variations)))):
            warnings.append(Problem(place, _NOT_PLAIN))
            continue
        responses.append(Response(name, tidy(plain[0]["text"]), place))
        if len(variations) > 1 or len(plain[0]) > 1:
            warnings.append(Problem(place, "Only one text of this response was read."))
    return responses


def rules_in(document: dict[str, Any]) -> list[tuple[str, str]]:
    """The intent and the action of each rule that is no more than those."""
    rules = []
    for rule in _mappings(document.get("rules")):
        match rule.get("steps"):
            case [{"intent": str(intent)}, {"action": str(action)}] if "condition" not in rule:
                rules.append((intent, action))
    return rules


def with_answers(skill_sets: list[SkillSet]) -> list[SkillSet]:
    """An intent's answer is the response that a rule gives it, or else `utter_<intent>`."""
    responses: dict[str, list[Response]] = defaultdict(list)
    for response in (each for skill_set in skill_sets for each in skill_set.responses):
        responses[response.name].append(response)
    if not responses:
        return skill_sets
    actions = {slug_of(intent): action for each in skill_sets for intent, action in each.rules}
    used = set()

    def answered(skill: PortableSkill) -> PortableSkill:
        if not skill.only_adds or "answer" in skill.definition:
            return skill
        name = actions.get(skill.slug, f"utter_{skill.definition['name']}")
        texts = {response.text for response in responses.get(name, [])}
        if len(texts) != 1:
            return skill
        used.add(name)
        return replace(skill, definition=skill.definition | {"answer": texts.pop()})

    skill_sets = [replace(each, skills=list(map(answered, each.skills))) for each in skill_sets]
    unused = [
        Problem(first.source, f"Left out: this response {_why_unused(first, others)}.")
        for name, (first, *others) in responses.items()
        if name not in used
    ]
    return [*skill_sets, SkillSet(warnings=capped(unused))]


def _why_unused(first: Response, others: list[Response]) -> str:
    if other := next((each for each in others if each.text != first.text), None):
        return f"has another text in {other.source}"
    return "answers no intent in these files"


def _mappings(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _is_plain(variation: dict[str, Any]) -> bool:
    text = variation.get("text")
    is_text = isinstance(text, str) and bool(tidy(text)) and not _SLOT.search(text)
    return is_text and not variation.keys() & {"condition", "channel"}
