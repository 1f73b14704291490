"""Runs a flow to its next wait (a question or a tool call) or to its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from skills.services import events, limits
from skills.services.checks.comparisons import misnames_answer
from skills.services.definition import (
    Condition,
    ConditionStep,
    EndStep,
    MessageStep,
    QuestionStep,
    Step,
    ToolStep,
    TransferStep,
)
from skills.services.events import Event, Transfer
from skills.services.flow import paths
from skills.services.flow.arguments import BadArguments, arguments_of, nest, shown_arguments
from skills.services.flow.conditions import Unreadable, judge
from skills.services.flow.questions import Question
from skills.services.flow.repeats import call_for, with_outcome
from skills.services.flow.run import EndReason, Run
from skills.services.flow.run_secrets import shown_given_data, shown_result, with_known_secrets
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.flow.turn_context import TurnContext
from skills.services.text.masking import MASK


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
class Result:
    call: ToolCall
    result: ToolResult


@dataclass(frozen=True)
class Stop:
    reason: EndReason
    detail: str | None = None


Input = Start | Answer | AskAgain | Result | Stop
_Fallible = QuestionStep | ConditionStep | ToolStep


@dataclass(frozen=True)
class Progress:
    run: Run
    events: list[Event]  # the whole turn's
    call: ToolCall | None  # the call that the run now waits for


def advance(
    run: Run, given: Input, turn_context: TurnContext, earlier: Sequence[Event] = ()
) -> Progress:
    """`earlier` is what has happened in this turn so far."""
    machine = _Machine(run, turn_context, list(earlier))
    step = machine.take(given)
    while step:
        step = machine.enter(step)
    # A sensitive question that has been reached, or answered, may be quoted in the context.
    run = (
        turn_context.mask_new_context(machine.run)
        if run.skill.definition.sensitive_steps
        else machine.run
    )
    return Progress(run, machine.events, machine.call)


class _Machine:
    """Each move returns the step to enter next, or None once the run waits or is over."""

    def __init__(self, run: Run, turn_context: TurnContext, earlier: list[Event]) -> None:
        self.run = with_known_secrets(run, turn_context)
        self.turn_context = turn_context
        self.events = earlier
        self.call: ToolCall | None = None

    def take(self, given: Input) -> Step | None:
        match given, self.run.step:
            case Stop(reason, detail), _:
                return self._end(reason, detail)
            case Start(), _:
                skill = self.run.skill
                self.run = replace(
                    self.run, shown_data=shown_given_data(self.run, self.turn_context)
                )
                self.events.append(
                    events.RunStarted(run_id=self.run.id, skill=skill.slug, version=skill.version)
                )
                return skill.definition.steps[0]
            case Answer(value), QuestionStep() as step:
                return self._reject(step) if value is None else self._accept(step, value)
            case AskAgain(because), QuestionStep() as step:
                self.events.append(events.AskedAgain(step_id=step.id, because=because))
                if because == "stray_secret":
                    self._say(self.turn_context.phrase("stray_secret"))
                return self._ask(step)
            case Result(call, result), ToolStep() as step:
                return self._take_result(step, call, result)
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
                self._say(self.turn_context.fill(step.messages, self.run))
                return self._go_to(step.next_step_id)
            case QuestionStep() | ToolStep() if (
                step.max_visits and visits[step.id] > step.max_visits
            ):
                detail = f"it may be visited only {step.max_visits} times."
                return self._refuse(step, "too_many_visits", "attempts_exhausted", detail)
            case QuestionStep():
                return self._open_question(step)
            case ConditionStep():
                return self._branch(step)
            case ToolStep():
                return self._call(step, self.turn_context.new_id(f"call {steps_taken}"))
            case TransferStep():
                return self._transfer(step)
            case EndStep():
                self._say(self.turn_context.fill(step.messages, self.run))
                return self._end("finished")

    def _open_question(self, step: QuestionStep) -> Step | None:
        question = Question(step, self.run, self.turn_context)
        if question.has_nothing_to_offer:
            return self._refuse(
                step, "no_options", "broken_definition", "there are no options to offer."
            )
        self.run = replace(self.run, question_id=self.turn_context.new_id("question"))
        if self.run.visits[step.id] > 1:
            return self._ask(step)
        answered = [each for each in self.events if isinstance(each, events.AnswerAccepted)]
        path, value = question.prefill(answered) or (None, None)
        return self._ask(step) if value is None else self._accept(step, value, path)

    def _ask(self, step: QuestionStep) -> Step | None:
        question = Question(step, self.run, self.turn_context)
        self.events.append(events.Said(text=question.prompt, choices=question.choices))
        return None

    def _accept(self, step: QuestionStep, value: Any, path: str | None = None) -> Step | None:
        key = step.input_key
        shown = Question(step, self.run, self.turn_context).as_shown(value, path)
        if not self._store(key, value):
            return self._reject(step)
        self._show(key, shown)
        self.events.append(
            events.AnswerAccepted(
                step_id=step.id,
                key=key,
                value=self.run.shown_data[key],
                prefilled_from=path,
                is_sensitive=step.sensitive,
            )
        )
        return self._go_to(step.next_step_id)

    def _reject(self, step: QuestionStep) -> Step | None:
        self.run = replace(self.run, attempts=self.run.attempts + 1)
        self.events.append(events.AnswerRejected(step_id=step.id, attempt=self.run.attempts))
        if self.run.attempts >= step.max_attempts:
            detail = f"no valid answer in {step.max_attempts} attempts."
            return self._fail(step, "attempts_exhausted", detail)
        complaint = self.turn_context.fill(step.input_validation.error_message, self.run)
        self._say(complaint or self.turn_context.phrase("invalid_answer"))
        return self._ask(step)

    def _branch(self, step: ConditionStep) -> Step | None:
        branches = enumerate(step.branches)
        holding = (n for n, branch in branches if all(map(self._holds, branch.conditions)))
        try:
            taken = next(holding, None)
        except Unreadable as fault:
            return self._refuse(step, "unreadable_value", "condition_failed", str(fault))
        self.events.append(events.BranchTaken(step_id=step.id, branch=taken))
        return self._go_to(
            step.default_next_step_id if taken is None else step.branches[taken].next_step_id
        )

    def _holds(self, condition: Condition) -> bool:
        # The checks refuse this, but a version may be older than they are.
        if misnames_answer(condition, self.run.skill.definition):
            raise Unreadable(f'"{condition.field}" is compared with a label, not with a value.')
        if condition.value is not None and self._has_no_fields(condition.field):
            raise Unreadable(f'"{condition.field}" is missing: the tool\'s answer has no fields.')
        return judge(condition, self.turn_context.scope(self.run))

    def _has_no_fields(self, path: str) -> bool:
        """Whether the path leads into a tool's answer that is only text, or is empty."""
        root, *parts = paths.split(path, "collected_data")
        if root != "collected_data" or len(parts) < 2:
            return False
        writers = self.run.skill.definition.writers.get(parts[0], [])
        is_result = any(isinstance(step, ToolStep) for step in writers)
        return is_result and isinstance(self.run.data.get(parts[0]), str)

    def _call(self, step: ToolStep, new_id: str) -> Step | None:
        tool = self.turn_context.tools.get(step.tool_name)
        try:
            sent = arguments_of(step, self.turn_context.scope(self.run), tool)
        except BadArguments as fault:
            failure = ToolResult(error=self.run.mask(str(fault)))
            if step.tool_result_key and self._store(step.tool_result_key, failure.value):
                self._show(step.tool_result_key, failure.value)
            return self._refuse(step, "bad_arguments", "tool_failed", str(failure.error))
        self.call = call_for(self.run, step, ToolCall(new_id, step.tool_name, nest(sent)), tool)
        if self.call is None:
            detail = f'A call of "{step.tool_name}" may have taken effect, so it is not sent again.'
            return self._end("interrupted", detail)
        shown = nest(shown_arguments(step, sent, self.turn_context.shown_scope(self.run)))
        self.events.append(
            events.ToolCalled(
                step_id=step.id, tool=step.tool_name, call_id=self.call.id, arguments=shown
            )
        )
        return None

    def _take_result(self, step: ToolStep, call: ToolCall, result: ToolResult) -> Step | None:
        key = step.tool_result_key
        *_, recorded = (each for each in self.events if isinstance(each, events.ToolCalled))
        if key and not self._store(key, result.value):
            error = "With this answer the run's data would pass the limit of 1 MB."
            result = replace(result, body=None, error=error, outcome_unknown=result.ok)
            self._store(key, result.value)
        self.run = with_outcome(self.run, step, call, result)
        result = shown_result(self.run, call, recorded.arguments, result)
        if key and key in self.run.data:
            self._show(key, result.value)
        self.events.append(
            events.ToolAnswered(step_id=step.id, tool=step.tool_name, **vars(result))
        )
        if not result.ok:
            return self._fail(step, "tool_failed", f'"{step.tool_name}" failed. {result.error}')
        self._say(self.turn_context.fill(step.tool_result_message, self.run))
        return self._go_to(step.next_step_id)

    def _transfer(self, step: TransferStep) -> Step | None:
        reason = self.turn_context.fill(step.transfer_reason, self.run)
        words = self.turn_context.fill(step.messages, self.run)
        self._say(words if words.strip() else self.turn_context.phrase("handing_over"))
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

    def _refuse(
        self, step: _Fallible, because: events.Obstacle, reason: EndReason, detail: str
    ) -> Step | None:
        self.events.append(events.StepRefused(step_id=step.id, because=because, detail=detail))
        return self._fail(step, reason, detail)

    def _fail(self, step: _Fallible, reason: EndReason, detail: str) -> Step | None:
        if step.on_failure_step_id is None:
            return self._end(reason, f'At step "{step.id}": {detail}')
        return self._go_to(step.on_failure_step_id)

    def _end(self, reason: EndReason, detail: str | None = None) -> Step | None:
        run = self.run = self.run.ended(reason, detail)
        if run.status == "failed":
            self._say(self.turn_context.phrase("apology"))
        elif reason == "cancelled":
            self._say(self.turn_context.phrase("cancelled"))
        elif reason == "finished" and not any(isinstance(e, events.Said) for e in self.events):
            self._say(self.turn_context.phrase("finished"))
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
        self.run = with_known_secrets(grown, self.turn_context)
        return True

    def _show(self, key: str, shown: Any) -> None:
        is_secret = key in self.run.skill.definition.sensitive_keys
        shown_data = {**self.run.shown_data, key: MASK if is_secret else shown}
        self.run = replace(self.run, shown_data=shown_data)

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
