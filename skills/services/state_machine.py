"""Runs a flow to its next wait (a question or a tool call) or to its end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skills.services import events, limits
from skills.services.arguments import arguments_of
from skills.services.conditions import all_hold
from skills.services.copying import replace
from skills.services.definition import (
    ConditionStep,
    EndStep,
    MessageStep,
    QuestionStep,
    Step,
    ToolStep,
    TransferStep,
)
from skills.services.events import Event, Transfer
from skills.services.masking import MASK
from skills.services.moment import Moment
from skills.services.questions import Question
from skills.services.run import EndReason, Run
from skills.services.tool_calls import ToolCall, ToolResult

_CODE = re.compile(r"\d{4,}")
_CODES_IN_A_MESSAGE = 5


@dataclass(frozen=True)
class Start:
    pass


@dataclass(frozen=True)
class Answer:
    value: Any  # None if it was rejected


@dataclass(frozen=True)
class AskAgain:
    because: events.Repetition


@dataclass(frozen=True)
class Stop:
    reason: EndReason
    detail: str | None = None


Input = Start | Answer | AskAgain | ToolResult | Stop


@dataclass(frozen=True)
class Progress:
    run: Run
    events: list[Event]  # the whole turn's
    call: ToolCall | None  # the call that the run now waits for


def advance(run: Run, given: Input, moment: Moment, earlier: Sequence[Event] = ()) -> Progress:
    """`earlier` is what has happened in this turn so far."""
    machine = _Machine(run, moment, list(earlier))
    step = machine.take(given)
    while step:
        step = machine.enter(step)
    return Progress(machine.run, machine.events, machine.call)


class _Machine:
    """Each move returns the step to enter next, or None once the run waits or is over."""

    def __init__(self, run: Run, moment: Moment, earlier: list[Event]) -> None:
        self.run = run
        self.moment = moment
        self.events = earlier
        self.call: ToolCall | None = None
        self._hide_known_secrets()

    def take(self, given: Input) -> Step | None:
        match given, self.run.step:
            case Stop(reason, detail), _:
                return self._end(reason, detail)
            case Start(), _:
                skill = self.run.skill
                self.events.append(
                    events.RunStarted(run_id=self.run.id, skill=skill.slug, version=skill.version)
                )
                return skill.definition.steps[0]
            case Answer(value), QuestionStep() as step:
                self._hide_typing(step, value)
                return self._reject(step) if value is None else self._accept(step, value)
            case AskAgain(because), QuestionStep() as step:
                self._hide_typing(step, None)
                self.events.append(events.AskedAgain(step_id=step.id, because=because))
                return self._ask(step)
            case ToolResult() as result, ToolStep() as step:
                return self._take_result(step, result)
        return self._end("broken_definition", "The step that the run waited at cannot be read.")

    def enter(self, step: Step) -> Step | None:
        steps_taken = sum(isinstance(event, events.StepEntered) for event in self.events)
        if steps_taken == limits.STEPS_PER_TURN:
            self._unsay_repeats()
            return self._end("step_limit", f"One turn took more than {steps_taken} steps.")
        visits = {**self.run.visits, step.id: self.run.visits.get(step.id, 0) + 1}
        self.run = replace(self.run, step_id=step.id, visits=visits, attempts=0, question_id=None)
        self.events.append(events.StepEntered(step_id=step.id))
        match step:
            case MessageStep():
                self._say(self.moment.fill(step.messages, self.run))
                return self._go_to(step.next_step_id)
            case QuestionStep() | ToolStep() if (
                step.max_visits and visits[step.id] > step.max_visits
            ):
                self.events.append(events.StepRefused(step_id=step.id, because="too_many_visits"))
                detail = f"it may be visited only {step.max_visits} times."
                return self._fail(step, "attempts_exhausted", detail)
            case QuestionStep():
                return self._open_question(step)
            case ConditionStep():
                return self._branch(step)
            case ToolStep():
                return self._call(step, self.moment.new_id(f"call {steps_taken}"))
            case TransferStep():
                return self._transfer(step)
            case EndStep():
                self._say(self.moment.fill(step.messages, self.run))
                return self._end("finished")

    def _open_question(self, step: QuestionStep) -> Step | None:
        question = Question(step, self.run, self.moment)
        if question.has_nothing_to_offer:
            self.events.append(events.StepRefused(step_id=step.id, because="no_options"))
            return self._fail(step, "broken_definition", "there are no options to offer.")
        self.run = replace(self.run, question_id=self.moment.new_id("question"))
        if self.run.visits[step.id] > 1:
            return self._ask(step)
        path, value = question.prefill() or (None, None)
        if "message" in step.prefill_from:
            self._hide_typing(step, value if path == "message" else None)
        return self._ask(step) if value is None else self._accept(step, value, path)

    def _ask(self, step: QuestionStep) -> Step | None:
        text = self.moment.fill(step.input_prompt, self.run)
        choices = Question(step, self.run, self.moment).choices
        self.events.append(events.Said(text=text, choices=choices))
        return None

    def _accept(self, step: QuestionStep, value: Any, path: str | None = None) -> Step | None:
        key = step.input_key
        if not self._store(key, value):
            return self._reject(step)
        shown = MASK if step.sensitive else self.run.hidden_in(value)
        self.events.append(
            events.AnswerAccepted(step_id=step.id, key=key, value=shown, prefilled_from=path)
        )
        return self._go_to(step.next_step_id)

    def _reject(self, step: QuestionStep) -> Step | None:
        self.run = replace(self.run, attempts=self.run.attempts + 1)
        self.events.append(events.AnswerRejected(step_id=step.id, attempt=self.run.attempts))
        if self.run.attempts >= step.max_attempts:
            detail = f"no valid answer in {step.max_attempts} attempts."
            return self._fail(step, "attempts_exhausted", detail)
        complaint = self.moment.fill(step.input_validation.error_message, self.run)
        self._say(complaint or self.moment.phrase("invalid_answer"))
        return self._ask(step)

    def _branch(self, step: ConditionStep) -> Step | None:
        scope = self.moment.scope(self.run)
        holding = (
            n for n, branch in enumerate(step.branches) if all_hold(branch.conditions, scope)
        )
        taken = next(holding, None)
        self.events.append(events.BranchTaken(step_id=step.id, branch=taken))
        return self._go_to(
            step.default_next_step_id if taken is None else step.branches[taken].next_step_id
        )

    def _call(self, step: ToolStep, call_id: str) -> Step | None:
        self.call = ToolCall(
            call_id, step.tool_name, arguments_of(step, self.moment.scope(self.run))
        )
        shown = arguments_of(step, self.moment.shown_scope(self.run))
        self.events.append(
            events.ToolCalled(
                step_id=step.id, tool=step.tool_name, call_id=call_id, arguments=shown
            )
        )
        return None

    def _take_result(self, step: ToolStep, result: ToolResult) -> Step | None:
        if step.tool_result_key and not self._store(step.tool_result_key, result.value):
            error = "With this answer the run's data would pass the limit of 1 MB."
            result = replace(result, body=None, error=error)
            self._store(step.tool_result_key, result.value)
        shown_body, shown_error = self.run.hidden_in([result.body, result.error])
        result = replace(result, body=shown_body, error=shown_error)
        self.events.append(
            events.ToolAnswered(
                step_id=step.id,
                tool=step.tool_name,
                error=result.error,
                status=result.status,
                milliseconds=result.milliseconds,
                body=result.body,
            )
        )
        if not result.ok:
            return self._fail(step, "tool_failed", f'"{step.tool_name}" failed. {result.error}')
        self._say(self.moment.fill(step.tool_result_message, self.run))
        return self._go_to(step.next_step_id)

    def _transfer(self, step: TransferStep) -> Step | None:
        reason = self.moment.fill(step.transfer_reason, self.run)
        words = self.moment.fill(step.messages, self.run)
        self._say(words if words.strip() else self.moment.phrase("handing_over"))
        self._end("transferred")
        reason = reason or self.run.skill.definition.name
        transfer = Transfer(code="transferred", reason=reason, priority=step.transfer_priority)
        self.events.append(events.HandedOver(transfer=transfer))
        return None

    def _go_to(self, step_id: str | None) -> Step | None:
        if step_id is None:
            return self._end("finished")
        step = self.run.skill.definition.steps_by_id.get(step_id)
        return step or self._end("broken_definition", f'There is no step "{step_id}".')

    def _fail(self, step: QuestionStep | ToolStep, reason: EndReason, detail: str) -> Step | None:
        if step.on_failure_step_id is None:
            return self._end(reason, f'At step "{step.id}": {detail}')
        return self._go_to(step.on_failure_step_id)

    def _end(self, reason: EndReason, detail: str | None = None) -> Step | None:
        run = self.run = self.run.ended(reason, detail)
        if run.status == "failed":
            self._say(self.moment.phrase("apology"))
        elif reason == "cancelled":
            self._say(self.moment.phrase("cancelled"))
        elif reason == "finished" and not any(isinstance(e, events.Said) for e in self.events):
            self._say(self.moment.phrase("finished"))
        self.events.append(
            events.RunEnded(run_id=run.id, skill=run.skill.slug, reason=reason, detail=detail)
        )
        if run.status == "failed":
            transfer = Transfer(code=reason, reason=detail or reason)
            self.events.append(events.HandedOver(transfer=transfer))
        return None

    def _store(self, key: str, value: Any) -> bool:
        grown = replace(self.run, data={**self.run.data, key: value})
        if grown.is_too_large:
            return False
        self.run = grown
        self._hide_known_secrets()
        return True

    def _hide_known_secrets(self) -> None:
        """Sensitive answers, and whatever is waiting to prefill one."""
        for step in self.run.skill.definition.sensitive_steps:
            paths = [f"collected_data.{step.input_key}", *step.prefill_from]
            scope = self.moment.scope(self.run)
            self.run = self.run.hiding(*(scope.lookup(at) for at in paths if at != "message"))

    def _hide_typing(self, step: QuestionStep, value: Any) -> None:
        """A mistyped code is as good as the right one; "what?" is not worth hiding for good."""
        text = self.moment.message.text
        if step.sensitive and type(value) in (str, int, float):
            self.run = self.run.hiding(text)
        elif step.sensitive:
            self.run = self.run.hiding(*_CODE.findall(text)[:_CODES_IN_A_MESSAGE])

    def _say(self, text: str) -> None:
        if text.strip():
            self.events.append(events.Said(text=text))

    def _unsay_repeats(self) -> None:
        """A loop that ran into the step limit should not flood the customer."""
        self.events = [
            event
            for index, event in enumerate(self.events)
            if not (isinstance(event, events.Said) and event in self.events[:index])
        ]
