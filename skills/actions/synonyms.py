"""Teaching a draft's question another name for one of its options."""

import json
from copy import deepcopy
from typing import Any

from skills.actions.locks import locked_skill
from skills.actions.skills import save_draft
from skills.models import Skill
from skills.roles import Actor
from skills.services import limits
from skills.services.answers import names_of
from skills.services.definition import Option, Validation
from skills.services.errors import Invalid
from skills.services.flow.placeholders import to_text
from skills.services.text.normalising import bare, trim
from skills.services.validation.parsing import parse


def add_synonym(actor: Actor, skill: Skill, step_id: str, option_key: str, text: str) -> Option:
    """Returns the option that the text now means. `option_key` is as `key_of` gives it."""
    if not (text := trim(text)) or len(text) > limits.TERM_CHARS:
        raise Invalid.at("", f"A synonym must have 1 to {limits.TERM_CHARS} characters.")
    with locked_skill(actor, skill) as skill:
        options = options_in_draft(skill, step_id)
        index = next((n for n, each in enumerate(options) if key_of(each) == option_key), None)
        if index is None:
            raise Invalid.at("", "That option is no longer in the draft.")
        if meant := option_called(text, options):
            if meant is options[index]:
                return meant
            raise Invalid.at("", f"In the draft, “{text}” already means “{label_of(meant)}”.")
        draft = deepcopy(skill.draft)
        written = _question(draft, step_id)["input_validation"]["options"]
        if isinstance(written[index], str):
            written[index] = {"value": written[index], "label": written[index]}
        written[index]["synonyms"] = [*options[index].synonyms, text]
        save_draft(actor, skill, draft, allow_errors=True)
        return options[index]


def options_in_draft(skill: Skill, step_id: str) -> list[Option]:
    """The question's own options, or `Invalid` with why it has none."""
    written = _question(skill.draft, step_id).get("input_validation", {})
    language = skill.specialist.settings.default_language
    try:
        validation = parse(Validation, written, default_language=language)
    except Invalid:
        raise Invalid.at("", "Mend this question in the draft first.") from None
    if validation.type != "choice" or not validation.options:
        raise Invalid.at("", "In the draft, this question no longer lists options.")
    return validation.options


def option_called(text: str, options: list[Option]) -> Option | None:
    name = bare(text)
    return next((option for option in options if name in map(bare, names_of(option))), None)


def key_of(option: Option) -> str:
    """Its value as JSON, which tells 1 from "1" and survives reordering."""
    return json.dumps(option.value)


def label_of(option: Option) -> str:
    return next(filter(None, (option.label or {}).values()), to_text(option.value))


def questions_in(definition: Any) -> list[dict[str, Any]]:
    """As they are written in a draft, which may be any JSON."""
    steps = definition.get("steps") if isinstance(definition, dict) else None
    if not isinstance(steps, list):
        return []
    return [s for s in steps if isinstance(s, dict) and s.get("type") == "collect_input"]


def _question(draft: dict[str, Any], step_id: str) -> dict[str, Any]:
    for step in questions_in(draft):
        if step.get("id") == step_id:
            return step
    raise Invalid.at("", "This question is no longer in the draft.")
