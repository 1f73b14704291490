"""A run while a turn advances it, with everything that a step can do to it."""

from collections.abc import Sequence
from typing import Any

from skills.services import events
from skills.services.definition import Step, Text
from skills.services.events import Event, Transfer
from skills.services.flow import follow_ups, trail
from skills.services.flow.phrases import PhraseName
from skills.services.flow.run import EndReason, FollowUp, Run
from skills.services.flow.run_secrets import with_known_secrets
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.text.masking import MASK

Next = Step | None  # the step to enter next, or None once the run waits or is over


class ActiveRun:
    def __init__(self, run: Run, turn_context: TurnContext, earlier: list[Event]) -> None:
        self.run = with_known_secrets(run, turn_context)
        self.turn_context = turn_context
        self.events = earlier  # the whole turn's
        self.call: ToolCall | None = None  # the call that the run waits for
        self.callee: Run | None = None  # or the flow that it has called

    @property
    def steps_taken(self) -> int:
        """How many steps the turn has entered."""
        return sum(isinstance(event, events.StepEntered) for event in self.events)

    def fill(self, text: Text | None) -> str:
        """The text in the turn's language, with its placeholders filled."""
        return self.turn_context.fill(text, self.run)

    def say(self, words: str) -> None:
        if words.strip():
            self.events.append(events.Said(text=words))

    def say_phrase(self, name: PhraseName) -> None:
        self.say(self.turn_context.phrase(name))

    def ask(self, follow_up: FollowUp) -> Next:
        """Put a question of the engine's own, and wait at this step."""
        is_repeated = follow_up == self.run.follow_up
        question_id = self.run.question_id if is_repeated else self.turn_context.new_id("question")
        self.run = self.run.but(follow_up=follow_up, question_id=question_id)
        self.events += follow_ups.events_of(follow_up)
        return None

    def store(self, key: str, value: Any, typed: Sequence[str] = ()) -> bool:
        """Store the real value for conditions and tools. False means that it is too large.

        `typed` are the paths in it that the customer answered, and so may correct.
        """
        grown = trail.storing(self.run, key, value, list(typed))
        if grown.is_too_large:
            return False
        self.run = with_known_secrets(grown, self.turn_context)
        return True

    def show(self, key: str, shown: Any) -> None:
        """Store the masked copy of a stored value, which texts and the history read."""
        is_secret = key in self.run.skill.definition.sensitive_keys
        shown_data = {**self.run.shown_data, key: MASK if is_secret else shown}
        self.run = self.run.but(shown_data=shown_data)

    def go_to(self, step_id: str | None) -> Next:
        if step_id is None:
            return self.end("finished")
        step = self.run.skill.definition.steps_by_id.get(step_id)
        return step or self.end("broken_definition", f'There is no step "{step_id}".')

    def refuse(self, step: Step, because: events.Obstacle, reason: EndReason, detail: str) -> Next:
        """Record that the step cannot be carried out, and fail it."""
        self.events.append(events.StepRefused(step_id=step.id, because=because, detail=detail))
        return self.fail(step, reason, detail)

    def fail(self, step: Step, reason: EndReason, detail: str) -> Next:
        """Take the step's failure exit. If it has none, the run fails for this reason."""
        if (target := step.exits.get("on_failure_step_id")) is None:
            return self.end(reason, f'At step "{step.id}": {detail}')
        return self.go_to(target)

    def end(self, reason: EndReason, detail: str | None = None) -> Next:
        run = self.run = self.run.ended(reason, detail)
        hands_over = run.status == "failed" and not run.returns_to_caller
        if hands_over:
            self.say_phrase("apology")
        elif reason == "cancelled":
            self.say_phrase("cancelled")
        elif reason == "finished" and not (run.returns_to_caller or self._has_spoken):
            self.say_phrase("finished")
        self.events.append(ending_of(run))
        if hands_over:
            transfer = Transfer(code=reason, reason=detail or reason)
            self.events.append(events.HandedOver(transfer=transfer))
        return None

    @property
    def _has_spoken(self) -> bool:
        return any(isinstance(event, events.Said) for event in self.events)


def ending_of(run: Run) -> events.RunEnded:
    assert run.end_reason
    return events.RunEnded(
        run_id=run.id, skill=run.skill.slug, reason=run.end_reason, detail=run.failed_reason
    )
