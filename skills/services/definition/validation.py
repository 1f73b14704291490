from typing import Annotated, Literal

from pydantic import BeforeValidator

from skills.services.definition.fields import Number, Pattern, Scalar, Term, Text
from skills.services.parsing import Strict

AnswerType = Literal["text", "email", "phone", "number", "choice"]


class Option(Strict):
    value: Scalar
    label: Text | None = None
    synonyms: list[Term] = []


def _expand_option(value: object) -> object:
    return {"value": value, "label": value} if isinstance(value, str) else value


class Validation(Strict):
    """What a question accepts."""

    type: AnswerType = "text"
    regex: Pattern | None = None
    error_message: Text | None = None
    min: Number | None = None
    max: Number | None = None
    options: list[
        Annotated[Option, BeforeValidator(_expand_option, json_schema_input_type=str | Option)]
    ] = []
