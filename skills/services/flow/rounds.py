"""In a loop, tells the questions of the coming round from those whose answers may be corrected."""

from dataclasses import replace

from skills.services.definition import ConditionStep, QuestionStep, ToolStep
from skills.services.flow.conditions import all_hold
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.understanding.openers import sounds_like_a_change


def coming_round(run: Run, turn_context: TurnContext) -> set[str]:
    """The ids of the steps that the run has passed, and that the message is ahead of even so."""
    definition, step = run.skill.definition, run.question
    if step is None or sounds_like_a_change(turn_context.message.text):
        return set()
    before = definition.reachable_from(definition.steps[0].id, avoiding=[step.id])
    coming = definition.reachable_from(step.id) - before
    if step.input_validation.type == "yes_no" and (target := _after_a_yes(step, run, turn_context)):
        # "Another?" leads straight back. A confirmation leads to a tool or a further yes first.
        stops = [each.id for each in definition.steps if isinstance(each, ToolStep)]
        stops += [
            each.id for each in definition.questions if each.input_validation.type == "yes_no"
        ]
        if (again := definition.reachable_from(target, avoiding=stops)) & before:
            coming |= again
    return coming


def _after_a_yes(step: QuestionStep, run: Run, turn_context: TurnContext) -> str | None:
    fork = run.skill.definition.steps_by_id.get(step.next_step_id or "")
    if not isinstance(fork, ConditionStep):
        return None
    scope = turn_context.scope(replace(run, data=run.data | {step.input_key: True}))
    taken = (each.next_step_id for each in fork.branches if all_hold(each.conditions, scope))
    return next(taken, fork.default_next_step_id)
