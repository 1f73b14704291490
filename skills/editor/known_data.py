"""The data that the editor offers in branches, arguments and texts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from skills.editor.labels import WEEKDAYS
from skills.services import limits
from skills.services.classifying.readers import VALUES
from skills.services.definition import CallStep, Definition, QuestionStep, Step, ToolStep
from skills.services.errors import Invalid
from skills.services.flow.placeholders import is_path
from skills.services.shapes.shape import Shape
from skills.services.shapes.sources import FlowData, Source, Surroundings
from skills.services.validation.parsing import parse

Json = dict[str, Any]


def _one_of(key: str) -> Shape:
    return Shape("text", values=tuple((value, value.capitalize()) for value in VALUES[key]))


_EVERYWHERE = {
    "message": ("The customer's message", Shape("text")),
    "language": ("The customer's language", Shape("text")),
    "thread": ("The conversation's name", Shape("text")),
    "today": ("Today's date", Shape("date")),
    "now.time": ("The time of day", Shape("time")),
    "now.weekday": (
        "The day of the week",
        Shape("text", values=tuple(WEEKDAYS.items())),
    ),
    "now.open": ("Whether you are open", Shape("yes_no")),
    "classification.intent": ("The intent that your bot found", Shape("text")),
    "classification.sentiment": ("The customer's mood", _one_of("sentiment")),
    "classification.urgency": ("How urgent the message is", _one_of("urgency")),
}


def field_of(path: str, shape: Shape) -> Json:
    values = {"values": shape.values[: limits.SHAPE_FIELDS]} if shape.values else {}
    return {"path": path, "kind": shape.kind, **values}


def everywhere() -> list[Json]:
    return [
        field_of(path, shape) | {"about": about} for path, (about, shape) in _EVERYWHERE.items()
    ]


def known_data(draft: Json, surroundings: Surroundings) -> Json:
    """Each source names the step that stores it, and those that can read it, by place in `steps`.

    A step that nothing leads to yet is not in `steps`, and is offered everything.
    """
    definition = _readable_part(draft, surroundings.language)
    data = FlowData(definition, surroundings)
    order = {step.id: at for at, step in enumerate(definition.steps)}
    reachable = data.reachable
    places = {step_id: at for at, step_id in enumerate(sorted(reachable, key=order.__getitem__))}
    every = (source for sources in data.by_key.values() for source in sources)
    groups: dict[tuple[str, bool], Json] = {}
    room = limits.OFFERED_FIELDS
    for source in sorted(every, key=lambda each: order[each.step.id]):
        # A key with a space can stand between braces only after its root.
        path = source.key if is_path(source.key) else f"collected_data.{source.key}"
        found = islice(source.shape.walk(path), min(room, 2 * limits.SHAPE_FIELDS))
        if not (fields := [field_of(*each) for each in found]):
            break
        room = max(0, room - sum(1 + len(each.get("values", ())) for each in fields))
        if (key := (source.step.id, source.is_failure)) not in groups:
            readers = sorted(places[each] for each in data.readers(source) & reachable)
            groups[key] = _about(source, surroundings) | {"readers": readers, "fields": []}
        groups[key]["fields"] += fields
    return {"steps": list(places), "sources": list(groups.values())}


def _about(source: Source, surroundings: Surroundings) -> Json:
    step, about = source.step, {"step": source.step.id, "isFailure": source.is_failure}
    if isinstance(step, QuestionStep):
        prompt = step.input_prompt.get(surroundings.language, "").strip()
        return about | {"title": f"Answer to “{(prompt or step.name or step.id)[:80]}”"}
    if isinstance(step, ToolStep) and source.is_failure:
        return about | {"title": f"If {step.tool_name} failed"}
    if isinstance(step, ToolStep):
        untested = step.tool_name if source.shape.kind == "any" else None
        return about | {"title": f"Result of {step.tool_name or 'a tool'}", "untested": untested}
    if isinstance(step, CallStep):
        flow = surroundings.flows.get(step.skill)
        return about | {"title": f"From “{flow.name if flow else step.skill}”"}
    return about | {"title": f"Set by “{step.name or step.id}”"}


def _readable_part(draft: Json, language: str) -> Definition:
    """A mistake in one step, such as a half-typed number, must not hide the data of the others."""
    written = draft.get("steps")
    steps = written[: limits.STEPS] if isinstance(written, list) else []
    with suppress(Invalid):
        return parse(Definition, {"name": "", "steps": steps}, default_language=language)
    return Definition(name="", steps=[step for each in steps for step in _step(each, language)])


def _step(written: Any, language: str) -> Iterator[Step]:
    """Itself, or else a stand-in that leads where it does."""
    if not isinstance(written, dict):
        return
    for attempt in (written, _stand_in(written)):
        with suppress(Invalid):
            whole = {"name": "", "steps": [attempt]}
            yield parse(Definition, whole, default_language=language).steps[0]
            return


def _stand_in(written: Json) -> Json:
    kept = {name: written.get(name) for name in ("id", "next_step_id", "on_failure_step_id")}
    keys = [value for name, value in written.items() if name.endswith("_key") and value]
    unknown = [{"key": key, "of": [{"value": None}]} for key in keys]
    return kept | {"type": "set", "assignments": unknown}
