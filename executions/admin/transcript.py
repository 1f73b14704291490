"""Stored turns as they are shown. What no longer parses is left out, and the rest still appears."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import QueryDict

from executions.admin.between_turns import EndedRun, ended_runs
from executions.admin.stored_turns import StoredReply, customers_words, events_in, result_of
from executions.models import ChannelMessage, Execution, Turn
from skills.editor.narration import Line, narrate
from skills.editor.skill_names import names_at
from skills.models import Article, Skill, Version
from skills.services import events
from skills.services.errors import Invalid
from skills.services.events import Event

TURNS_EACH_WAY = 25
MOST_BETWEEN_TURNS = 500  # of a channel's messages, and of ended runs, on one page


@dataclass(frozen=True)
class ShownTurn:
    turn: Turn
    words: str  # the customer's
    reply: StoredReply
    lines: list[Line] | None  # None if the trace cannot be read
    started_runs: list[tuple[str, str]]  # the id and the skill's name of those that are still kept
    sent: list[ChannelMessage]  # its replies on a channel, which have their ratings

    @property
    def result(self) -> str:
        return result_of(self.turn)[0]

    @property
    def has_trouble(self) -> bool:
        return any(line.tone == "bad" for line in self.lines or ())


Entry = tuple[datetime, str, ShownTurn | EndedRun | ChannelMessage]  # with its time and kind


@dataclass(frozen=True)
class Transcript:
    turns: list[ShownTurn]
    entries: list[Entry]  # the turns and what came between them
    has_earlier: bool
    has_later: bool
    is_cut_short: bool  # some of a channel's messages are left out
    deleted_articles: set[str]  # the ids of the sources that are gone

    @classmethod
    def around(
        cls,
        turns: QuerySet[Turn],
        asked: QueryDict,
        runs: QuerySet[Execution],
        messages: QuerySet[ChannelMessage] | None = None,
    ) -> "Transcript":
        """The turns on either side of the one whose number is `at`; without it, the first ones."""
        at = asked.get("at", "0")
        if not (at.isdecimal() and len(at) < 19):
            raise Invalid.at("", "This link to a message is damaged.")
        turns = turns.defer("request")
        before = list(turns.filter(number__lt=int(at)).order_by("-number")[: TURNS_EACH_WAY + 1])
        earlier = before[:TURNS_EACH_WAY][::-1]
        room = 2 * TURNS_EACH_WAY - len(earlier)
        after = list(turns.filter(number__gte=int(at)).order_by("number")[: room + 1])
        listed = earlier + after[:room]
        has_earlier, has_later = len(before) > TURNS_EACH_WAY, len(after) > room

        def on_this_page(time_field: str) -> Q:
            since = Q((f"{time_field}__gte", listed[0].created_at)) if has_earlier else Q()
            return since & (Q((f"{time_field}__lt", after[room].created_at)) if has_later else Q())

        messages = ChannelMessage.across_organizations.none() if messages is None else messages
        shown = _shown(listed, messages) if listed else []
        said = list(messages.filter(on_this_page("created_at"), turn_id=None)[:MOST_BETWEEN_TURNS])
        ended = ended_runs(runs.filter(on_this_page("completed_at")), MOST_BETWEEN_TURNS)
        entries = _interleaved(shown, ended, said)
        is_cut_short = len(said) == MOST_BETWEEN_TURNS
        return cls(shown, entries, has_earlier, has_later, is_cut_short, _deleted_articles(listed))


def _interleaved(
    turns: list[ShownTurn], ended: list[EndedRun], said: list[ChannelMessage]
) -> list[Entry]:
    """Merged, not sorted: turns keep their order whatever the machines' clocks said."""
    runs: list[Entry] = [(each.moment, "ended_run", each) for each in ended]
    taken: list[Entry] = [(each.turn.created_at, "turn", each) for each in turns]
    messages: list[Entry] = [(each.created_at, "message", each) for each in said]
    return list(heapq.merge(runs, taken, messages, key=lambda entry: entry[0]))


def path_in(traces: Iterable[object]) -> list[str]:
    happened = (event for trace in traces for event in events_in(trace) or ())
    return [event.step_id for event in happened if isinstance(event, events.StepEntered)]


def step_names(version: Version) -> dict[str, str]:
    definition = version.read_or_none()
    return {step.id: step.name or step.id for step in definition.steps} if definition else {}


def _shown(turns: list[Turn], messages: QuerySet[ChannelMessage]) -> list[ShownTurn]:
    traces = [events_in(turn.trace) for turn in turns]
    names, words = _step_names_by_run(turns, traces), customers_words(turns)
    skills = Skill.objects.of(turns[0].organization_id).filter(specialist=turns[0].specialist_id)
    skill_name = names_at(skills, turns[0].created_at)
    sent: dict[UUID | None, list[ChannelMessage]] = defaultdict(list)
    for message in messages.filter(turn_id__in=words, sender=ChannelMessage.Sender.BOT):
        sent[message.turn_id].append(message)
    shown: list[ShownTurn] = []
    for turn, happened in zip(turns, traces, strict=True):
        run_id = str(turn.execution_id)
        lines = None if happened is None else narrate(happened, names, run_id, skill_name)
        started = (event for event in happened or () if isinstance(event, events.RunStarted))
        kept = [(each.run_id, skill_name(each.skill)) for each in started if each.run_id in names]
        reply = StoredReply.of(turn.response)
        shown.append(ShownTurn(turn, words[turn.pk], reply, lines, kept, sent[turn.pk]))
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
    runs = Execution.across_organizations.filter(pk__in=filter(None, run_ids))
    version_ids = dict(runs.values_list("id", "version"))
    versions = Version.objects.of(organization_id).filter(pk__in=version_ids.values())
    names = {version.id: step_names(version) for version in versions}
    return {str(run_id): names[version_id] for run_id, version_id in version_ids.items()}
