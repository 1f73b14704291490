"""A skill as JavaScript backends keep it: in camelCase, flat or with its `content` nested."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args, get_origin

from skills.import_export.bundle import errors_at, place
from skills.import_export.labels import slug_of
from skills.import_export.shapes import expected, fields_of, folded, inside
from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.import_export.yaml_reading import is_null, typed
from skills.services import limits
from skills.services.definition import Definition, EscalationRule, RedLine, Trigger
from skills.services.definition.skill import ResponseTemplate
from skills.services.definition.steps import Argument, TransferStep
from skills.services.errors import Invalid, Problem
from skills.services.flow.placeholders import is_path
from skills.services.validation.cleaning import clean, parse_json, to_json

Path = tuple[str | int, ...]

_SWITCHES = ("isenabled", "enabled", "isactive", "active")
_FLAT_TRIGGER = {
    prefix + folded(name): name
    for name in fields_of(Trigger)
    for prefix in ("trigger", "")
    if prefix or name != "description"
}
_SIGNS = {"slug", "content", "trigger", "instructions", "steps", "isenabled"}
_SIGNS |= {name for name in _FLAT_TRIGGER if name.startswith("trigger")}
_SYNONYMS = {ResponseTemplate: {"template": "text", "content": "text"}, RedLine: {"text": "rule"}}
_ONLY_FIELD = {ResponseTemplate: "text", RedLine: "rule"}  # what a plain string stands for
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")
_REFERENCE = re.compile(r'"(\{\{|collected_?[dD]ata\.|context\.|classification\.)')
_PLACEHOLDER = re.compile(r"\{\{([^{}]+)\}\}")


def looks_like_skill(document: object) -> bool:
    return isinstance(document, dict) and any(folded(key) in _SIGNS for key in document)


def read_camel_case(record: dict[str, Any], file_name: str, *path: str | int) -> SkillSet:
    with errors_at(file_name, *path):
        return _Converter(file_name, path).skill_set(record)


class _Converter:
    def __init__(self, file_name: str, path: Path) -> None:
        self._file_name, self._path = file_name, path
        self._warnings: list[Problem] = []
        self._nested: set[str] = set()  # the keys that came from `content`

    def skill_set(self, record: dict[str, Any]) -> SkillSet:
        fields = self._unnested(record)
        slug = fields.pop("slug", None)
        switches = [key for key in fields if folded(key) in _SWITCHES]
        enabled = typed(fields.pop(switches[0]), bool) if switches else None
        if enabled not in (None, True, False):  # 0 and 1, as SQL keeps them, are equal to these
            raise Invalid.at(switches[0], "This must be true or false.")
        flat = {key: fields.pop(key) for key in list(fields) if folded(key) in _FLAT_TRIGGER}
        definition = self._object(fields, Definition, ())
        for key, value in flat.items():
            trigger, name = definition.setdefault("trigger", {}), _FLAT_TRIGGER[folded(key)]
            if not isinstance(trigger, dict) or trigger.get(name):
                raise Invalid.at(key, "The trigger is given both here and under `trigger`.")
            trigger[name] = self._convert(value, inside(Trigger, name), (key,))
        label = slug or definition.get("name")
        if not isinstance(label, str) or not label.strip():
            raise Invalid.at("slug" if slug else "name", "A skill needs a name or a slug, as text.")
        definition = clean(typed({"name": label} | definition, Definition))
        skill = PortableSkill(
            slug_of(str(label)),
            definition,
            None if enabled is None else bool(enabled),
            place(self._file_name, *self._path),
        )
        return SkillSet([skill], self._warnings)

    def _unnested(self, record: dict[str, Any]) -> dict[str, Any]:
        fields = {key: value for key, value in record.items() if not is_null(value)}
        content = fields.pop("content", {})
        if isinstance(content, str) and content.lstrip().startswith("{"):  # a JSON column, as text
            content = parse_json(content, most_values=limits.JSON_VALUES)
        if not isinstance(content, dict):
            raise Invalid.at("content", "This must be an object.")
        self._nested = content.keys() - fields.keys()
        for key, value in content.items():
            if not is_null(value) and fields.setdefault(key, value) != value:
                self._leave_out(("content", key), "the skill has another value for it")
        return fields

    def _convert(self, value: Any, annotation: Any, path: Path) -> Any:
        if annotation == Argument:
            return self._argument(value, path)
        shape = expected(annotation, value)
        if isinstance(value, str) and shape in _ONLY_FIELD:
            return {_ONLY_FIELD[shape]: value}
        if isinstance(value, dict) and fields_of(shape):
            return self._object(value, shape, path)
        if get_origin(shape) is list:
            return self._list(value, inside(shape), path)
        if isinstance(value, dict) and get_origin(shape) is dict:
            present = ((key, item) for key, item in value.items() if not is_null(item))
            if inside(shape) == Argument:
                return {name: self._argument(item, (*path, name)) for name, item in _flat(present)}
            return {key: self._convert(item, inside(shape), (*path, key)) for key, item in present}
        if get_origin(shape) is Literal:
            return next((each for each in get_args(shape) if folded(each) == folded(value)), value)
        if shape is int and (whole := _WHOLE_NUMBER.fullmatch(str(value))):
            return int(whole[1])  # forms and SQL drivers give "5" and 5.0
        return str(value) if shape is str and type(value) is int else value

    def _object(self, value: dict[str, Any], model: Any, path: Path) -> dict[str, Any]:
        names = {folded(name): name for name in fields_of(model)} | _SYNONYMS.get(model, {})
        result: dict[str, Any] = {}
        for key, item in value.items():
            name = names.get(folded(key))
            if is_null(item) and name != "value":
                continue
            if name is None:
                self._leave_out((*path, key), "a skill has no such field")
            elif name in result:
                raise Invalid.at(".".join(map(str, (*path, key))), f'"{name}" is given twice.')
            elif item != "" or not name.endswith("_step_id"):
                result[name] = self._convert(item, inside(model, name), (*path, key))
        # This format's reason is for the customer too. Ours, spelt `transfer_reason`, is not.
        says_reason = model is TransferStep and "transferreason" in map(str.lower, value)
        reason = result.get("transfer_reason")
        if says_reason and _has_words(reason) and not _has_words(result.get("messages")):
            result["messages"] = reason
        return result

    def _list(self, value: Any, annotation: Any, path: Path) -> Any:
        if annotation is ResponseTemplate and isinstance(value, dict):
            value = [{"name": name, "text": text} for name, text in value.items()]
        if not isinstance(value, list):
            return [] if value == {} else value  # an empty JSON column
        items = []
        for index, item in enumerate(value):
            if item is None:
                continue
            converted = self._convert(item, annotation, (*path, index))
            if annotation is EscalationRule and not _can_fire(converted):
                self._leave_out(
                    (*path, index), "a rule needs moves, keywords, intents or conditions"
                )
            else:
                items.append(converted)
        return items

    def _argument(self, value: Any, path: Path) -> Any:
        """A string that can be a path is one, with or without braces. The rest are constants."""
        if not isinstance(value, str):
            return value if _is_constant(value) else {"value": value}
        placeholder = _PLACEHOLDER.fullmatch(value)
        if is_path(source := placeholder[1].strip() if placeholder else value):
            return source
        if _PLACEHOLDER.search(value):
            self._warn(path, "This is sent as it is written: an argument's braces are not filled.")
        return {"value": value}

    def _leave_out(self, path: Path, reason: str) -> None:
        self._warn(path, f"Left out: {reason}.")

    def _warn(self, path: Path, message: str) -> None:
        parent = "content" if path[0] in self._nested else ""
        where = place(self._file_name, *self._path, parent, *path)
        self._warnings.append(Problem(where, message))


def _flat(arguments: Iterable[tuple[Any, Any]]) -> Iterator[tuple[str, Any]]:
    """An object or list that refers to data becomes dotted arguments, its other parts constants."""
    for name, value in arguments:
        is_nested = isinstance(value, dict | list) and not _is_constant(value)
        if is_nested and _refers(value):
            parts = value.items() if isinstance(value, dict) else enumerate(value)
            yield from _flat(
                (f"{name}.{key}", part if _refers(part) else {"value": part}) for key, part in parts
            )
        else:
            yield name, value


def _refers(value: Any) -> bool:
    return _REFERENCE.search(to_json(value)) is not None


def _is_constant(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["value"]


def _has_words(text: object) -> bool:
    translations = text.values() if isinstance(text, dict) else [text]
    return any(each and str(each).strip() for each in translations)


def _can_fire(rule: object) -> bool:
    fields = "moves", "keywords", "intents", "conditions"
    return isinstance(rule, dict) and any(map(rule.get, fields))
