"""What each step of a flow stores, and which steps can read it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

from skills.services import limits
from skills.services.definition import (
    CallStep,
    Constant,
    Definition,
    QuestionStep,
    SetStep,
    Step,
    ToolStep,
    Validation,
)
from skills.services.flow import paths
from skills.services.flow.placeholders import to_text
from skills.services.flow.tool_calls import BoundTool
from skills.services.shapes.shape import ANY, Shape, either, shape_of
from skills.services.text.language import resolve

_FAILURE = Shape("group", {"error": Shape("text"), "status": Shape("number"), "body": ANY})
_ANSWERS = {kind: Shape(kind) for kind in ("number", "yes_no", "date", "time")}


@dataclass(frozen=True)
class Surroundings:
    """What a flow's data depends on besides the flow."""

    tools: Mapping[str, BoundTool] = field(default_factory=dict)
    answers: Mapping[str, Shape] = field(default_factory=dict)  # by tool
    flows: Mapping[str, Definition] = field(default_factory=dict)  # the live ones, by slug
    language: str = "en"  # of options' labels


@dataclass(frozen=True)
class Source:
    """A key of the collected data, as one step stores it."""

    key: str
    shape: Shape
    step: Step
    exits: tuple[str | None, ...]  # where the flow goes on with it
    is_failure: bool = False


class FlowData:
    def __init__(
        self,
        definition: Definition,
        surroundings: Surroundings,
        depth: int = 1,
        called: dict[str, dict[str, Shape]] | None = None,
    ) -> None:
        self.definition, self._surroundings, self._depth = definition, surroundings, depth
        self._called = {} if called is None else called  # so that no flow is worked out twice
        self._reached: dict[tuple[str | None, ...], set[str]] = {}
        first = definition.steps[0].id if definition.steps else ""
        self.reachable = definition.reachable_from(first)
        self.by_key: dict[str, list[Source]] = {}
        self._shapes: dict[str, Shape] = {}
        # What is taken from other data comes last, since the list's order is not the flow's.
        for step in sorted(definition.steps, key=_is_derived):
            for source in self._sources_of(step):
                if source.key:
                    self._add(source)

    def _add(self, source: Source) -> None:
        self.by_key.setdefault(source.key, []).append(source)
        if not source.is_failure:
            known = self._shapes.get(source.key, source.shape)
            self._shapes[source.key] = either(known, source.shape)

    def readers(self, source: Source) -> set[str]:
        """The ids of the steps that can come after it."""
        if source.exits not in self._reached:
            onward = (self.definition.reachable_from(each) for each in source.exits if each)
            self._reached[source.exits] = set().union(*onward)
        return self._reached[source.exits]

    def shape_at(self, path: str) -> Shape:
        root, *parts = paths.split(path, "collected_data")
        if root == "collected_data" and parts:
            return self._shapes.get(parts[0], ANY).at(parts[1:])
        return Shape("date") if root == "today" else ANY

    def _sources_of(self, step: Step) -> Iterator[Source]:
        exits = tuple(step.exits.values())
        if isinstance(step, QuestionStep):
            shape = self._answer(step.input_validation)
            yield Source(step.input_key, shape, step, (step.next_step_id,))
        elif isinstance(step, ToolStep):
            key, answer = step.tool_result_key or "", self._surroundings.answers.get(step.tool_name)
            yield Source(key, answer or ANY, step, (step.next_step_id,))
            if step.on_failure_step_id:
                yield Source(key, _FAILURE, step, (step.on_failure_step_id,), is_failure=True)
        elif isinstance(step, CallStep):
            yield Source(step.result_key or "", self._result(step), step, exits)
        elif isinstance(step, SetStep):
            for each in step.assignments:
                is_copy = each.operation == "copy" and each.of
                shape = self._argument(each.of[0]) if is_copy else _ANSWERS["number"]
                yield Source(each.key, shape, step, exits)
        else:
            yield from (Source(key, ANY, step, exits) for key in step.writes.values())

    def _argument(self, source: str | Constant) -> Shape:
        return shape_of(source.value) if isinstance(source, Constant) else self.shape_at(source)

    def _answer(self, validation: Validation) -> Shape:
        if validation.type != "choice":
            return _ANSWERS.get(validation.type, Shape("text"))
        if source := validation.options_from:
            item = self.shape_at(source.path).at(["0"])
            if item.kind == "any":  # all that is known of it is what the question reads
                named = (path.split(".")[0] for path in source.item_paths.values())
                item = Shape(fields=dict.fromkeys(named, ANY), is_open=True)
            one = replace(item, kind="choice") if item.kind in ("any", "group") else item
        else:
            language = self._surroundings.language
            values = (
                (each.value, resolve(each.label or {}, language, language) or to_text(each.value))
                for each in validation.options
            )
            one = Shape("choice", values=tuple(values))
        return Shape("list", item=one, values=one.values) if validation.multiple else one

    def _result(self, step: CallStep) -> Shape:
        flow = self._surroundings.flows.get(step.skill)
        if flow is None or self._depth >= limits.RUNS_PER_THREAD:
            return ANY
        if step.skill not in self._called:
            inner = FlowData(flow, self._surroundings, self._depth + 1, self._called)
            self._called[step.skill] = {
                key: reduce(either, (each.shape for each in sources))
                for key, sources in inner.by_key.items()
            }
        given = {key: self._argument(source) for key, source in step.input.items()}
        return Shape("group", given | self._called[step.skill])


def _is_derived(step: Step) -> bool:
    if isinstance(step, QuestionStep):
        return step.input_validation.options_from is not None
    return isinstance(step, SetStep)
