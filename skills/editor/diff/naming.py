"""Fields, places and values, called what the editor calls them."""

from collections.abc import Mapping
from typing import Any

from skills.editor import labels
from skills.editor.labels import Label
from skills.services.definition import Condition, Constant
from skills.services.definition.steps import STEP_MODELS, Assignment
from skills.services.flow.paths import dig, is_index
from skills.services.text.language import LANGUAGE_NAMES

_SKILL = {key: label for section in labels.SKILL for key, label in section.fields.items()}
_SPECIALIST = {key: label for each in labels.SPECIALIST for key, label in each.fields.items()}
_SECTIONS = {key: section.title for section in labels.SKILL for key in section.fields}
_OPERATORS = labels.PARTS["Condition"]["operator"].names
_VALIDATION = labels.PARTS["Validation"]
_SIGNS = {"add": " + ", "subtract": " − ", "multiply": " × "}
_STEPS = {name: step_type.fields for name, step_type in labels.STEP_TYPES.items()}
_BY_MODEL = {
    "Definition": _SKILL,
    **labels.PARTS,
    **{model.__name__: _STEPS.get(name, {}) for name, model in STEP_MODELS.items()},
}


def labels_of(model: type[Any]) -> dict[str, Label]:
    """Of all its fields, in the editor's order. One that has no label yet gets its own name."""
    known = _BY_MODEL.get(model.__name__, {})
    unknown = [key for key in model.model_fields if key not in known]
    return {**known, **{key: Label(_unlabelled(key)) for key in unknown}}


def section_of(key: str) -> str:
    return _SECTIONS.get(key, "Other")


def setting_name(key: str) -> str:
    return (_SPECIALIST[key].label if key in _SPECIALIST else "") or _unlabelled(key)


def item_name(label: Label, index: int) -> str:
    return f"{(label.item or label.label).capitalize()} {index + 1}"


def key_name(label: Label, key: str) -> str:
    """A mapping's keys are languages, but for what a tool or a flow is given."""
    return key if label.widget == "arguments" else LANGUAGE_NAMES.get(key, key)


def joined(*names: str) -> str:
    return " › ".join(filter(None, names))


def spelled(value: object) -> str:
    """Strings are quoted, so that the text “7” differs from the number."""
    match value:
        case None:
            return "nothing"
        case bool():
            return "Yes" if value else "No"
        case str():
            return f"“{value}”"
        case list():
            return f"({', '.join(map(spelled, value))})"
        case dict():
            return f"({', '.join(f'{key}: {spelled(item)}' for key, item in value.items())})"
        case Constant():
            return spelled(value.value)
        case Assignment():
            operands = (each if isinstance(each, str) else spelled(each) for each in value.of)
            formula = _SIGNS.get(value.operation, ", ").join(operands)
            counted = "the number of items in " if value.operation == "count" else ""
            return f"{value.key} = {counted}{formula}"
        case Condition():
            days = "" if value.offset_days is None else f" {value.offset_days:+} days"
            other = value.value_from or spelled(value.value)
            return f"{value.field} {_OPERATORS.get(value.operator, value.operator)} {other}{days}"
    return str(value)


def place_of(path: str, draft: Mapping[str, Any]) -> str:
    """Where in the editor a problem is: its section or step, and the field or item in that."""
    first, *rest = path.split(".")
    if first == "steps" and rest and is_index(rest[0]):
        name, step_id, kind = (dig(draft, [first, rest[0], key]) for key in ("name", "id", "type"))
        title = next((each for each in (name, step_id) if each and isinstance(each, str)), "")
        step = f"Step {int(rest[0]) + 1}" + (f", “{title}”" if title else "")
        if rest[1:2] == ["input_validation"]:
            answer_type = dig(draft, [first, *rest[:2], "type"])
            known = {key: each.for_type(answer_type) for key, each in _VALIDATION.items()}
            return joined(step, _field_name(known, rest[2:]))
        return joined(step, _field_name(_STEPS.get(str(kind), {}), rest[1:]))
    if first == "trigger":
        return joined(section_of(first), _field_name(labels.PARTS["Trigger"], rest))
    if first not in _SKILL:
        return _unlabelled(first)
    section = "" if _SKILL[first].label else section_of(first)
    return joined(section, _field_name(_SKILL, [first, *rest]))


def _field_name(known: Mapping[str, Label], path: list[str]) -> str:
    if not path:
        return ""
    label = known.get(path[0]) or Label(_unlabelled(path[0]))
    is_item = label.item and len(path) > 1 and is_index(path[1])
    return item_name(label, int(path[1])) if is_item else label.label


def _unlabelled(key: str) -> str:
    return key.replace("_", " ").capitalize()
