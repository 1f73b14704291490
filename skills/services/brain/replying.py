"""Where the host's model would be given guidance, has the engine reply instead."""

from skills.services import events
from skills.services.brain import generating, plain
from skills.services.outcome import Outcome


def reply(outcome: Outcome) -> Outcome:
    """The turn with its reply, or waiting for the model that writes it."""
    guidance, is_ours = outcome.guidance, outcome.turn_context.settings.answered_by == "engine"
    if not (guidance and is_ours) or outcome.transfer or outcome.all(events.Replied):
        return outcome
    has_text = bool(outcome.turn_context.message.text.strip() or outcome.all(events.SkillChosen))
    if guidance.prompt and outcome.can_call_model and has_text:
        return generating.begin(outcome)
    return plain.reply(outcome)
