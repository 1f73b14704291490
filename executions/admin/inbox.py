"""The inbox's pages: the lists, one conversation, and the count that every other page asks for."""

import hashlib
from abc import ABC, abstractmethod
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils import timezone
from django_htmx.http import trigger_client_event

from executions.inbox import actions, queries
from executions.inbox.inputs import ReplyRequest
from executions.models import ChannelMessage, Conversation, Thread
from skills.admin.base import Page, page
from skills.editor.narration.facts import Facts
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services import limits
from skills.services.errors import Invalid, NotFound
from skills.services.validation.parsing import parse

SHOWN_MESSAGES = 100

_FOLDERS = {
    "waiting": "Waiting",
    "mine": "Mine",
    "others": "With others",
    "bot": "With the bot",
    "closed": "Closed",
}
_COUNTED = ("waiting", "mine", "others")  # the rest grow without end


class LivePage(Page, ABC):
    """The browser asks for it every few seconds, and it is drawn only if it has changed."""

    read = write = Ability.ANSWER
    section = "inbox"

    @abstractmethod
    def shown(self) -> object:
        """Something small that changes whenever the page would."""

    def get(self, request: HttpRequest) -> HttpResponse:
        minute = timezone.now().replace(second=0, microsecond=0)  # for the waiting times
        state = (self.shown(), queries.count_waiting_for(self.actor), minute)
        etag = f'"{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"'
        if etag in request.headers.get("If-None-Match", ""):
            return HttpResponseNotModified()
        response = self.render(etag=etag)
        response["ETag"] = etag
        return response


@page("inbox/count/", "inbox_count")
class InboxCount(Page):
    read = write = Ability.ANSWER
    template = "executions/inbox/link.html"


@page("inbox/", "inbox")
class InboxPage(LivePage):
    template = "executions/inbox/list.html"

    def load(self) -> None:
        folders = queries.folders(self.actor)
        self.folder = self.request.GET.get("folder", "waiting")
        if self.folder not in folders:
            raise NotFound("The inbox has no such list.")
        self.conversations = folders[self.folder]
        self.counts = {name: folders[name].count() for name in _COUNTED}
        self.listed = self.paginate(self.conversations.values_list("id", "updated_at"))

    def shown(self) -> object:
        return self.counts, list(self.listed)

    def context(self) -> dict[str, Any]:
        owner, customer = self.organization.id, ChannelMessage.Sender.CUSTOMER
        ids = [pk for pk, _ in self.listed]
        rows = Conversation.across_organizations.select_related("channel", "specialist").annotate(
            last_request=queries.last_request(owner),
            last_sender=queries.of_last_message(owner, "sender"),
            last_status=queries.of_last_message(owner, "status"),
            last_words=queries.of_last_message(owner, "text", sender=customer, text__gt=""),
        )
        shown = rows.defer("collected_data", "specialist__stored_settings").in_bulk(ids)
        return {
            "tabs": [(name, label, self.counts.get(name)) for name, label in _FOLDERS.items()],
            "listed": self.listed,
            "conversations": [shown[pk] for pk in ids if pk in shown],
        }


@page("inbox/<uuid:id>/", "inbox_conversation")
class InboxConversationPage(LivePage):
    template = "executions/inbox/conversation.html"

    def load(self) -> None:
        owner = self.organization.id
        rows = queries.answered_here(owner).annotate(last_request=queries.last_request(owner))
        self.conversation = find(rows, pk=self.kwargs["id"])
        self.messages = self.conversation.messages.order_by("-number")

    def shown(self) -> object:
        """A delivery or a rating changes a message, and not its conversation."""
        rows = self.messages.values_list("number", "status", "error", "helpful")
        statuses = self.paginate(rows, SHOWN_MESSAGES)
        return self.conversation.updated_at, self.conversation.channel.enabled, list(statuses)

    def context(self) -> dict[str, Any]:
        conversation = self.conversation
        threads = self.rows(Thread).filter(
            specialist=conversation.specialist, name=conversation.thread
        )
        window = queries.capabilities_of(conversation).reply_window
        wrote_at = conversation.customer_wrote_at
        window_ends = wrote_at + window if window and wrote_at else None
        return {
            "conversation": conversation,
            "listed": self.paginate(self.messages, SHOWN_MESSAGES),
            "is_taken": conversation.state == Conversation.State.WITH_AGENT,
            "is_mine": conversation.agent == self.actor.name,
            "facts": Facts.of("", conversation.collected_data),
            "thread_id": threads.values_list("pk", flat=True).first(),
            "window_ends": window_ends,
            "is_window_over": window_ends and window_ends <= timezone.now(),
            "longest": limits.MESSAGE_CHARS,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form, done = request.POST, HttpResponse(status=204)
        match form.get("do"):
            case "reply" | "note" as kind:
                fields = {name: form[name] for name in ("text", "message_id") if name in form}
                message = parse(ReplyRequest, fields | {"private": kind == "note"})
                actions.reply(self.actor, self.conversation, **dict(message))
                return trigger_client_event(done, "inbox:sent")
            case "take" | "take_over" as how:
                actions.take(self.actor, self.conversation, force=how == "take_over")
                return trigger_client_event(done, "inbox:taken")
            case "release":
                actions.release(self.actor, self.conversation, seen=self._seen())
                return self.go_to(self.url("inbox"), "The bot has the conversation again.")
            case "close":
                actions.close(self.actor, self.conversation, seen=self._seen())
                return self.go_to(self.url("inbox"), "The conversation is closed.")
        raise Invalid.at("do", "This page cannot do that.")

    def _seen(self) -> int:
        try:
            return int(self.request.POST.get("seen", ""))
        except ValueError:
            raise Invalid.at("seen", "Reload the page, and try again.") from None
