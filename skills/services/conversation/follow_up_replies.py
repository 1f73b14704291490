"""What follows from the reply to a question that the engine asked inside a run."""

from dataclasses import replace

from skills.services import events
from skills.services.conversation import flow_moves, stack, values
from skills.services.flow import follow_ups
from skills.services.flow.inputs import Answer, AskAgain, Stop
from skills.services.flow.places import places_of
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.outcome import Outcome


def take(outcome: Outcome, run: Run, choice: str) -> Outcome:
    assert run.follow_up
    turn_context, kind = outcome.turn_context, run.follow_up["kind"]
    # The reply answers no later question, and a button of the follow-up does not answer this one.
    run = replace(run, follow_up=None, message_text="", question_id=turn_context.new_id("question"))
    changes = values.Changes()
    match kind, choice:
        case "confirm", "yes":
            outcome, run = (
                outcome.with_events(events.ValuesConfirmed()),
                replace(run, unconfirmed={}),
            )
        case "confirm", "no":
            return ask_what_to_change(outcome, run)
        case "remembered", "yes" if step := run.question:
            earlier = turn_context.remembered.get(step.input_key)
            if (value := Question(step, run, turn_context).read_data(earlier)) is not None:
                return stack.advance(outcome, run, Answer(value))
        case "which", _:
            unplaced, run = run.unplaced[0], replace(run, unplaced=run.unplaced[1:])
            changes = values.Changes({choice: unplaced["values"].get(choice)})
        case "change", follow_ups.NONE if not run.question:  # neither agreed to, nor to be changed
            return stack.advance(outcome, run, Stop("cancelled"))
        case "change", _:
            changes, run = values.Changes(to_ask=[choice]), replace(run, wishes=[])
    if changes and choice != follow_ups.NONE:
        places = places_of(stack.chain_of(outcome, run), turn_context)
        return values.apply(outcome, run, places, changes)
    return stack.advance(outcome, run, AskAgain("resumed"))


def ask_what_to_change(outcome: Outcome, run: Run) -> Outcome:
    turn_context = outcome.turn_context
    places = places_of(stack.chain_of(outcome, run), turn_context)
    answered = [place for place in places if place.value is not None and not place.is_open]
    if names := {place.id: place.name for place in answered if not place.refusal}:
        follow_up = follow_ups.what_to_change(names, turn_context)
        run = replace(run, follow_up=follow_up, question_id=turn_context.new_id("question"))
        return flow_moves.detour(outcome, run, "other_values")
    is_late = flow_moves.has_acted(outcome, run)
    return values.refuse(outcome, run, "too_late" if is_late else "not_correctable")
