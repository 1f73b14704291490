"""A question as it stands in one run: what it offers, and what answers it."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import Any

from skills.services import answers
from skills.services.answers import find_answer, is_question, names_of, read_answer
from skills.services.definition import QuestionStep, Validation
from skills.services.definition.validation import is_time
from skills.services.events import AnswerAccepted, Choice
from skills.services.flow.conditions import equal
from skills.services.flow.formats import format_value
from skills.services.flow.options import OfferedOption, options_of
from skills.services.flow.paths import dig
from skills.services.flow.phrases import PHRASES
from skills.services.flow.placeholders import to_text
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.text.language import base_language
from skills.services.text.masking import MASK, SHORT, is_distinctive, mask_cards
from skills.services.text.normalising import bare, fold_digits, normalise

SKIP = "skip"


class Question:
    def __init__(self, step: QuestionStep, run: Run, turn_context: TurnContext) -> None:
        self.step, self._run, self._turn_context = step, run, turn_context
        self._validation = step.input_validation
        self._options = options_of(step.input_validation, run, turn_context)

    @cached_property
    def validation(self) -> Validation:
        """With the options that this run offers."""
        return self._validation.model_copy(update={"options": self._options})

    @cached_property
    def prompt(self) -> str:
        return self._turn_context.fill(self.step.input_prompt, self._run)

    @property
    def label(self) -> str:
        return self._turn_context.fill(self.step.label, self._run).strip()

    @property
    def name(self) -> str:
        """What the customer is to call it. Keys are mostly English, so they serve only there."""
        is_english = base_language(self._turn_context.language) == "en"
        return self.label or (self.step.input_key.replace("_", " ") if is_english else "")

    @property
    def choices(self) -> list[Choice]:
        choices = [Choice(value=option.button, label=option.caption) for option in self._options]
        if self.step.optional and not any(each.value == SKIP for each in choices):
            choices.append(Choice(value=SKIP, label=self._turn_context.phrase("skip")))
        return choices

    @property
    def has_nothing_to_offer(self) -> bool:
        return self._validation.type == "choice" and not self._options

    @property
    def would_take_stray_secret(self) -> bool:
        """Whether the message looks like an earlier sensitive question's answer, not this one's."""
        strays, kind = self._turn_context.secrets.strays, self._validation.type
        if kind == "number":  # an amount may well equal a security code
            strays = [each for each in strays if len(each) > SHORT]
        return bool(strays) and kind in ("text", "number") and not self.step.sensitive

    def is_option(self, text: str) -> bool:
        return self._named(text, bare) is not None

    def is_skip(self, text: str, button: Any) -> bool:
        if not self.step.optional:
            return False
        words = [self._turn_context.phrase("skip"), *PHRASES["skip"].values()]
        if button is not None:
            return button == SKIP and self.read_button(SKIP) is None
        return bare(text) in map(bare, words) and not self.is_option(text)

    def why_rejected(self, text: str) -> str | None:
        why: str | None = self._read(answers.why_rejected, text)
        return why

    def in_words(self, value: Any, shown: Any) -> str:
        """An answer as the customer is told of it, such as "guests: 3"."""
        if self._options:
            words = ", ".join(option.caption for option in self._options_in(value))
        else:
            kind = self._validation.type
            format = kind if kind in ("date", "time") else None
            words = format_value(shown, format, self._turn_context.style)
        return f"{self.name}: {words}" if self.name else words

    def read_text(self, text: str) -> Any:
        """The value to store, or None."""
        is_label = self._validation.type == "yes_no" and not is_question(text)
        if is_label and (option := self._named(text, _without_full_stop)):
            return option.item  # a button's label, which a specialist may have reworded
        value = self._read(read_answer, text)
        if value is None and (vague := self._run.vague_time):
            return answers.read_half_of_day(
                vague, text, self._validation, self._turn_context.locale
            )
        return value

    def read_button(self, value: Any) -> Any:
        """The value to store for the button with this value, or None."""
        exact = [o for o in self._options if type(o.button) is type(value) and o.button == value]
        item = exact[0].item if exact else self._with_value(value)
        return [item] if self._validation.multiple and item is not None else item

    def read_pending(self, value: Any) -> Any:
        """An answer that was read earlier, if it is still valid: options and days change."""
        if self._options:
            return self.read_data(value)
        if self._validation.type == "date" and isinstance(value, str):
            today = self._turn_context.locale.today
            return value if self._validation.allows_day(date.fromisoformat(value), today) else None
        return value

    def prefill(self, answered: Sequence[AnswerAccepted] | None) -> tuple[str, Any] | None:
        """The first path that holds a valid answer, and that answer.

        `answered` is what the turn has stored so far. With None, the message is left out.
        """
        step, scope = self.step, self._turn_context.scope(self._run)
        given = [f"collected_data.{step.input_key}"] if step.input_key in self._run.given else []
        for path in [*given, *step.prefill_from]:
            if path == "message":
                value = None if answered is None else self._find_in_message(answered)
            else:
                value = self.read_data(scope.lookup(path))
            if value is not None:
                return path, value
        return None

    def as_shown(self, value: Any, path: str | None) -> Any:
        """An answer as it may be kept, which goes by where it came from."""
        run, turn_context = self._run, self._turn_context
        if self._options:
            items = [option.shown_item for option in self._options_in(value)]
            return items if self._validation.multiple else items[0]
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
        if not self.step.sensitive and (secrets.is_private or secrets.strays):
            return None
        value = self._read(find_answer, self._turn_context.text_for(self._run))
        if any(
            value == each for key, each in self._run.pending.items() if key != self.step.input_key
        ):
            return None  # the message said that it belongs to another question
        from_message = (each for each in answered if each.prefilled_from in (None, "message"))
        is_new = value is not None and all(self._differs(value, each) for each in from_message)
        return value if is_new else None

    def _differs(self, value: Any, earlier: AnswerAccepted) -> bool:
        """Whether `value` is plainly another part of the message than an earlier answer was."""
        ours = self._validation
        is_reply = earlier.prefilled_from is None and earlier.source is None
        if is_reply and not (ours.extract or ours.type in ("email", "phone")):
            return False  # a reply to one question answers another only with something distinctive
        one = to_text(value).casefold()
        two = to_text(self._run.data.get(earlier.key, earlier.value)).casefold()
        other = self._run.skill.definition.steps_by_id.get(earlier.step_id)
        if not isinstance(
            other, QuestionStep
        ):  # it is of a flow that called this one, or was called
            return one != two
        theirs = other.input_validation
        if any(each.type == "text" and not each.regex for each in (ours, theirs)):
            return one != two  # one of them is the whole message
        is_same_kind = (ours.type, ours.regex) == (theirs.type, theirs.regex)
        return not (is_same_kind or one in two or two in one)

    def _read(self, reader: Callable[..., Any], text: str) -> Any:
        return reader(self.validation, text, self._turn_context.locale, self.prompt)

    def read_data(self, found: Any) -> Any:
        """Data is not typing: a number in it has no separators, and is no option's position."""
        validation = self._validation
        if self._options and validation.multiple:
            items = list(map(self._item_for, found if isinstance(found, list) else [found]))
            return items if items and None not in items else None
        if self._options:
            return self._item_for(found)
        if isinstance(found, bool) or not isinstance(found, str | int | float):
            return None
        is_number = validation.type == "number" and not isinstance(found, str)
        if (is_number or (validation.type == "time" and is_time(found))) and not validation.regex:
            return found if validation.allows(found) else None
        if validation.type == "name":
            validation = validation.model_copy(update={"type": "text"})
        return find_answer(validation, to_text(found), self._turn_context.locale, self.prompt)

    def _item_for(self, found: Any) -> Any:
        item, source = self._with_value(found), self._validation.options_from
        if item is None and isinstance(found, dict) and source and source.value:
            return self._with_value(
                dig(found, source.value.split("."))
            )  # as an earlier list had it
        named = self._named(found, bare) if item is None and isinstance(found, str) else None
        return named.item if named else item

    def _options_in(self, value: Any) -> list[OfferedOption]:
        items = value if self._validation.multiple else [value]
        return [next(option for option in self._options if option.item == item) for item in items]

    def _with_value(self, value: Any) -> Any:
        """The one item that has, or is, this value."""
        items = [o.item for o in self._options if equal(o.value, value) or equal(o.item, value)]
        return items[0] if items and all(item == items[0] for item in items) else None

    def _named(self, text: str, simplify: Callable[[str], str]) -> OfferedOption | None:
        text = simplify(text)
        named = [option for option in self._options if text in map(simplify, names_of(option))]
        return named[0] if len(named) == 1 else None


def _without_full_stop(text: str) -> str:
    return normalise(text).rstrip(".!。 ")
