"""Adding what customers really wrote to a draft."""

from collections.abc import Iterable
from typing import Any, Literal

from skills.actions.locks import locked_skill
from skills.actions.skills import save_draft
from skills.models import Skill
from skills.roles import Actor
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.matcher.meaning.values import without_values
from skills.services.text.language import main_script
from skills.services.text.normalising import bare

Side = Literal["examples", "counter_examples"]


def teach(actor: Actor, skill: Skill, side: Side, texts: Iterable[str]) -> Skill:
    """Add the texts to one side of the draft's trigger, and take them off the other."""
    new = {bare(text): text.strip() for text in texts if text.strip()}
    if any(len(text) > limits.EXAMPLE_CHARS for text in new.values()):
        raise Invalid.at("", f"An example may have at most {limits.EXAMPLE_CHARS:,} characters.")
    other: Side = "examples" if side == "counter_examples" else "counter_examples"
    with locked_skill(actor, skill) as skill:
        trigger = skill.draft.get("trigger", {})
        had, opposite = _sentences(trigger, side), _sentences(trigger, other)
        known = set(map(bare, had))
        grown = [*had, *(text for key, text in new.items() if key not in known)]
        if len(grown) > limits.EXAMPLES_PER_SKILL:
            raise Invalid.at("", f"A skill may have at most {limits.EXAMPLES_PER_SKILL} of these.")
        changes = {side: grown}
        if opposite:
            changes[other] = [text for text in opposite if bare(text) not in new]
        return save_draft(
            actor, skill, {**skill.draft, "trigger": trigger | changes}, allow_errors=True
        )


def why_no_example(text: str) -> str | None:
    """Why no message would be matched by having this one as an example."""
    if len(text.strip()) > limits.EXAMPLE_CHARS:
        return "too long for an example"
    if main_script(without_values(text, ())) is None:
        return "no words to match by"
    return None


def why_examples_are_idle(skill: Skill) -> str | None:
    """What keeps the skill from taking its examples, even once it is published."""
    settings = skill.specialist.settings
    if not skill.enabled:
        return "The skill is switched off, so it takes nothing until you also switch it on."
    if settings.match_by_meaning == "off":
        return "Matching by meaning is off in the settings, so examples have no effect."
    if not (settings.uses_guidance or skill.draft.get("steps")):
        return "Guidance is off in the settings, so this skill takes nothing."
    return None


def _sentences(trigger: Any, side: str) -> list[str]:
    found = trigger.get(side, []) if isinstance(trigger, dict) else None
    if not isinstance(found, list) or not all(isinstance(text, str) for text in found):
        raise Invalid.at("", "Mend “When it applies” in this skill's draft first.")
    return found
