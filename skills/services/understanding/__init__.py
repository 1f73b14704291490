"""Reads a message against all of a flow's questions."""

from collections.abc import Sequence

from skills.services.answers import Locale, find_answer
from skills.services.text.normalising import bare
from skills.services.understanding.reading import Ambiguity, Reading, Slot

__all__ = ["Ambiguity", "Reading", "Slot", "means_the_same", "understand"]


def understand(text: str, slots: Sequence[Slot], open_id: str | None, locale: Locale) -> Reading:
    """`open_id` is None for an opening message."""
    text = bare(text).removeprefix("no, ").removeprefix("yes, but ")
    fits = {
        slot.id: value
        for slot in slots
        if slot.validation.type not in ("yes_no", "name")
        and (value := find_answer(slot.validation, text, locale, slot.prompt)) is not None
    }
    if len(fits) > 1:
        return Reading(ambiguous=[Ambiguity(text, fits)])
    changed = {
        slot.id: fits[slot.id] for slot in slots if fits.get(slot.id, slot.value) != slot.value
    }
    return Reading(changed)


def means_the_same(text: str, locale: Locale) -> bool:
    return "same" in bare(text).split()
