"""YAML in which a scalar is the text that was typed, until a model says that it is not.

PyYAML's own loaders do not serve: `SafeLoader` reads `no` as false and `007` as 7, and
`BaseLoader` cannot tell the number `5` from the text `'5'` in a condition.
"""

import re
from typing import Any

import yaml

from skills.import_export.decoding import most_values_in
from skills.import_export.shapes import expected, fields_of, inside, takes_null
from skills.services import limits
from skills.services.definition import Option
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean, clean_text

_TAG = "tag:yaml.org,2002:"
_TYPE_TAGS = {f"{_TAG}{name}" for name in ("int", "float", "bool", "null")}
_OTHER_TAGS = {None, "!", *(f"{_TAG}{name}" for name in ("str", "seq", "map", "timestamp"))}
_NODE_WEIGHT = 20  # in characters
_HINTS = {
    "\xa0": "It has no-break spaces, which YAML reads as letters.",
    "\n\t": "Indent with spaces, not tabs.",
    "\n```": "Remove the ``` lines around it.",
}

_NULLS = ("", "~", "null", "Null", "NULL")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,19})(?P<fraction>(\.[0-9]+)?([eE][-+]?[0-9]+)?)")


class Unquoted(str):
    """A scalar without quotes, whose type depends on where it stands."""


def parse_yaml(text: str, file_name: str) -> list[Any]:
    """The text's documents. Pass each through `typed`."""
    text = clean_text(text)
    try:
        return _Builder(text, file_name).documents()
    except yaml.MarkedYAMLError as error:
        where = f"{file_name}, line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = "".join(f" {advice}" for sign, advice in _HINTS.items() if sign in f"\n{text}")
        raise Invalid.at(where or file_name, f"This is not valid YAML: {cause}.{hint}") from None
    except yaml.YAMLError as error:
        cause = str(error).partition("\n")[0]
        raise Invalid.at(file_name, f"This is not valid YAML: {cause}.") from None


def typed(value: Any, annotation: Any) -> Any:
    """`value` with each unquoted scalar read as the type that belongs in its place."""
    shape = expected(annotation, value)
    if isinstance(value, list):
        return [typed(item, inside(shape)) for item in value]
    if isinstance(value, dict):
        return _typed_object(value, shape)
    if not isinstance(value, Unquoted):
        return value
    if shape is bool:
        return _SWITCHES.get(value.lower(), str(value))
    if shape is int and re.fullmatch(r"[-+]?[0-9]{1,20}", value):
        return int(value)
    return as_json(value) if shape in (Any, float) else str(value)


def as_text(value: Any) -> Any:
    """`value` with every scalar as text, or None where nothing was typed."""
    if isinstance(value, list):
        return [as_text(item) for item in value]
    if isinstance(value, dict):
        return {key: as_text(item) for key, item in value.items()}
    return (str(value) or None) if isinstance(value, Unquoted) else value


def as_json(text: str) -> Any:
    """Where any type will do, only JSON's spellings count, so `no` and `007` are text."""
    if text in _NULLS:
        return None
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if number := _NUMBER.fullmatch(text):
        return float(text) if number["fraction"] else int(text)
    return str(text)


def is_null(value: object) -> bool:
    return value is None or (isinstance(value, Unquoted) and value in _NULLS)


def _typed_object(value: dict[str, Any], shape: Any) -> dict[str, Any]:
    fields = fields_of(shape)
    result: dict[str, Any] = {}
    for key, item in value.items():
        field = fields.get(key)
        if field and isinstance(item, Unquoted) and is_null(item):
            if takes_null(field):
                result[key] = None
                continue
            if not item or not field.is_required():
                continue
        result[key] = typed(item, inside(shape, key))
    # Customers see an option's value, so 1.10 must not turn into 1.1.
    if shape is Option and type(result.get("value")) is float:
        spelling = value["value"]
        if isinstance(spelling, Unquoted) and spelling.endswith("0") and not _is_plain(spelling):
            result["value"] = str(spelling)
    return result


def _is_plain(number: str) -> bool:
    return "e" in number.lower() or repr(float(number)) == number


class _Builder:
    """Builds from the parser's events, to refuse depth and aliases before they cost anything."""

    def __init__(self, text: str, file_name: str) -> None:
        self._events = yaml.parse(text, yaml.CSafeLoader)
        self._file_name = file_name
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._weight = self._values = 0
        self._most_values = most_values_in(text)
        self._may_repeat = min(limits.YAML_ALIAS_GROWTH * len(text), limits.YAML_ALIAS_CHARS)

    def documents(self) -> list[Any]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        documents = [self._node(next(self._events), 0) for _ in starts]
        for document in documents:
            try:
                clean(document)  # aliases can nest deeper than the text does
            except Invalid as invalid:
                raise Invalid.at(self._file_name, invalid.problems[0].message) from None
        return [document for document in documents if not is_null(document)]

    def _node(self, event: Any, depth: int) -> Any:
        self._values += 1
        if self._values > self._most_values:
            most = self._most_values
            raise self._invalid(event, f"A file of this size may hold at most {most:,} values.")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag not in _OTHER_TAGS and event.tag not in _TYPE_TAGS:
            raise self._invalid(event, f"The tag {event.tag} is not supported. Quote the text.")
        if depth > limits.JSON_DEPTH:
            raise self._invalid(event, f"YAML may be nested at most {limits.JSON_DEPTH} deep.")
        before = self._weight
        self._weight += _NODE_WEIGHT
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            unquoted = event.tag in _TYPE_TAGS or not (event.style or event.tag)
            value = Unquoted(event.value) if unquoted else clean_text(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._node(item, depth + 1))
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._weight - before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._invalid(event, f"The alias *{event.anchor} names nothing before it.")
        value, weight = self._anchors[event.anchor]
        self._weight += weight
        self._may_repeat -= weight
        if self._may_repeat < 0:
            raise self._invalid(event, "The aliases in this file expand past the limit.")
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            self._values -= 1  # a key is no value
            key = self._node(event, depth)
            if not isinstance(key, str):
                raise self._invalid(event, "A key must be text. Quote a text that starts with {{.")
            value = self._node(next(self._events), depth)
            if isinstance(key, Unquoted) and key == "<<":
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise self._invalid(event, "Only an object can be merged with <<.")
                    for name, item in source.items():
                        merged.setdefault(name, item)
            elif key in own:
                raise self._invalid(event, f'The key "{key[:100]}" is given twice.')
            else:
                own[str(key)] = value
        return merged | own

    def _invalid(self, event: Any, message: str) -> Invalid:
        return Invalid.at(f"{self._file_name}, line {event.start_mark.line + 1}", message)
