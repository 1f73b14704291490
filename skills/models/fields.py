import json
from typing import TYPE_CHECKING, Any

from django.db import models

from skills.services.validation.cleaning import to_json

if TYPE_CHECKING:
    _Field = models.Field[Any, Any]
else:
    _Field = models.Field


class JSONTextField(_Field):
    """JSON kept as text. PostgreSQL's jsonb would reorder keys and respell numbers."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else to_json(value)

    def from_db_value(self, value: str | None, *_: object) -> Any:
        try:
            return None if value is None else json.loads(value)
        except ValueError:
            return value  # one damaged row must not take a whole query down

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)
