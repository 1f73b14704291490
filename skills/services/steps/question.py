"""A question step asks, waits for the answer, and stores it or asks again."""

from dataclasses import replace
from typing import Any

from skills.services import events
from skills.services.answers import names_of
from skills.services.definition import Definition, QuestionStep, Validation
from skills.services.definition.checks import check_pattern
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.inputs import Answer, AskAgain, Input
from skills.services.flow.questions import Question
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.validation.findings import Findings

# The fields of a validation that apply to one type of answer only.
_FIELD_TYPES = {
    "min": "number",
    "max": "number",
    "options": "choice",
    "options_from": "choice",
    "prefer": "date",
}


class QuestionHandler(StepHandler[QuestionStep]):
    def enter(self, active: ActiveRun) -> Next:
        question = self._question(active)
        if question.has_nothing_to_offer:
            detail = "there are no options to offer."
            return active.refuse(self.step, "no_options", "broken_definition", detail)
        active.run = replace(active.run, question_id=active.turn_context.new_id("question"))
        if active.run.visits[self.step.id] > 1:
            return self._ask(active)
        answered = [each for each in active.events if isinstance(each, events.AnswerAccepted)]
        path, value = question.prefill(answered) or (None, None)
        return self._ask(active) if value is None else self._accept(active, value, path)

    def resume(self, active: ActiveRun, given: Input) -> Next:
        match given:
            case Answer(value):
                return self._reject(active) if value is None else self._accept(active, value)
            case AskAgain(because):
                active.events.append(events.AskedAgain(step_id=self.step.id, because=because))
                if because == "stray_secret":
                    active.say_phrase("stray_secret")
                return self._ask(active)
        return super().resume(active, given)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        _check_validation(self.step.input_validation, f"{path}.input_validation", findings)

    def _question(self, active: ActiveRun) -> Question:
        return Question(self.step, active.run, active.turn_context)

    def _ask(self, active: ActiveRun) -> Next:
        question = self._question(active)
        active.events.append(events.Said(text=question.prompt, choices=question.choices))
        return None

    def _accept(self, active: ActiveRun, value: Any, path: str | None = None) -> Next:
        step, key = self.step, self.step.input_key
        shown = self._question(active).as_shown(value, path)
        if not active.store(key, value):
            return self._reject(active)
        active.show(key, shown)
        active.events.append(
            events.AnswerAccepted(
                step_id=step.id,
                key=key,
                value=active.run.shown_data[key],
                prefilled_from=path,
                is_sensitive=step.sensitive,
            )
        )
        return active.go_to(step.next_step_id)

    def _reject(self, active: ActiveRun) -> Next:
        step, attempts = self.step, active.run.attempts + 1
        active.run = replace(active.run, attempts=attempts)
        active.events.append(events.AnswerRejected(step_id=step.id, attempt=attempts))
        if attempts >= step.max_attempts:
            detail = f"no valid answer in {step.max_attempts} attempts."
            return active.fail(step, "attempts_exhausted", detail)
        complaint = active.fill(step.input_validation.error_message)
        active.say(complaint or active.turn_context.phrase("invalid_answer"))
        return self._ask(active)


def _check_validation(validation: Validation, path: str, findings: Findings) -> None:
    for field, owner in _FIELD_TYPES.items():
        is_set = getattr(validation, field) != Validation.model_fields[field].default
        if is_set and validation.type != owner:
            message = f'This applies only to the type "{owner}".'
            findings.error(f"{path}.{field}", message, "not_for_answer_type")
    if validation.regex:
        check_pattern(validation.regex, f"{path}.regex", findings)
    elif validation.extract:
        message = "This needs a regex that says what to extract."
        findings.error(f"{path}.extract", message, "extract_needs_regex")
    low, high = validation.min, validation.max
    if low is not None and high is not None and low > high:
        findings.error(f"{path}.min", "The minimum is above the maximum.")
    if validation.options_from:
        if validation.options:
            findings.error(
                f"{path}.options", "Give options or options_from, not both.", "both_options"
            )
    elif validation.type == "choice":
        _check_options(validation, f"{path}.options", findings)


def _check_options(validation: Validation, path: str, findings: Findings) -> None:
    if not validation.options:
        findings.error(path, "A choice needs options.")
    owners: dict[str, int] = {}
    for index, option in enumerate(validation.options):
        findings.require(f"{path}.{index}", str(option.value))
        shared = [name for name in names_of(option) if owners.setdefault(name, index) != index]
        if shared:
            findings.error(
                f"{path}.{index}", f'"{shared[0]}" also means option {owners[shared[0]] + 1}.'
            )
