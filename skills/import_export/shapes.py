"""What the definition's models expect at each place in a document that is not yet checked."""

from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic.fields import FieldInfo


def expected(annotation: Any, value: object) -> Any:
    """The one type, of those that `annotation` allows, that `value` is meant as."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return expected(arguments[0], value)
    if origin not in (Union, UnionType):
        return annotation
    options = [expected(each, value) for each in arguments if each is not NoneType]
    if len(options) == 1:
        return options[0]
    return next((option for option in options if _fits(option, value)), Any)


def fields_of(shape: Any) -> dict[str, FieldInfo]:
    """Empty unless `shape` is a model: the keys of other objects are the author's."""
    return getattr(shape, "__pydantic_fields__", {})


def inside(shape: Any, key: str | None = None) -> Any:
    """The annotation of an object's value, or of a list's item."""
    if field := fields_of(shape).get(key or ""):
        return field.annotation
    return get_args(shape)[-1] if get_origin(shape) in (list, dict) else Any


def takes_null(field: FieldInfo) -> bool:
    return field.annotation is Any or NoneType in get_args(field.annotation)


def folded(name: object) -> str:
    """The same for `next_step_id`, `nextStepId` and `NEXT-STEP-ID`."""
    return str(name).replace("_", "").replace("-", "").lower()


def ordered(value: Any, annotation: Any) -> Any:
    """Fields in the models' order and other keys sorted, whatever order the database kept."""
    shape = expected(annotation, value)
    if isinstance(value, list):
        return [ordered(item, inside(shape)) for item in value]
    if not isinstance(value, dict):
        return value
    fields = dict.fromkeys(("id", "type") if "id" in fields_of(shape) else ()) | fields_of(shape)
    keys = [key for key in fields if key in value] + sorted(value.keys() - fields.keys())
    return {key: ordered(value[key], inside(shape, key)) for key in keys}


def _fits(option: Any, value: object) -> bool:
    fields = fields_of(option)
    if not isinstance(value, dict):
        return not fields
    if "type" in fields:
        return folded(value.get("type")) == folded(get_args(fields["type"].annotation)[0])
    return bool(fields)
