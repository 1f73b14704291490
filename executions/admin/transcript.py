"""Stored turns as they are shown. What no longer parses is left out, and the rest still appears."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from executions.models import Turn
from executions.runtime.responses import ReplyMessage
from skills.editor.narration import Line, narrate
from skills.models import Version
from skills.services import events
from skills.services.errors import Invalid
from skills.services.events import Event

TURNS_EACH_WAY = 25


class StoredReply(BaseModel):
    messages: list[ReplyMessage] = []
    skill_layer: str | None = None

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
    started_run: bool


@dataclass(frozen=True)
class Transcript:
    turns: list[ShownTurn]
    has_earlier: bool
    has_later: bool

    @classmethod
    def around(cls, turns: QuerySet[Turn], asked: QueryDict) -> "Transcript":
        """The turns on either side of the one whose number is `at`; without it, the first ones."""
        at = asked.get("at", "0")
        if not (at.isdecimal() and len(at) < 19):
            raise Invalid.at("", "This link to a message is damaged.")
        turns = turns.annotate(version_id=F("execution__version"))
        before = list(turns.filter(number__lt=int(at)).order_by("-number")[: TURNS_EACH_WAY + 1])
        shown = before[:TURNS_EACH_WAY][::-1]
        room = 2 * TURNS_EACH_WAY - len(shown)
        after = list(turns.filter(number__gte=int(at)).order_by("number")[: room + 1])
        return cls(_shown(shown + after[:room]), len(before) > TURNS_EACH_WAY, len(after) > room)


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


def _shown(turns: list[Any]) -> list[ShownTurn]:
    if not turns:
        return []
    versions = Version.objects.of(turns[0].organization_id)
    used = versions.filter(pk__in={turn.version_id for turn in turns})
    names: dict[UUID, dict[str, str]] = {version.id: step_names(version) for version in used}
    shown: list[ShownTurn] = []
    for turn in turns:
        happened = events_in(turn.trace)
        lines = None if happened is None else narrate(happened, names.get(turn.version_id))
        pressed = _pressed(turn, shown[-1].reply, happened or []) if shown and not turn.text else ""
        started_run = any(isinstance(event, events.RunStarted) for event in happened or ())
        shown.append(ShownTurn(turn, StoredReply.of(turn), pressed, lines, started_run))
    return shown


def _pressed(turn: Turn, question: StoredReply, happened: list[Event]) -> str:
    answers = (each for each in happened if isinstance(each, events.AnswerAccepted))
    answer = next((each.value for each in answers if not each.prefilled_from), None)
    value = turn.request.get("choice", answer)  # the turns of 0.1.0 have only the answer
    choices = (choice for message in question.messages for choice in message.choices)
    return next((choice.label for choice in choices if choice.value == value), "")
