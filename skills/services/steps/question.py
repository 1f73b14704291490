"""A question step asks, waits for the answer, and stores it or asks again."""

from skills.services import events, limits
from skills.services.answers.checks import check_validation
from skills.services.definition import Definition, QuestionStep
from skills.services.flow import follow_ups, pending
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.formats import format_value
from skills.services.flow.inputs import Answer, AskAgain, DontKnow, Input
from skills.services.flow.known_answers import Known, known_answer, remembered_answer
from skills.services.flow.options import has_too_many
from skills.services.flow.questions import Question
from skills.services.flow.turn_context import TurnContext
from skills.services.settings import SpecialistSettings
from skills.services.steps.base import StepHandler
from skills.services.validation.findings import Findings


class QuestionHandler(StepHandler[QuestionStep]):
    def enter(self, active: ActiveRun) -> Next:
        question, turn_context = self._question(active), active.turn_context
        if question.has_nothing_to_offer:
            detail = "there are no options to offer."
            if has_too_many(self.step.input_validation, active.run, turn_context):
                detail = f"there are more options than the limit of {limits.OPTIONS_FROM_DATA:,}."
            return active.refuse(self.step, "no_options", "broken_definition", detail)
        active.run = active.run.but(question_id=turn_context.new_id("question"))
        known, earlier = known_answer(question, active), remembered_answer(question, active)
        active.run = pending.without(active.run, self.step.input_key)
        if known:
            return self._accept(active, question, known)
        if earlier is not None and not active.run.unplaced:
            words = question.in_words(earlier, earlier)
            return active.ask(follow_ups.same_as_before(words, turn_context))
        return self._ask(active, question)

    def resume(self, active: ActiveRun, given: Input) -> Next:
        question = self._question(active)
        match given:
            case Answer(None):
                return self._reject(active, question)
            case Answer(value):
                return self._accept(active, question, Known(value, question.as_shown(value, None)))
            case DontKnow():
                return self._without_an_answer(active, question)
            case AskAgain(because):
                active.events.append(events.AskedAgain(step_id=self.step.id, because=because))
                if because == "half_of_day":
                    active.say_phrase(because)
                    return None
                if because == "stray_secret":
                    active.say_phrase(because)
                return self._ask(active, question)
        return super().resume(active, given)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        check_validation(self.step.input_validation, f"{path}.input_validation", findings)

    def _question(self, active: ActiveRun) -> Question:
        return Question(self.step, active.run, active.turn_context)

    def _ask(self, active: ActiveRun, question: Question) -> Next:
        if follow_up := follow_ups.which_question(active.run, active.turn_context):
            return active.ask(follow_up)
        active.events.append(events.Said(text=question.prompt, choices=question.choices))
        return None

    def _accept(self, active: ActiveRun, question: Question, known: Known) -> Next:
        step, key = self.step, self.step.input_key
        if not active.store(key, known.value, [key] if known.is_customers else []):
            return self._reject(active, question)
        active.show(key, known.shown)
        shown = active.run.shown_data[key]
        name, unconfirmed = f"{active.run.skill.slug}.{key}", dict(active.run.unconfirmed)
        if known.is_unasked:
            words = unconfirmed[name] = question.in_words(known.value, shown)
            if known.is_news:
                active.events.append(events.ValueNoted(key=key, value=shown, words=words))
        elif known.source != "kept":
            unconfirmed.pop(name, None)
            is_reply = known.prefilled_from is None
            if is_reply and step.input_validation.type == "yes_no" and known.value:
                unconfirmed.clear()
        if unconfirmed != active.run.unconfirmed:
            active.run = active.run.but(unconfirmed=unconfirmed)
        active.events.append(
            events.AnswerAccepted(
                step_id=step.id,
                key=key,
                value=shown,
                prefilled_from=known.prefilled_from,
                is_sensitive=step.sensitive,
                source=known.source,
            )
        )
        return active.go_to(step.next_step_id)

    def _without_an_answer(self, active: ActiveRun, question: Question) -> Next:
        if self.step.optional:
            return self._accept(active, question, Known(None, None))
        help_ = active.fill(self.step.help)
        # "Not sure" of a yes or no is hesitation, which earns a second chance even without help.
        can_help = help_.strip() or self.step.input_validation.type == "yes_no"
        if active.run.has_given_help or not can_help:
            detail = "the customer does not know the answer."
            return active.fail(self.step, "attempts_exhausted", detail)
        active.run = active.run.but(has_given_help=True)
        active.say(help_)
        return self.resume(active, AskAgain("move"))

    def _reject(self, active: ActiveRun, question: Question) -> Next:
        step, turn_context, attempts = self.step, active.turn_context, active.run.attempts + 1
        active.run = active.run.but(attempts=attempts, detours=0, follow_up=None)
        active.events.append(events.AnswerRejected(step_id=step.id, attempt=attempts))
        if attempts >= step.max_attempts:
            detail = f"no valid answer in {step.max_attempts} attempts."
            return active.fail(step, "attempts_exhausted", detail)
        complaints = [active.fill(step.input_validation.error_message)]
        # An author cannot name days that move, but can name a fixed range.
        may_name_bounds = step.input_validation.type == "date" or not complaints[0]
        if may_name_bounds and question.why_rejected(turn_context.message.text) == "out_of_bounds":
            complaints.append(self._bounds(turn_context))
        active.say(" ".join(filter(None, complaints)) or turn_context.phrase("invalid_answer"))
        return self._ask(active, question)

    def _bounds(self, turn_context: TurnContext) -> str:
        validation = self.step.input_validation
        bounds = [validation.min, validation.max]
        if validation.type == "date":
            days = validation.day_bounds(turn_context.locale.today)
            bounds = [day and day.isoformat() for day in days]
        first, last = (format_value(each, validation.type, turn_context.style) for each in bounds)
        if first and last:
            return turn_context.phrase("between", first=first, last=last)
        if first:
            return turn_context.phrase("from", first=first)
        return turn_context.phrase("up_to", last=last)
