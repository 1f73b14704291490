"""The options that a question offers in one run, and the buttons that stand for them."""

from collections import defaultdict
from typing import Any

from skills.services.cleaning import to_json
from skills.services.definition import Option, OptionsFrom, Validation
from skills.services.masking import MASK
from skills.services.moment import Moment
from skills.services.paths import dig
from skills.services.placeholders import spell
from skills.services.run import Run


class Offer(Option):
    """Its `value` and `label` are the real ones, by which it can be typed or prefilled."""

    button: Any  # the value that the host is given, and sends back
    caption: str
    item: Any
    shown_item: Any

    @property
    def stored(self) -> Any:
        return self.item


def offers_of(validation: Validation, run: Run, moment: Moment) -> list[Offer]:
    if validation.type == "yes_no":
        return [
            _fixed(Option(value="yes"), moment.phrase("yes"), True, moment),
            _fixed(Option(value="no"), moment.phrase("no"), False, moment),
        ]
    if validation.options_from:
        return _with_distinct_buttons(_from_data(validation.options_from, run, moment))
    return [
        _fixed(option, moment.fill(option.label, run), option.value, moment)
        for option in validation.options
    ]


def _fixed(option: Option, caption: str, item: Any, moment: Moment) -> Offer:
    caption = caption or spell(option.value)
    return Offer.model_construct(
        value=option.value,
        label=(option.label or {}) | {moment.language: caption},
        synonyms=option.synonyms,
        button=option.value,
        caption=caption,
        item=item,
        shown_item=item,
    )


def _from_data(source: OptionsFrom, run: Run, moment: Moment) -> list[Offer]:
    items, shown_items = (
        scope.lookup(source.path) for scope in (moment.scope(run), moment.shown_scope(run))
    )
    if not isinstance(items, list):
        return []
    if not isinstance(shown_items, list):  # the list is part of a sensitive answer
        shown_items = [MASK] * len(items)
    offers = []
    for item, shown in zip(items, shown_items, strict=True):
        if isinstance(value := _part(item, source.value), str | int | float):
            label, button = _part(item, source.label or source.value), _part(shown, source.value)
            button = MASK if button is None else button
            shown_label = _part(shown, source.label or source.value)
            offers.append(
                Offer.model_construct(
                    value=value,
                    label=_translations(label) | {moment.language: _caption(label, value, moment)},
                    synonyms=[],
                    button=button,
                    caption=_caption(shown_label, button, moment),
                    item=item,
                    shown_item=shown,
                )
            )
    return offers


def _with_distinct_buttons(offers: list[Offer]) -> list[Offer]:
    """Different items that share a value, or whose values are masked, are told apart by place."""
    items = defaultdict(set)
    for offer in offers:
        items[spell(offer.button).casefold()].add(to_json(offer.item))
    return [
        offer.model_copy(update={"button": f"{spell(offer.button)} ({place})"})
        if len(items[spell(offer.button).casefold()]) > 1
        else offer
        for place, offer in enumerate(offers, 1)
    ]


def _translations(label: Any) -> dict[str, str]:
    is_text = isinstance(label, dict) and all(isinstance(each, str) for each in label.values())
    return label if is_text else {}


def _caption(label: Any, value: Any, moment: Moment) -> str:
    words = moment.translate(label) if _translations(label) else spell(label)
    return words or spell(value)


def _part(item: Any, path: str | None) -> Any:
    return dig(item, path.split(".")) if path else item
