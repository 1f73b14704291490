"""Two values of a field, compared by their shape, so that a new field needs no code here."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from rapidfuzz.distance import Levenshtein

from skills.editor.diff.naming import item_name, joined, key_name, labels_of, spelled
from skills.editor.diff.texts import Mark, Piece, compare_texts
from skills.editor.labels import Label
from skills.services.definition import Condition, Constant
from skills.services.definition.steps import Assignment

ABSENT: Any = object()  # the other side of something that was added or removed
_ONE_VALUE = (Assignment, Condition, Constant)  # models that read best in one piece
_NOT_PROSE = ("step", "tool", "flow", "path", "arguments", "time")


@dataclass(frozen=True)
class Change:
    label: str
    shape: Literal["text", "chips", "value"]
    pieces: list[Piece]


@dataclass(frozen=True)
class Comparer:
    step_titles: Mapping[str, str]

    def fields(
        self, old: Any, new: Any, place: str = "", skip: Collection[str] = ()
    ) -> Iterator[Change]:
        """Of two models of one class. Beside an absent one, defaults are not worth a word."""
        latest = new if isinstance(new, BaseModel) else old
        model, type_name = type(latest), getattr(latest, "type", None)
        for key, label in labels_of(model).items():
            if key in skip:
                continue
            before, after = getattr(old, key, ABSENT), getattr(new, key, ABSENT)
            default = model.model_fields[key].default
            if before is ABSENT or after is ABSENT:
                before, after = (
                    ABSENT if _same(each, default) else each for each in (before, after)
                )
            yield from self._values(before, after, label.for_type(type_name), place)

    def _values(self, old: Any, new: Any, label: Label, place: str) -> Iterator[Change]:
        if _same(old, new):
            return
        name = joined(place, label.label)
        present = [each for each in (old, new) if each is not ABSENT and each is not None]
        if not present:
            return
        if all(map(_has_fields, present)):
            yield from self.fields(old, new, name)
        elif all(isinstance(each, dict) for each in present):
            before, after = (each if isinstance(each, dict) else {} for each in (old, new))
            for key in before | after:
                inner = Label(key_name(label, key), widget=label.widget)
                yield from self._values(
                    before.get(key, ABSENT), after.get(key, ABSENT), inner, name
                )
        elif all(isinstance(each, list) for each in present):
            olds, news = (each if isinstance(each, list) else [] for each in (old, new))
            if all(map(_has_fields, olds + news)):
                yield from self._items(olds, news, label, place)
            else:
                yield _chips(name, olds, news, label)
        elif _is_prose(label) and all(isinstance(each, str) for each in present):
            texts = (each if isinstance(each, str) else "" for each in (old, new))
            yield Change(name, "text", compare_texts(*texts))
        else:
            sides: list[tuple[Mark, Any]] = [("removed", old), ("added", new)]
            pieces = [Piece(mark, self._word(v, label)) for mark, v in sides if v is not ABSENT]
            yield Change(name, "value", pieces)

    def _items(self, old: list[Any], new: list[Any], label: Label, place: str) -> Iterator[Change]:
        for edit in Levenshtein.opcodes(list(map(_key, old)), list(map(_key, new))):
            if edit.tag == "equal":
                continue
            pairs = zip_longest(
                old[edit.src_start : edit.src_end],
                new[edit.dest_start : edit.dest_end],
                fillvalue=ABSENT,
            )
            start = edit.src_start if edit.tag == "delete" else edit.dest_start
            for index, (before, after) in enumerate(pairs, start):
                name = joined(place, item_name(label, index))
                blank = Piece("removed" if after is ABSENT else "added", "Left empty")
                changes = list(self.fields(before, after, name))
                yield from changes or [Change(name, "value", [blank])]

    def _word(self, value: Any, label: Label) -> str:
        if value is None:
            return label.empty or "Not set"
        if isinstance(value, bool) and label.names:
            return label.names[json.dumps(value)]
        if isinstance(value, str) and label.widget != "scalar":
            return (self.step_titles if label.widget == "step" else label.names).get(value, value)
        return spelled(value)


def _chips(name: str, old: list[Any], new: list[Any], label: Label) -> Change:
    before, after = (
        [label.names.get(each, each) if isinstance(each, str) else spelled(each) for each in side]
        for side in (old, new)
    )
    shared = set(before) & set(after)
    pieces = [Piece("removed", each) for each in before if each not in shared]
    pieces += [Piece("added", each) for each in after if each not in shared]
    if pieces:
        return Change(name, "chips", pieces)
    return Change(joined(name, "Order"), "text", compare_texts(", ".join(before), ", ".join(after)))


def _has_fields(value: object) -> bool:
    return isinstance(value, BaseModel) and not isinstance(value, _ONE_VALUE)


def _is_prose(label: Label) -> bool:
    return not label.names and label.widget not in _NOT_PROSE


def _same(old: object, new: object) -> bool:
    """To Python, `True` equals `1`."""
    return old is new or (old == new and _key(old) == _key(new))


def _key(value: object) -> str:
    return json.dumps(to_jsonable_python(value), sort_keys=True)
