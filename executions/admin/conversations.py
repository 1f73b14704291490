"""The list of conversations, the transcript of one, and saving it as a test or erasing it."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

from django.http import HttpRequest, HttpResponse

from executions.admin import pagination
from executions.admin.between_turns import channel_messages
from executions.admin.filters import ConversationFilters
from executions.admin.listing import HistoryList, spreadsheet_time
from executions.admin.pagination import Paginator
from executions.admin.stored_turns import StoredReply, customers_words, result_of
from executions.admin.transcript import Transcript
from executions.insights.recording import name_for, record_conversation
from executions.models import Thread, Turn
from executions.privacy.copies import copies_of, delete_copies
from executions.privacy.erasing import erase
from skills.actions.saved_tests import create_test
from skills.admin.base import Page, page
from skills.models import Skill
from skills.models.tenancy import find
from skills.roles import Ability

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
            for turn, words in self._turns_of(listed.thread):
                yield (
                    listed.thread.name,
                    listed.specialist.name,
                    spreadsheet_time(turn.created_at, zone),
                    words,
                    "\n\n".join(message.text for message in StoredReply.of(turn.response).messages),
                    result_of(turn)[0],
                    slugs.get(turn.skill_id) if turn.skill_id else "",
                    turn.execution_id,
                )

    def context(self) -> dict[str, Any]:
        context = super().context()
        if found := context.get("found"):
            words = customers_words(found.rows)
            context["turns"] = [(turn, words[turn.pk], *result_of(turn)) for turn in found.rows]
        return context

    def _turns_of(self, thread: Thread) -> Iterator[tuple[Turn, str]]:
        turns = thread.turns.filter(self.form.within_period("created_at"))
        turns, start = turns.defer("request", "trace").order_by("number"), 0
        while True:
            batch = list(turns.filter(number__gte=start)[: pagination.BATCH_ROWS])
            words = customers_words(batch)
            yield from ((turn, words[turn.pk]) for turn in batch)
            if len(batch) < pagination.BATCH_ROWS:
                return
            start = batch[-1].number + 1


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
        messages = channel_messages(self.thread, with_notes=self.actor.can(Ability.ANSWER))
        turns, every_run = self.thread.turns.all(), self.thread.executions.all()
        return {
            "thread": self.thread,
            "transcript": Transcript.around(turns, self.request.GET, every_run, messages),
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
    template = "executions/history/erase.html"
    read = Ability.AUTHOR

    def context(self) -> dict[str, Any]:
        return {"thread": self.thread, "copies": copies_of(self.thread)}

    def post(self, request: HttpRequest) -> HttpResponse:
        chosen = copies_of(self.thread).only(request.POST.getlist("copy"))
        delete_copies(self.actor, chosen)  # first, since only the conversation leads to them
        erase(self.actor, self.thread.specialist, self.thread.name)
        done = "The conversation is erased."
        if chosen.tests or chosen.examples:
            done = "The conversation is erased, with the copies that you chose."
        if live := [f"“{each.skill.name}”" for each in chosen.examples if each.are_live]:
            done += f" Publish {', '.join(live)} to stop using the examples."
        return self.go_to(self.url("conversations"), done)
