"""The questions that the engine asks of its own accord inside a run."""

from collections.abc import Mapping

from skills.services.events import Choice, Event, FollowUpAsked, Said
from skills.services.flow.run import FollowUp, Run
from skills.services.flow.turn_context import TurnContext

NONE = "none"


def yes_or_no(turn_context: TurnContext) -> dict[str, str]:
    return {"yes": turn_context.phrase("yes"), "no": turn_context.phrase("no")}


def or_none(choices: Mapping[str, str], turn_context: TurnContext) -> dict[str, str]:
    return {**choices, NONE: turn_context.phrase("none")}


def question(text: str, choices: Mapping[str, str]) -> Said:
    return Said(text=text, choices=[Choice(value=k, label=label) for k, label in choices.items()])


def events_of(follow_up: FollowUp) -> list[Event]:
    return [
        FollowUpAsked(kind=follow_up["kind"]),
        question(follow_up["text"], follow_up["choices"]),
    ]


def which_question(run: Run, turn_context: TurnContext) -> FollowUp | None:
    """Asks where a value belongs, if one fits several questions."""
    if not run.unplaced:
        return None
    unplaced = run.unplaced[0]
    text = turn_context.phrase("which_question", value=unplaced["text"])
    return FollowUp(kind="which", text=text, choices=or_none(unplaced["names"], turn_context))


def confirmation(run: Run, turn_context: TurnContext) -> FollowUp | None:
    """Shows the values that were taken without being asked for, if no yes has followed them."""
    if not run.unconfirmed:
        return None
    text = turn_context.phrase("confirm", values="; ".join(run.unconfirmed.values()))
    return FollowUp(kind="confirm", text=text, choices=yes_or_no(turn_context))


def what_to_change(names: Mapping[str, str], turn_context: TurnContext) -> FollowUp:
    text = turn_context.phrase("what_to_change")
    return FollowUp(kind="change", text=text, choices=or_none(names, turn_context))


def same_as_before(words: str, turn_context: TurnContext) -> FollowUp:
    text = turn_context.phrase("remembered", value=words)
    return FollowUp(kind="remembered", text=text, choices=yes_or_no(turn_context))
