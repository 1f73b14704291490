"""Stored turns as they are shown. What no longer parses is left out, and the rest still appears."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from executions.models import Execution, Turn
from executions.runtime.responses import ReplyMessage
from skills.editor.narration import Line, narrate
from skills.models import Article, Version
from skills.services import events
from skills.services.errors import Invalid
from skills.services.events import Event
from skills.services.knowledge import Source

TURNS_EACH_WAY = 25


class StoredReply(BaseModel):
    messages: list[ReplyMessage] = []
    skill_layer: str | None = None
    sources: list[Source] = []

    @classmethod
    def of(cls, turn: Turn) -> "StoredReply":
        try:
            return cls.model_validate(turn.response)
        except ValidationError:
            return cls()


@dataclass(frozen=True)
class ShownTurn:
    turn: Turn
    reply: StoredReply
    pressed: str  # the label of the button that stands in for a text
    lines: list[Line] | None  # None if the trace cannot be read
    started_runs: list[events.RunStarted]  # those that are still kept


@dataclass(frozen=True)
class Transcript:
    turns: list[ShownTurn]
    has_earlier: bool
    has_later: bool
    deleted_articles: set[str]  # the ids of the sources that are gone

    @classmethod
    def around(cls, turns: QuerySet[Turn], asked: QueryDict) -> "Transcript":
        """The turns on either side of the one whose number is `at`; without it, the first ones."""
        at = asked.get("at", "0")
        if not (at.isdecimal() and len(at) < 19):
            raise Invalid.at("", "This link to a message is damaged.")
        before = list(turns.filter(number__lt=int(at)).order_by("-number")[: TURNS_EACH_WAY + 1])
        shown = before[:TURNS_EACH_WAY][::-1]
        room = 2 * TURNS_EACH_WAY - len(shown)
        after = list(turns.filter(number__gte=int(at)).order_by("number")[: room + 1])
        listed, has_earlier = shown + after[:room], len(before) > TURNS_EACH_WAY
        return cls(_shown(listed), has_earlier, len(after) > room, _deleted_articles(listed))


def events_in(trace: object) -> list[Event] | None:
    try:
        return events.TRACE.validate_python(trace)
    except ValidationError:
        return None


def path_in(traces: Iterable[object]) -> list[str]:
    happened = (event for trace in traces for event in events_in(trace) or ())
    return [event.step_id for event in happened if isinstance(event, events.StepEntered)]


def step_names(version: Version) -> dict[str, str]:
    definition = version.read_or_none()
    return {step.id: step.name or step.id for step in definition.steps} if definition else {}


def _shown(turns: list[Turn]) -> list[ShownTurn]:
    traces = [events_in(turn.trace) for turn in turns]
    names = _step_names_by_run(turns, traces) if turns else {}
    shown: list[ShownTurn] = []
    for turn, happened in zip(turns, traces, strict=True):
        lines = None if happened is None else narrate(happened, names, str(turn.execution_id))
        pressed = _pressed(turn, shown[-1].reply, happened or []) if shown and not turn.text else ""
        started = (event for event in happened or () if isinstance(event, events.RunStarted))
        kept = [event for event in started if event.run_id in names]
        shown.append(ShownTurn(turn, StoredReply.of(turn), pressed, lines, kept))
    return shown


def _deleted_articles(turns: list[Turn]) -> set[str]:
    if not (cited := {id_ for turn in turns for id_ in turn.source_ids.split()}):
        return set()
    kept = Article.objects.of(turns[0].organization_id).filter(pk__in=cited)
    return cited - set(map(str, kept.values_list("pk", flat=True)))


def _step_names_by_run(
    turns: list[Turn], traces: list[list[Event] | None]
) -> dict[str, dict[str, str]]:
    organization_id = turns[0].organization_id
    run_ids = {getattr(event, "run_id", None) for trace in traces for event in trace or ()}
    run_ids |= {turn.execution_id for turn in turns}
    runs = Execution.objects.of(organization_id).filter(pk__in=filter(None, run_ids))
    version_ids = dict(runs.values_list("id", "version"))
    versions = Version.objects.of(organization_id).filter(pk__in=version_ids.values())
    names = {version.id: step_names(version) for version in versions}
    return {str(run_id): names[version_id] for run_id, version_id in version_ids.items()}


def _pressed(turn: Turn, question: StoredReply, happened: list[Event]) -> str:
    answers = (each for each in happened if isinstance(each, events.AnswerAccepted))
    answer = next((each.value for each in answers if not each.prefilled_from), None)
    value = turn.request.get("choice", answer)  # the turns of 0.1.0 have only the answer
    choices = (choice for message in question.messages for choice in message.choices)
    return next((choice.label for choice in choices if choice.value == value), "")
