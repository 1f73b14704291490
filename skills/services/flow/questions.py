"""A question as it stands in one run: what it offers, and what answers it."""

from collections.abc import Callable, Sequence
from typing import Any

from skills.services.answers import find_answer, is_question, names_of, read_answer
from skills.services.definition import QuestionStep
from skills.services.events import AnswerAccepted, Choice
from skills.services.flow.conditions import equal
from skills.services.flow.options import OfferedOption, options_of
from skills.services.flow.placeholders import to_text
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.text.masking import MASK, SHORT, is_distinctive, mask_cards
from skills.services.text.normalising import bare, fold_digits, normalise


class Question:
    def __init__(self, step: QuestionStep, run: Run, turn_context: TurnContext) -> None:
        self._step, self._run, self._turn_context = step, run, turn_context
        self._validation = step.input_validation
        self._offers = options_of(step.input_validation, run, turn_context)

    @property
    def prompt(self) -> str:
        return self._turn_context.fill(self._step.input_prompt, self._run)

    @property
    def choices(self) -> list[Choice]:
        return [Choice(value=offer.button, label=offer.caption) for offer in self._offers]

    @property
    def has_nothing_to_offer(self) -> bool:
        return self._validation.type == "choice" and not self._offers

    @property
    def would_take_stray_secret(self) -> bool:
        """Whether the message looks like an earlier sensitive question's answer, not this one's."""
        strays, kind = self._turn_context.secrets.strays, self._validation.type
        if kind == "number":  # an amount may well equal a security code
            strays = [each for each in strays if len(each) > SHORT]
        return bool(strays) and kind in ("text", "number") and not self._step.sensitive

    def is_option(self, text: str) -> bool:
        return self._named(text, bare) is not None

    def read_text(self, text: str) -> Any:
        """The value to store, or None."""
        is_label = self._validation.type == "yes_no" and not is_question(text)
        if is_label and (offer := self._named(text, _without_full_stop)):
            return offer.item  # a button's label, which a specialist may have reworded
        return self._read(read_answer, text)

    def read_button(self, value: Any) -> Any:
        """The value to store for the button with this value, or None."""
        exact = [o for o in self._offers if type(o.button) is type(value) and o.button == value]
        return exact[0].item if exact else self._with_value(value)

    def prefill(self, answered: Sequence[AnswerAccepted]) -> tuple[str, Any] | None:
        """The first path that holds a valid answer, and that answer.

        `answered` is what the turn has stored so far.
        """
        step, scope = self._step, self._turn_context.scope(self._run)
        given = [f"collected_data.{step.input_key}"] if step.input_key in self._run.given else []
        for path in [*given, *step.prefill_from]:
            if path == "message":
                value = self._find_in_message(answered)
            else:
                value = self._read_data(scope.lookup(path))
            if value is not None:
                return path, value
        return None

    def as_shown(self, value: Any, path: str | None) -> Any:
        """An answer as it may be kept, which goes by where it came from."""
        run, turn_context = self._run, self._turn_context
        if self._offers:
            return next(offer.shown_item for offer in self._offers if offer.item == value)
        if path not in (None, "message"):
            real = turn_context.scope(run).lookup(path)
            shown = turn_context.shown_scope(run).lookup(path)
            return mask_cards(value) if shown == real else MASK
        # A commonplace secret that is the whole answer is the answer by chance.
        whole = fold_digits(to_text(value)).lower()
        known = turn_context.secrets.known
        return run.mask(
            value, [each for each in known if is_distinctive(each) or each.lower() != whole]
        )

    def _find_in_message(self, answered: Sequence[AnswerAccepted]) -> Any:
        secrets = self._turn_context.secrets
        if not self._step.sensitive and (secrets.is_private or secrets.strays):
            return None
        value = self._read(find_answer, self._turn_context.message.text)
        from_message = (each for each in answered if each.prefilled_from in (None, "message"))
        is_new = value is not None and all(self._differs(value, each) for each in from_message)
        return value if is_new else None

    def _differs(self, value: Any, earlier: AnswerAccepted) -> bool:
        """Whether `value` is plainly another part of the message than an earlier answer was."""
        other = self._run.skill.definition.steps_by_id[earlier.step_id]
        assert isinstance(other, QuestionStep)
        ours, theirs = self._validation, other.input_validation
        if earlier.prefilled_from is None and not (ours.extract or ours.type in ("email", "phone")):
            return False  # a reply to one question answers another only with something distinctive
        one, two = to_text(value).casefold(), to_text(self._run.data[earlier.key]).casefold()
        if any(each.type == "text" and not each.regex for each in (ours, theirs)):
            return one != two  # one of them is the whole message
        is_same_kind = (ours.type, ours.regex) == (theirs.type, theirs.regex)
        return not (is_same_kind or one in two or two in one)

    def _read(self, reader: Callable[..., Any], text: str) -> Any:
        offered = self._validation.model_copy(update={"options": self._offers})
        return reader(offered, text, self._turn_context.locale, self.prompt)

    def _read_data(self, found: Any) -> Any:
        """Data is not typing: a number in it has no separators, and is no option's position."""
        validation = self._validation
        if self._offers:
            chosen = self._with_value(found)
            offer = self._named(found, bare) if chosen is None and isinstance(found, str) else None
            return offer.item if offer else chosen
        if isinstance(found, bool) or not isinstance(found, str | int | float):
            return None
        if validation.type == "number" and not isinstance(found, str) and not validation.regex:
            return found if validation.allows(found) else None
        return self._read(find_answer, to_text(found))

    def _with_value(self, value: Any) -> Any:
        """The one item that has, or is, this value."""
        items = [o.item for o in self._offers if equal(o.value, value) or equal(o.item, value)]
        return items[0] if items and all(item == items[0] for item in items) else None

    def _named(self, text: str, simplify: Callable[[str], str]) -> OfferedOption | None:
        text = simplify(text)
        named = [offer for offer in self._offers if text in map(simplify, names_of(offer))]
        return named[0] if len(named) == 1 else None


def _without_full_stop(text: str) -> str:
    return normalise(text).rstrip(".!。 ")
