"""Describes a model as a form, for the browser to draw: its JSON schema joined with the labels."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import phonenumbers
from pydantic import BaseModel

from skills.actions.specialists import SpecialistSpec
from skills.editor import labels
from skills.editor.labels import Label, Section
from skills.services.definition import Definition
from skills.services.flow.phrases import PHRASES

Json = dict[str, Any]

_WIDGETS = {"string": "line", "integer": "number", "number": "number", "boolean": "checkbox"}
_OWN_WIDGETS = {"Condition": "condition", "OpeningHours": "week", "OptionsFrom": "options_from"}


@cache
def skill_form(*, is_plain: bool = False) -> Json:
    """`is_plain` is for a specialist that replies without a model."""
    guidance = {"guidance": labels.PLAIN_GUIDANCE} if is_plain else {}
    return _Describer(Definition).form([guidance.get(each.kind, each) for each in labels.SKILL])


@cache
def specialist_form() -> Json:
    return _Describer(SpecialistSpec).form(labels.SPECIALIST)


class _Describer:
    def __init__(self, model: type[BaseModel]) -> None:
        self._schema = model.model_json_schema()

    def form(self, sections: Sequence[Section]) -> Json:
        every = {key: label for section in sections for key, label in section.fields.items()}
        return {
            **self._object(self._schema, every),
            "sections": [asdict(each) | {"fields": list(each.fields)} for each in sections],
        }

    def _object(self, schema: Json, named: Mapping[str, Label]) -> Json:
        fields = [
            {"key": key, "required": key in schema.get("required", ())}
            | self._field(schema["properties"][key], label)
            for key, label in named.items()
        ]
        return {
            "widget": _OWN_WIDGETS.get(schema["title"], "group"),
            "fields": fields,
            "knownBy": [key for key, label in named.items() if label.identifies],
        }

    def _field(self, schema: Json, label: Label) -> Json:
        ways = schema.get("anyOf", [schema])
        others = [way for way in ways if way.get("type") != "null"]
        return {
            "default": schema.get("default"),
            "nullable": len(others) < len(ways),
            "limit": schema.get("maxLength"),
            **(_special(label) or self._shape(others)),
            **_filled_in(label),
        }

    def _shape(self, ways: list[Json]) -> Json:
        """A string that is allowed beside an object is short for it."""
        schema = ways[-1]
        if "$ref" in schema:
            model = self._model(schema["$ref"])
            part = self._object(model, labels.PARTS[model["title"]])
            return part | {"shorthand": len(ways) > 1}
        if "enum" in schema:
            return {"widget": "select", "choices": schema["enum"]}
        if schema.get("type") == "object":
            return {"widget": "text"}
        if schema.get("type") == "array":
            return self._list(schema["items"])
        return {"widget": _WIDGETS.get(schema.get("type", ""), "value")}

    def _list(self, items: Json) -> Json:
        if "enum" in items:
            return {"widget": "picks", "choices": items["enum"]}
        if items.get("type") == "string":
            return {"widget": "chips"}
        if "discriminator" not in items:
            return {"widget": "list", "of": self._shape(items.get("anyOf", [items]))}
        models = items["discriminator"]["mapping"]
        types = {
            name: self._object(self._model(models[name]), each.fields)
            | {"label": each.label, "help": each.help}
            for name, each in labels.STEP_TYPES.items()
        }
        return {"widget": "steps", "types": types}

    def _model(self, reference: str) -> Json:
        return dict(self._schema["$defs"][reference.rpartition("/")[2]])


def _filled_in(label: Label) -> Json:
    return {key: value for key, value in asdict(label).items() if value}


def _special(label: Label) -> Json:
    """What a widget needs that the schema does not say."""
    match label.widget:
        case "region":
            return {"choices": sorted(phonenumbers.SUPPORTED_REGIONS)}
        case "time_zone":
            return {"choices": sorted(available_timezones() | {"UTC"})}
        case "operands" | "day" | "label_paths":
            return {"widget": label.widget}  # what their widgets draw whole, with no items
        case "phrases":
            fields = [
                _filled_in(label) | {"key": name, "widget": "text", "standard": PHRASES[name]}
                for name, label in labels.PHRASES.items()
            ]
            return {"fields": fields}
    return {}
