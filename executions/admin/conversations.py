"""The list of conversations, and the transcript of one."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

from executions.admin import pagination
from executions.admin.filters import ConversationFilters
from executions.admin.listing import HistoryList, spreadsheet_time
from executions.admin.pagination import Paginator
from executions.admin.transcript import StoredReply, Transcript
from executions.models import Thread, Turn
from executions.runtime import capacity
from skills.admin.base import Page, page
from skills.models import Skill
from skills.models.tenancy import find

_RUNS_BESIDE_TRANSCRIPT = 10


@page("conversations/", "conversations")
class ConversationList(HistoryList):
    template = "executions/history/conversations.html"
    name = "conversations"
    filters = ConversationFilters
    columns = (
        "Conversation",
        "Specialist",
        "Time ({zone})",
        "Customer",
        "Reply",
        "Result",
        "Skill",
        "Run",
    )

    def exported(self, paginator: Paginator[Turn], zone: tzinfo) -> Iterator[Sequence[object]]:
        """A row for each message, within the dates, of the conversations that are listed."""
        slugs = dict(self.rows(Skill).values_list("pk", "slug"))
        for listed in paginator:
            for turn in self._turns_of(listed.thread):
                yield (
                    listed.thread.name,
                    listed.specialist.name,
                    spreadsheet_time(turn.created_at, zone),
                    turn.text,
                    "\n\n".join(message.text for message in StoredReply.of(turn).messages),
                    result_of(turn)[0],
                    slugs.get(turn.skill_id) if turn.skill_id else "",
                    turn.execution_id,
                )

    def context(self) -> dict[str, Any]:
        context = super().context()
        if found := context.get("found"):
            context["turns"] = [(turn, *result_of(turn)) for turn in found.rows]
        return context

    def _turns_of(self, thread: Thread) -> Iterator[Turn]:
        turns = thread.turns.filter(self.form.within_period("created_at"))
        turns, start = turns.defer("request", "trace").order_by("number"), 0
        while True:
            batch = list(turns.filter(number__gte=start)[: pagination.BATCH_ROWS])
            capacity.release_connection()
            yield from batch
            if len(batch) < pagination.BATCH_ROWS:
                return
            start = batch[-1].number + 1


def result_of(turn: Turn) -> tuple[str, str]:
    """In words, and the tone of its badge."""
    if turn.action == Turn.Action.TRANSFER:
        return "Handed over", "warn"
    if turn.action != Turn.Action.GENERATE:
        return "Answered by a flow", "good"
    if turn.abstain or (turn.routing == Turn.Routing.MISSED and turn.guidance_was_on):
        return "No skill matched", ""
    return ("Answered with guidance", "info") if turn.source_refs else ("No guidance given", "")


@page("conversations/<uuid:id>/", "conversation")
class ConversationPage(Page):
    template = "executions/history/conversation.html"
    section = "history"

    def context(self) -> dict[str, Any]:
        thread = find(self.rows(Thread).select_related("specialist"), pk=self.kwargs["id"])
        runs = thread.executions.order_by("-started_at")
        runs = runs.defer("collected_data", "state", "sealed").prefetch_related("skill")
        return {
            "thread": thread,
            "transcript": Transcript.around(thread.turns.all(), self.request.GET),
            "runs": runs[:_RUNS_BESIDE_TRANSCRIPT],
        }
