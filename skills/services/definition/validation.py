from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from skills.services.definition.fields import Number, Path, Pattern, Scalar, Term, Text
from skills.services.validation.parsing import Strict

AnswerType = Literal["text", "name", "email", "phone", "number", "choice", "yes_no", "date", "time"]
Days = Annotated[int, Field(ge=-50_000, le=50_000)]  # counted from today


class Option(Strict):
    value: Scalar
    label: Text | None = None
    synonyms: list[Term] = []

    @property
    def stored(self) -> Any:
        """What choosing it stores."""
        return self.value


class OptionsFrom(Strict):
    """A list in the data, with the paths of each item's value and label inside the item."""

    path: Path
    value: Path | None = None  # the item itself
    label: Path | None = None  # the value


def _expand_option(value: object) -> object:
    return {"value": value, "label": value} if isinstance(value, str) else value


class Validation(Strict):
    """What a question accepts."""

    type: AnswerType = "text"
    regex: Pattern | None = None
    extract: bool = False
    error_message: Text | None = None
    min: Number | None = None
    max: Number | None = None
    options: list[
        Annotated[Option, BeforeValidator(_expand_option, json_schema_input_type=str | Option)]
    ] = []
    options_from: OptionsFrom | None = None
    multiple: bool = False
    min_days: Days | None = None
    max_days: Days | None = None
    prefer: Literal["future", "past"] = "future"

    def allows(self, number: float) -> bool:
        return (self.min is None or number >= self.min) and (self.max is None or number <= self.max)
