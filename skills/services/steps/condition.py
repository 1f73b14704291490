"""A condition step takes the first branch whose conditions all hold."""

from skills.services.definition import Condition, ConditionStep, Definition, ToolStep
from skills.services.definition.checks import check_operands
from skills.services.events import BranchTaken
from skills.services.flow import paths
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.comparisons import check_comparisons, misnames_answer
from skills.services.flow.conditions import Unreadable, judge
from skills.services.flow.filling import questions_behind
from skills.services.flow.run import Run
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.validation.findings import Findings


class ConditionHandler(StepHandler[ConditionStep]):
    def enter(self, active: ActiveRun) -> Next:
        step = self.step
        holding = (
            number
            for number, branch in enumerate(step.branches)
            if all(_holds(condition, active) for condition in branch.conditions)
        )
        try:
            taken = next(holding, None)
        except Unreadable as fault:
            return active.refuse(step, "unreadable_value", "condition_failed", str(fault))
        active.events.append(BranchTaken(step_id=step.id, branch=taken))
        return active.go_to(
            step.default_next_step_id if taken is None else step.branches[taken].next_step_id
        )

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        for number, branch in enumerate(self.step.branches):
            here = f"{path}.branches.{number}"
            check_operands(branch.conditions, here, findings)
            check_comparisons(branch.conditions, "collected_data", definition, here, findings)


def _holds(condition: Condition, active: ActiveRun) -> bool:
    # The checks refuse this, but a version may be older than they are.
    if misnames_answer(condition, active.run.skill.definition):
        raise Unreadable(f'"{condition.field}" is compared with a label, not with a value.')
    if condition.value is not None and _has_no_fields(condition.field, active.run):
        raise Unreadable(f'"{condition.field}" is missing: the tool\'s answer has no fields.')
    scope = active.turn_context.scope(active.run)
    return judge(condition, scope, is_option=_is_an_option(condition.field, active.run))


def _is_an_option(path: str, run: Run) -> bool:
    """Two options may differ only by a mark, as "Ca" and "Cà" do."""
    asked = questions_behind(path, run.skill.definition)
    return any(step.input_validation.options for step in asked)


def _has_no_fields(path: str, run: Run) -> bool:
    """Whether the path leads into a tool's answer that is only text, or is empty."""
    root, *parts = paths.split(path, "collected_data")
    if root != "collected_data" or len(parts) < 2:
        return False
    writers = run.skill.definition.writers.get(parts[0], [])
    is_result = any(isinstance(step, ToolStep) for step in writers)
    return is_result and isinstance(run.data.get(parts[0]), str)
