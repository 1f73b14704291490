"""The shape of some data, and how it is learned from an example."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from skills.services import limits
from skills.services.flow.conditions import kind_of
from skills.services.flow.paths import is_index
from skills.services.flow.placeholders import is_path

# A `choice` is an option's value, or the item that was chosen from a list.
Kind = Literal["any", "text", "number", "yes_no", "date", "time", "choice", "list", "group"]

_ITEMS_READ = 20
# A key such as an email address or an order's number is somebody's data, and no field's name.
_LOOKS_LIKE_DATA = re.compile(r".@|^\d|\d{3}|\d\D+\d+\D+\d|\.")


@dataclass(frozen=True)
class Shape:
    kind: Kind = "any"
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    item: "Shape | None" = None  # of a list
    values: tuple[tuple[Any, str], ...] = ()  # all that an author allows, each with its label
    is_open: bool = False  # it may have fields besides these

    def part(self, name: str) -> "Shape | None":
        """None if it certainly has no such part."""
        if self.kind == "list":
            return (self.item or ANY) if is_index(name) else None
        return self.fields.get(name, ANY if self.kind == "any" or self.is_open else None)

    def at(self, parts: Iterable[str]) -> "Shape":
        shape = self
        for name in parts:
            shape = shape.part(name) or ANY
        return shape

    def walk(self, path: str) -> Iterator[tuple[str, "Shape"]]:
        """Itself and all that is in it, by path. A list's first item stands for the others."""
        yield path, self
        for name, inner in ({"0": self.item} if self.item else self.fields).items():
            yield from inner.walk(f"{path}.{name}")

    def stored(self) -> dict[str, Any]:
        fields = {name: inner.stored() for name, inner in self.fields.items()}
        item = self.item and self.item.stored()
        parts = {"kind": self.kind, "fields": fields, "item": item, "is_open": self.is_open}
        return {name: value for name, value in parts.items() if value}

    @classmethod
    def read(cls, stored: Mapping[str, Any] | None) -> "Shape":
        if not stored:
            return ANY
        fields = {name: cls.read(inner) for name, inner in stored.get("fields", {}).items()}
        item = cls.read(stored["item"]) if "item" in stored else None
        return cls(stored["kind"], fields, item, is_open=stored.get("is_open", False))


ANY = Shape()


def shape_of(*examples: Any) -> Shape:
    """What the examples have between them. Nearer fields come first if there are too many."""
    root: dict[str, Any] = {}
    waiting, room = [(root, list(examples), 0)], limits.SHAPE_FIELDS
    for stored, values, depth in waiting:
        kinds = {_kind_of(value) for value in values if value not in (None, "")}
        is_text = bool(kinds) and kinds <= {"text", "date", "time"}
        stored["kind"] = kind = kinds.pop() if len(kinds) == 1 else "text" if is_text else "any"
        has_room = room > 0 and depth < limits.SHAPE_DEPTH
        if kind == "list" and has_room:
            items = [item for value in values for item in (value or ())[:_ITEMS_READ]]
            waiting.append((stored.setdefault("item", {}), items, depth + 1))
        elif kind == "group":
            by_name = _by_name(filter(None, values))
            names = list(islice(filter(_is_field_name, by_name), room if has_room else 0))
            room -= len(names)
            stored["fields"] = {name: {} for name in names}
            stored["is_open"] = len(names) < len(by_name) or not names
            waiting += [(stored["fields"][name], by_name[name], depth + 1) for name in names]
    return Shape.read(root)


def _by_name(groups: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for group in groups:
        for name, value in group.items():
            found.setdefault(name, []).append(value)
    return found


def _is_field_name(name: str) -> bool:
    is_short = len(name) <= limits.SHAPE_NAME_CHARS
    return is_short and is_path(f"item.{name}") and not _LOOKS_LIKE_DATA.search(name)


def _kind_of(value: Any) -> Kind:
    match value:
        case bool():
            return "yes_no"
        case int() | float():
            return "number"
        case list():
            return "list"
        case dict():
            return "group"
    kind = kind_of(value)
    return kind if kind in ("date", "time") else "text"  # digits in a text may be a code


def updated(old: Shape, new: Shape) -> Shape:
    """The new shape. Where its example had a null or an empty list, the old one still tells."""
    if new.kind == "any":
        return old
    if new.kind != old.kind:
        return new
    fields = {name: updated(old.fields.get(name, ANY), each) for name, each in new.fields.items()}
    return replace(new, fields=fields, item=new.item and updated(old.item or ANY, new.item))


def either(one: Shape, other: Shape) -> Shape:
    """What is known of data that may have one shape or the other."""
    if one is other:
        return one
    fields = {**one.fields, **other.fields}
    fields |= {name: ANY for name, each in one.fields.items() if fields[name] is not each}
    if one.kind != other.kind:
        return Shape("any", fields)
    labels = dict(one.values)
    more = tuple(each for each in other.values if each[0] not in labels)
    values = one.values + more if one.values and other.values else ()
    item = one.item if one.item is other.item else None
    return Shape(one.kind, fields, item, values, one.is_open or other.is_open)
