"""What can be said of a field, a type of step and a section of a form."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Variant:
    label: str
    widget: str


@dataclass(frozen=True)
class Label:
    label: str
    help: str = ""
    widget: str = ""  # where the field's type does not imply the right one
    rare: bool = False  # folded away
    fold: str = ""  # a standard phrase is folded away under this heading
    half: bool = False  # shares its line
    leads: bool = False  # starts a line
    only: tuple[str, ...] = ()  # shown for these values of its object's `type` alone
    unless: str = ""  # not shown, if it is empty, while its object has this other field
    variants: Mapping[str, Variant] = field(default_factory=dict)  # by its object's `type`
    item: str = ""  # what one of a list is called
    empty: str = ""  # what an empty field means
    names: Mapping[str, str] = field(default_factory=dict)  # of its choices
    identifies: bool = False  # says which list item this is, so typing over it may replace the item
    # The rest are for the fields of steps.
    summary: bool = False  # the first such field that is filled in stands for the step
    arrow: str = ""  # what the diagram writes on this exit, if the step has several
    stores: str = ""  # the field is a key of the collected data, and this describes its value
    new_key: str = ""  # the key that a new step starts with

    def for_type(self, type_name: object) -> "Label":
        variant = self.variants.get(str(type_name))
        return replace(self, label=variant.label, widget=variant.widget) if variant else self


@dataclass(frozen=True)
class StepType:
    label: str
    help: str
    fields: Mapping[str, Label]


@dataclass(frozen=True)
class Section:
    title: str
    help: str
    fields: Mapping[str, Label]
    kind: str = ""  # shown for this kind of skill, and wherever it holds something
