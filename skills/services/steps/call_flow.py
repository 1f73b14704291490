"""A call step pauses its run for another flow, and stores that flow's data when it finishes."""

from dataclasses import replace
from typing import Any

from skills.services import limits
from skills.services.catalog import SkillVersion
from skills.services.definition import CallStep, Constant, Definition
from skills.services.events import RunPaused
from skills.services.flow import pending, trail
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.comparisons import unset_key
from skills.services.flow.inputs import Input, Returned
from skills.services.flow.paths import Scope
from skills.services.flow.run import Run
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.text.masking import MASK
from skills.services.validation.findings import Findings


class CallHandler(StepHandler[CallStep]):
    def enter(self, active: ActiveRun) -> Next:
        step, run = self.step, active.run
        if (flow := active.turn_context.flow(step.skill)) is None:
            detail = f'there is no live flow "{step.skill}".'
            return active.refuse(step, "no_flow", "broken_definition", detail)
        if run.depth + 2 > limits.RUNS_PER_THREAD:
            detail = f"calls nest at most {limits.RUNS_PER_THREAD} flows deep."
            return active.refuse(step, "no_flow", "broken_definition", detail)
        active.callee = pending.passed_down(run, step.answers_key, self._callee(active, flow))
        waiting = pending.without(run, step.answers_key)
        active.run = replace(waiting, is_paused=True, message_text=None, unplaced=[])
        active.events.append(RunPaused(run_id=run.id, skill=run.skill.slug, because="call"))
        return None

    def resume(self, active: ActiveRun, given: Input) -> Next:
        if not isinstance(given, Returned):
            return super().resume(active, given)
        step, key, callee = self.step, self.step.result_key, given.callee
        run = active.run.with_conversation_of(callee)
        active.run = trail.after_acting(run) if callee.has_acted else run
        if key:
            typed = [f"{key}.{path}" for each in callee.trail for path in each["typed"]]
            if not active.store(key, callee.data, typed):
                return active.fail(step, "broken_definition", "the run's data would pass 1 MB.")
            active.show(key, callee.shown_data)
        if callee.end_reason and callee.status == "failed":
            detail = f'"{step.skill}" failed. {callee.failed_reason}'
            return active.fail(step, callee.end_reason, detail)
        return active.go_to(step.next_step_id)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        for field, source in self.step.reads.items():
            if key := unset_key(source, "collected_data", definition):
                findings.warn(f"{path}.{field}", f'No step sets "{key}".')

    def _callee(self, active: ActiveRun, flow: SkillVersion) -> Run:
        run, turn_context = active.run, active.turn_context
        data, shown = (
            self._input(turn_context.scope(run)),
            self._input(turn_context.shown_scope(run)),
        )
        secret_keys = flow.definition.sensitive_keys
        callee = Run(
            turn_context.new_id(f"run {active.steps_taken}"),
            flow,
            turn_context.now,
            data=data,
            shown_data={key: MASK if key in secret_keys else shown.get(key, MASK) for key in data},
            given=list(data),
            caller_id=run.id,
            depth=run.depth + 1,
            is_failure_caught=run.is_failure_caught or self.step.on_failure_step_id is not None,
        )
        return callee.with_conversation_of(run)

    def _input(self, scope: Scope) -> dict[str, Any]:
        """Without what has no value, which the called flow then asks for."""
        values = {
            key: source.value if isinstance(source, Constant) else scope.lookup(source)
            for key, source in self.step.input.items()
        }
        return {key: value for key, value in values.items() if value is not None}
