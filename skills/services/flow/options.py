"""The options that a question offers in one run, and the buttons that stand for them."""

from collections import defaultdict
from typing import Any

from skills.services import limits
from skills.services.definition import Option, OptionsFrom, Validation
from skills.services.flow.formats import format_value
from skills.services.flow.paths import dig
from skills.services.flow.placeholders import to_text
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.text.masking import MASK
from skills.services.validation.cleaning import to_json


class OfferedOption(Option):
    """Its `value` and `label` are the real ones, by which it can be typed or prefilled."""

    button: Any  # the value that the host is given, and sends back
    caption: str
    item: Any
    shown_item: Any

    @property
    def stored(self) -> Any:
        return self.item


def options_of(validation: Validation, run: Run, turn_context: TurnContext) -> list[OfferedOption]:
    if validation.type == "yes_no":
        return [
            _fixed(Option(value="yes"), turn_context.phrase("yes"), True, turn_context),
            _fixed(Option(value="no"), turn_context.phrase("no"), False, turn_context),
        ]
    if validation.options_from:
        return _with_distinct_buttons(_from_data(validation.options_from, run, turn_context))
    captions = turn_context.fill_each((option.label for option in validation.options), run)
    return [
        _fixed(option, caption, option.value, turn_context)
        for option, caption in zip(validation.options, captions, strict=True)
    ]


def has_too_many(validation: Validation, run: Run, turn_context: TurnContext) -> bool:
    source = validation.options_from
    items = source and turn_context.scope(run).lookup(source.path)
    return isinstance(items, list) and len(items) > limits.OPTIONS_FROM_DATA


def _fixed(option: Option, caption: str, item: Any, turn_context: TurnContext) -> OfferedOption:
    caption = caption or to_text(option.value)
    return OfferedOption.model_construct(
        value=option.value,
        label=(option.label or {}) | {turn_context.language: caption},
        synonyms=option.synonyms,
        button=option.value,
        caption=caption,
        item=item,
        shown_item=item,
    )


def _from_data(source: OptionsFrom, run: Run, turn_context: TurnContext) -> list[OfferedOption]:
    items = turn_context.scope(run).lookup(source.path)
    shown_items = turn_context.shown_scope(run).lookup(source.path)
    if not isinstance(items, list) or len(items) > limits.OPTIONS_FROM_DATA:
        return []
    if not isinstance(shown_items, list):  # the list is part of a sensitive answer
        shown_items = [MASK] * len(items)
    offers = []
    label_path = source.label_in(turn_context.language, turn_context.settings.default_language)
    by_language = source.label if isinstance(source.label, dict) else {}
    for item, shown in zip(items, shown_items, strict=True):
        if isinstance(value := _part(item, source.value), str | int | float):
            label, button = _part(item, label_path), _part(shown, source.value)
            button = MASK if button is None else button
            shown_label = _part(shown, label_path)
            offers.append(
                OfferedOption.model_construct(
                    value=value,
                    label=_translations(label)
                    | {tag: to_text(_part(item, path)) for tag, path in by_language.items()}
                    | {turn_context.language: _caption(label, value, turn_context)},
                    synonyms=[],
                    button=button,
                    caption=_caption(shown_label, button, turn_context),
                    item=item,
                    shown_item=shown,
                )
            )
    return offers


def _with_distinct_buttons(offers: list[OfferedOption]) -> list[OfferedOption]:
    """Different items that share a value, or whose values are masked, are told apart by place."""
    items = defaultdict(set)
    for offer in offers:
        items[to_text(offer.button).casefold()].add(to_json(offer.item))
    return [
        offer.model_copy(update={"button": f"{to_text(offer.button)} ({place})"})
        if len(items[to_text(offer.button).casefold()]) > 1
        else offer
        for place, offer in enumerate(offers, 1)
    ]


def _translations(label: Any) -> dict[str, str]:
    is_text = isinstance(label, dict) and all(isinstance(each, str) for each in label.values())
    return label if is_text else {}


def _caption(label: Any, value: Any, turn_context: TurnContext) -> str:
    if _translations(label):
        return turn_context.translate(label) or to_text(value)
    return format_value(label, None, turn_context.style) or to_text(value)


def _part(item: Any, path: str | None) -> Any:
    return dig(item, path.split(".")) if path else item
