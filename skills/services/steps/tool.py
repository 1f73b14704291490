"""A tool step names a call, waits while the caller performs it, and stores the result."""

from dataclasses import replace

from skills.services.definition import Definition, ToolStep
from skills.services.events import ToolAnswered, ToolCalled
from skills.services.flow import follow_ups, trail
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.arguments import (
    BadArgumentName,
    BadArguments,
    arguments_of,
    nest,
    shown_arguments,
)
from skills.services.flow.comparisons import unset_key
from skills.services.flow.inputs import AskAgain, Input, Result
from skills.services.flow.repeats import call_for, with_outcome
from skills.services.flow.run import FollowUp
from skills.services.flow.run_secrets import shown_result
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.validation.findings import Findings


class ToolHandler(StepHandler[ToolStep]):
    def enter(self, active: ActiveRun) -> Next:
        step, turn_context = self.step, active.turn_context
        tool = turn_context.tools.get(step.tool_name)
        try:
            sent = arguments_of(step, turn_context.scope(active.run), tool, active.run.skipped)
        except BadArguments as fault:
            failure = ToolResult(error=active.run.mask(str(fault)))
            if step.tool_result_key and active.store(step.tool_result_key, failure.value):
                active.show(step.tool_result_key, failure.value)
            return active.refuse(step, "bad_arguments", "tool_failed", str(failure.error))
        is_acting = tool is not None and not tool.read_only
        if is_acting and (follow_up := _before_acting(active)):
            return active.ask(follow_up)
        new_id = turn_context.new_id(f"call {active.steps_taken - 1}")
        call = call_for(active.run, step, ToolCall(new_id, step.tool_name, nest(sent)), tool)
        if call is None:
            detail = f'A call of "{step.tool_name}" may have taken effect, so it is not sent again.'
            return active.end("interrupted", detail)
        shown = nest(shown_arguments(step, sent, turn_context.shown_scope(active.run)))
        active.events.append(
            ToolCalled(step_id=step.id, tool=step.tool_name, call_id=call.id, arguments=shown)
        )
        active.call = call
        active.run = trail.after_acting(active.run) if is_acting else active.run
        return None

    def resume(self, active: ActiveRun, given: Input) -> Next:
        if isinstance(given, AskAgain):  # it waited for a follow-up, which is settled
            return self.enter(active)
        if not isinstance(given, Result):
            return super().resume(active, given)
        step, key, result = self.step, self.step.tool_result_key, given.result
        *_, recorded = (each for each in active.events if isinstance(each, ToolCalled))
        if key and not active.store(key, result.value):
            error = "With this answer the run's data would pass the limit of 1 MB."
            result = replace(result, body=None, error=error, outcome_unknown=result.ok)
            active.store(key, result.value)
        active.run = with_outcome(active.run, step, given.call, result)
        result = shown_result(active.run, given.call, recorded.arguments, result)
        if key and key in active.run.data:
            active.show(key, result.value)
        active.events.append(ToolAnswered(step_id=step.id, tool=step.tool_name, **vars(result)))
        if not result.ok:
            return active.fail(step, "tool_failed", f'"{step.tool_name}" failed. {result.error}')
        active.say(active.fill(step.tool_result_message))
        return active.go_to(step.next_step_id)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        if (name := self.step.tool_name) not in settings.tools:
            message = f'The tool "{name}" is not bound to this specialist.'
            code = "unbound_tool" if name else "no_tool"
            findings.error(f"{path}.tool_name", message, code, tool=name)
        for field, source in self.step.reads.items():
            if key := unset_key(source, "collected_data", definition):
                findings.warn(f"{path}.{field}", f'No step sets "{key}".')
        try:
            nest(self.step.tool_input)
        except BadArgumentName as bad:
            findings.error(f"{path}.tool_input.{bad.name}", str(bad))


def _before_acting(active: ActiveRun) -> FollowUp | None:
    """Nothing is changed on a value that the customer was not asked for and has not agreed to."""
    run, turn_context = active.run, active.turn_context
    return follow_ups.which_question(run, turn_context) or follow_ups.confirmation(
        run, turn_context
    )
