"""Every type of step is complete. A new type is tested here without being named."""

from datetime import UTC, datetime
from pathlib import Path as FilePath
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints
from uuid import uuid4

import pytest
from pydantic import BaseModel

import skills
from skills.editor.form import skill_form
from skills.editor.graph import graph_of
from skills.editor.labels import STEP_TYPES
from skills.services import state_machine
from skills.services.catalog import SkillVersion
from skills.services.definition import Definition
from skills.services.definition.fields import Path, StepId, Text
from skills.services.definition.steps import STEP_MODELS, BaseStep
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.settings import SpecialistSettings
from skills.services.steps import HANDLERS
from skills.services.validation.parsing import parse

ICONS = FilePath(skills.__file__).parent / "static/skills/icons.svg"
# These are looked up inside each item of a list, not in the run's data.
RELATIVE_PATHS = {"input_validation.options_from.value", "input_validation.options_from.label"}

every_type = pytest.mark.parametrize("name", STEP_MODELS)


class Sample:
    """A step with every field filled in, and the type of each field however deep it lies."""

    def __init__(self, name):
        self.types = {}
        self.data = self._fill(STEP_MODELS[name], [])
        self.definition = parse(Definition, {"name": "Sample", "steps": [self.data]})
        self.step = self.definition.steps[0]

    def fields_of(self, wanted):
        return {field for field, hint in self.types.items() if hint == wanted}

    def _fill(self, hint, at):
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in (Text, Path, StepId, str, Any):
            field = ".".join(at)
            self.types[field] = hint
            return field.replace(".", "_")
        if origin in (Annotated, Union, UnionType):
            # Annotating a Path again merges the two annotations.
            is_path = arguments[:2] == get_args(Path)
            return self._fill(Path if is_path else arguments[0], at)
        if origin is Literal:
            return arguments[0]
        if origin is list:
            return [self._fill(arguments[0], [*at, "0"])]
        if origin is dict:
            return {"a": self._fill(arguments[1], [*at, "a"])}
        if not issubclass(hint, BaseModel):
            return hint(1)
        hints = get_type_hints(hint, include_extras=True)
        data = {name: self._fill(hints[name], [*at, name]) for name in hint.model_fields}
        return data | {name: 1 for name in ("min", "max") if name in data}


def described(spec, at=()):
    """Each field of the editor's form with its description, by the sample's names for them."""
    for field in spec.get("fields", ()):
        yield ".".join((*at, field["key"])), field
        inner = (*at, field["key"], "0") if "of" in field else (*at, field["key"])
        yield from described(field.get("of", field), inner)


def test_every_model_of_a_step_is_in_the_union():
    missing = set(BaseStep.__subclasses__()) - set(STEP_MODELS.values())
    assert not missing, "Add it to Step in skills/services/definition/steps.py."


def test_every_type_has_a_handler():
    assert set(HANDLERS) == set(STEP_MODELS), "See HANDLERS in skills/services/steps/__init__.py."


@every_type
def test_it_has_an_icon(name):
    assert f'<symbol id="{name}"' in ICONS.read_text(), f"Add it to {ICONS}."


@every_type
def test_it_declares_its_texts_paths_and_exits(name):
    sample = Sample(name)
    assert set(sample.step.texts) == sample.fields_of(Text), "Override `texts` in its model."
    assert set(sample.step.reads) == sample.fields_of(Path) - RELATIVE_PATHS, "Override `reads`."
    assert set(sample.step.exits) == sample.fields_of(StepId) - {"id"}, "Override `exits`."


@every_type
def test_it_declares_the_keys_that_it_stores_on_entry(name):
    sample, now = Sample(name), datetime(2026, 3, 4, tzinfo=UTC)
    run = Run("run", SkillVersion("id", "sample", 1, "version", sample.definition), now)
    turn_context = TurnContext(uuid4(), Message(text="Hi"), "en", now, SpecialistSettings())
    run = state_machine.advance(run, state_machine.Start(), turn_context).run
    assert set(run.data) <= set(sample.step.writes.values()), "Override `writes` in its model."
    assert set(run.shown_data) == set(run.data), "Call `active.show` after `active.store`."


@every_type
def test_the_editor_knows_its_fields_keys_and_exits(name):
    assert name in STEP_TYPES, "Add it to STEP_TYPES in skills/editor/labels/steps.py."
    assert set(STEP_TYPES[name].fields) == set(STEP_MODELS[name].model_fields) - {"type"}
    sample = Sample(name)
    (steps,) = (field for field in skill_form()["fields"] if field["key"] == "steps")
    fields = dict(described(steps["types"][name]))
    keys = {field for field, label in fields.items() if label.get("stores")}
    assert keys == set(sample.step.writes), "Give each key's label `stores`."
    exits = {field for field, label in fields.items() if label["widget"] == "step"}
    assert exits == set(sample.step.exits), 'Give each exit\'s label the widget "step".'
    _, *arrows = graph_of({"steps": [sample.data]})["edges"]
    assert len(arrows) == len(exits), "Draw its nested exits in skills/editor/graph.py."
    assert len(arrows) < 2 or all(each["label"] for each in arrows), "Give each exit an `arrow`."
