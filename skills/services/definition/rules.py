from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from skills.services import limits
from skills.services.definition.fields import (
    Items,
    LongText,
    MoveName,
    Name,
    Path,
    Priority,
    Term,
    Text,
)
from skills.services.text.normalising import normalise
from skills.services.validation.parsing import Strict

Operator = Literal["eq", "neq", "gt", "gte", "lt", "lte", "contains", "in", "matches"]
Terms = Annotated[list[Term], Field(max_length=limits.TERMS_PER_SKILL)]


class Condition(Strict):
    field: Path
    operator: Operator
    value: Any = None
    value_from: Path | None = None
    offset_days: Annotated[int, Field(ge=-36_600, le=36_600)] | None = None


def paths_in(conditions: Sequence[Condition], owner: str) -> dict[str, str]:
    """The paths that the conditions of `owner` read, by the field that holds each."""
    return {
        f"{owner}.conditions.{index}.{field}": path
        for index, condition in enumerate(conditions)
        for field, path in (("field", condition.field), ("value_from", condition.value_from))
        if path is not None
    }


class EscalationRule(Strict):
    moves: Items[MoveName] = []
    keywords: Terms = []
    intents: Terms = []
    conditions: Items[Condition] = []
    reason: LongText = ""
    priority: Priority = "MEDIUM"
    team: Name | None = None
    messages: Text | None = None

    @cached_property
    def terms(self) -> list[str]:
        return [normalise(keyword) for keyword in self.keywords]
