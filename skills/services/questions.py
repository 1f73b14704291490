"""A question as it stands in one run: what it offers, and what answers it."""

from typing import Any

from skills.services.answers import names_of, read_answer
from skills.services.conditions import equal
from skills.services.definition import Option, OptionsFrom, QuestionStep, Validation
from skills.services.events import Choice
from skills.services.moment import Moment
from skills.services.paths import dig
from skills.services.placeholders import spell
from skills.services.run import Run
from skills.services.text import bare


class _Offer(Option):
    shown: str
    item: Any
    unmasked: Any  # the value, even where a secret in it is hidden

    @property
    def stored(self) -> Any:
        return self.item


class Question:
    def __init__(self, step: QuestionStep, run: Run, moment: Moment) -> None:
        self._step, self._run, self._moment = step, run, moment
        self._offers = self._make_offers(step.input_validation)

    @property
    def choices(self) -> list[Choice]:
        return [Choice(value=offer.value, label=offer.shown) for offer in self._offers]

    @property
    def has_nothing_to_offer(self) -> bool:
        return self._step.input_validation.type == "choice" and not self._offers

    def is_option(self, text: str) -> bool:
        return self._named(text) is not None

    def read_text(self, text: str) -> Any:
        """The value to store, or None."""
        validation = self._step.input_validation
        if validation.type == "yes_no" and (offer := self._named(text)):
            return offer.item  # a button's label, which a specialist may have reworded
        offered = validation.model_copy(update={"options": self._offers})
        return read_answer(offered, text, self._moment.locale)

    def read_button(self, value: Any) -> Any:
        """The value to store for the option with this value, or None."""
        exact = [o for o in self._offers if type(o.value) is type(value) and o.value == value]
        if any(o.unmasked != exact[0].unmasked for o in exact):
            return None  # masking has made two values alike
        alike = (o for o in self._offers if equal(o.unmasked, value) or equal(o.item, value))
        offer = exact[0] if exact else next(alike, None)
        return offer.item if offer else None

    def prefill(self) -> tuple[str, Any] | None:
        """The first path that holds a valid answer, and that answer."""
        step, scope = self._step, self._moment.scope(self._run)
        given = [f"collected_data.{step.input_key}"] if step.input_key in self._run.given else []
        for path in [*given, *step.prefill_from]:
            found = scope.lookup(path)
            value = self.read_text(found) if path == "message" else self._read_data(found)
            if value is not None:
                return path, value
        return None

    def _read_data(self, found: Any) -> Any:
        """Data is not typing: a number in it has no separators, and is no option's position."""
        validation = self._step.input_validation
        if self._offers:
            chosen = self.read_button(found)
            offer = self._named(found) if chosen is None and isinstance(found, str) else None
            return offer.item if offer else chosen
        if isinstance(found, bool) or not isinstance(found, str | int | float):
            return None
        if validation.type == "number" and not isinstance(found, str) and not validation.regex:
            return found if validation.allows(found) else None
        return self.read_text(spell(found))

    def _named(self, text: str) -> _Offer | None:
        text = bare(text)
        named = [offer for offer in self._offers if text in map(bare, names_of(offer))]
        return named[0] if len(named) == 1 else None

    def _make_offers(self, validation: Validation) -> list[_Offer]:
        moment = self._moment
        if validation.type == "yes_no":
            return [
                self._offer("yes", moment.phrase("yes"), True),
                self._offer("no", moment.phrase("no"), False),
            ]
        if validation.options_from:
            return self._offers_from(validation.options_from)
        return [
            self._offer(option.value, moment.fill(option.label, self._run), option.value, option)
            for option in validation.options
        ]

    def _offers_from(self, source: OptionsFrom) -> list[_Offer]:
        items = self._moment.scope(self._run).lookup(source.path)
        if not isinstance(items, list):
            return []
        offers = []
        for item, shown in zip(items, self._run.hidden_in(items), strict=True):
            value, label = _part(shown, source.value), _part(shown, source.label or source.value)
            if not isinstance(value, str | int | float):
                continue
            is_text = isinstance(label, dict) and all(isinstance(v, str) for v in label.values())
            if is_text:
                names = Option.model_construct(value=value, label=label)
                offer = self._offer(value, self._moment.translate(label), item, names)
            else:
                offer = self._offer(value, spell(label), item)
            offers.append(offer if shown == item else _knowing_its_real_names(offer, source))
        return offers

    def _offer(self, value: Any, shown: str, item: Any, names: Option | None = None) -> _Offer:
        shown = shown or spell(value)
        labels, synonyms = (names.label or {}, names.synonyms) if names else ({}, [])
        return _Offer.model_construct(
            value=value,
            label=labels | {self._moment.language: shown},
            synonyms=synonyms,
            shown=shown,
            item=item,
            unmasked=value,
        )


def _knowing_its_real_names(offer: _Offer, source: OptionsFrom) -> _Offer:
    """An option that is shown masked can still be typed, or prefilled, as it really is."""
    value, label = _part(offer.item, source.value), _part(offer.item, source.label or source.value)
    names = [value, *(label.values() if isinstance(label, dict) else [label])]
    return offer.model_copy(update={"unmasked": value, "synonyms": list(map(spell, names))})


def _part(item: Any, path: str | None) -> Any:
    return dig(item, path.split(".")) if path else item
