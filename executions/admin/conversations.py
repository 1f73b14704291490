"""The list of conversations, the transcript of one, and saving it as a test or erasing it."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

from django.http import HttpRequest, HttpResponse

from executions.admin import pagination
from executions.admin.filters import ConversationFilters
from executions.admin.listing import HistoryList, spreadsheet_time
from executions.admin.pagination import Paginator
from executions.admin.transcript import StoredReply, Transcript
from executions.insights.recording import name_for, record_conversation
from executions.models import Thread, Turn
from executions.privacy.erasing import erase
from skills.actions.saved_tests import create_test
from skills.admin.base import Page, page
from skills.models import Skill
from skills.models.plain_sql import release_connection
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
            release_connection()
            yield from batch
            if len(batch) < pagination.BATCH_ROWS:
                return
            start = batch[-1].number + 1


def result_of(turn: Turn) -> tuple[str, str]:
    """In words, and the tone of its badge."""
    if turn.action == Turn.Action.TRANSFER:
        return "Handed over", "warn"
    if turn.routing == Turn.Routing.ASKED:
        return "Asked which skill", "info"
    # The engine's own reply may end in a question too, such as the offer of a person.
    is_own_question = turn.action == Turn.Action.ASK and not turn.execution_id
    if turn.action in (Turn.Action.ASK, Turn.Action.END) and not is_own_question:
        return "Answered by a flow", "good"
    if turn.source_ids:
        return "Answered from an article", "good"
    if turn.abstain or (turn.routing == Turn.Routing.MISSED and turn.guidance_was_on):
        return "No skill matched", ""
    if turn.action != Turn.Action.GENERATE:
        return "Answered by Skill Engine", "good"
    return ("Answered with guidance", "info") if turn.source_refs else ("No guidance given", "")


class OneConversation(Page):
    section = "history"

    def load(self) -> None:
        self.thread = find(self.rows(Thread).select_related("specialist"), pk=self.kwargs["id"])


@page("conversations/<uuid:id>/", "conversation")
class ConversationPage(OneConversation):
    template = "executions/history/conversation.html"

    def context(self) -> dict[str, Any]:
        runs = self.thread.executions.order_by("-started_at")
        runs = runs.defer("collected_data", "state", "sealed").prefetch_related("skill")
        return {
            "thread": self.thread,
            "transcript": Transcript.around(self.thread.turns.all(), self.request.GET),
            "runs": runs[:_RUNS_BESIDE_TRANSCRIPT],
        }


@page("conversations/<uuid:id>/save-test/", "save_conversation")
class SaveConversation(OneConversation):
    def post(self, request: HttpRequest) -> HttpResponse:
        thread, recording = self.thread, record_conversation(self.thread)
        named = recording.as_test() | {"name": name_for(thread, recording)}
        test = create_test(self.actor, thread.specialist, named, number_name=True)
        url = self.url("test", specialist=thread.specialist.slug, id=test.id)
        return self.go_to(url, recording.notice(test.name))


@page("conversations/<uuid:id>/erase/", "erase_conversation")
class EraseConversation(OneConversation):
    def post(self, request: HttpRequest) -> HttpResponse:
        erase(self.actor, self.thread.specialist, self.thread.name)
        return self.go_to(self.url("conversations"), "The conversation is erased.")
