import re
from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, PlainValidator, Tag

from skills.services import limits
from skills.services.definition.fields import (
    Items,
    Language,
    LongText,
    Path,
    Pattern,
    Scalar,
    Term,
    Text,
)
from skills.services.text.language import resolve
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit

AnswerType = Literal["text", "name", "email", "phone", "number", "choice", "yes_no", "date", "time"]
Days = Annotated[int, Field(ge=-50_000, le=50_000)]  # counted from today

_TIME = "([01][0-9]|2[0-3]):[0-5][0-9]"


def is_time(value: object) -> bool:
    """Whether it is a time of day as it is stored: `HH:MM`."""
    return isinstance(value, str) and re.fullmatch(_TIME, value) is not None


def _bound(value: object) -> object:
    if not is_time(value) and (isinstance(value, bool) or not isinstance(value, int | float)):
        raise ValueError('This must be a number, or a time such as "09:30".')
    return value


Bound = Annotated[
    Any,
    PlainValidator(
        _bound,
        json_schema_input_type=float | Annotated[str, Field(pattern=f"^{_TIME}$", max_length=5)],
    ),
]


class Option(Strict):
    value: Scalar
    label: Text | None = None
    synonyms: Items[Term] = []

    @property
    def stored(self) -> Any:
        """What choosing it stores."""
        return self.value


# One path for every language, or one for each.
LabelPaths = Annotated[
    Annotated[Path, Tag("str")]
    | Annotated[dict[Language, Path], Limit(limits.TRANSLATIONS), Tag("ByLanguage")],
    Discriminator(lambda value: "ByLanguage" if isinstance(value, dict) else "str"),
]


class OptionsFrom(Strict):
    """A list in the data, with the paths of each item's value and label inside the item."""

    path: Path
    value: Path | None = None  # the item itself
    label: LabelPaths | None = None  # the value

    def label_in(self, language: str, default_language: str) -> str | None:
        """The path of what customers read."""
        if isinstance(self.label, dict):
            return resolve(self.label, language, default_language) or self.value
        return self.label or self.value

    @property
    def item_paths(self) -> dict[str, str]:
        """The paths that it reads inside an item, by the field that holds each."""
        labels = self.label if isinstance(self.label, dict) else {"": self.label}
        named = {f"label.{tag}".rstrip("."): path for tag, path in labels.items()}
        return {name: path for name, path in ({"value": self.value} | named).items() if path}


def _expand_option(value: object) -> object:
    return {"value": value, "label": value} if isinstance(value, str) else value


_OptionOrValue = Annotated[
    Option, BeforeValidator(_expand_option, json_schema_input_type=LongText | Option)
]


class Validation(Strict):
    """What a question accepts."""

    type: AnswerType = "text"
    regex: Pattern | None = None
    extract: bool = False
    error_message: Text | None = None
    min: Bound | None = None
    max: Bound | None = None
    options: Annotated[list[_OptionOrValue], Limit(limits.OPTIONS)] = []
    options_from: OptionsFrom | None = None
    multiple: bool = False
    min_days: Days | None = None
    max_days: Days | None = None
    prefer: Literal["future", "past"] = "future"

    def allows(self, value: float | str) -> bool:
        """Whether a number, or a time as `HH:MM`, is within `min` and `max`."""
        # A draft in the test chat may have bounds of the other kind.
        low, high = (
            bound if isinstance(bound, str) == isinstance(value, str) else None
            for bound in (self.min, self.max)
        )
        is_high_enough, is_low_enough = low is None or value >= low, high is None or value <= high
        if isinstance(low, str) and isinstance(high, str) and low > high:  # past midnight
            return is_high_enough or is_low_enough
        return is_high_enough and is_low_enough

    def day_bounds(self, today: date) -> tuple[date | None, date | None]:
        """The first and the last day that it accepts."""
        first, last = (
            None if days is None else today + timedelta(days)
            for days in (self.min_days, self.max_days)
        )
        return first, last

    def allows_day(self, day: date, today: date) -> bool:
        first, last = self.day_bounds(today)
        return (first or day) <= day <= (last or day)
