"""The conversations of channels, for those who answer them."""

from functools import cached_property

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.filters import ConversationFilters
from executions.api.inbox_bodies import ConversationMessage, ConversationRecord
from executions.api.paging import HistoryListView
from executions.inbox import actions
from executions.inbox.inputs import ReplyRequest, TakeRequest
from executions.inbox.queries import PLACE_IN_QUEUE, conversations_of
from executions.models import Conversation
from skills.api.base import OrganizationView
from skills.api.listing import ListView, Page
from skills.api.scope import narrowed, within_reach
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services.validation.parsing import Strict


@extend_schema(tags=["inbox"])
class ConversationsView(HistoryListView):
    read = Ability.ANSWER
    ordering = ("-updated_at", "id")
    filters = ConversationFilters
    large_columns = ("collected_data",)

    @narrowed
    @extend_schema(operation_id="list_conversations", responses=Page[ConversationRecord])
    def get(self, request: Request, **path: str) -> Response:
        """The latest first. With `state=waiting`, by priority and then by the longest wait."""
        rows = conversations_of(self.actor.organization_id)
        if request.query_params.get("state") == Conversation.State.WAITING:
            queue = rows.annotate(place=PLACE_IN_QUEUE)
            return self.page(queue, ConversationRecord.of, ordering=("place", "id"))
        return self.history_page(rows, ConversationRecord.of)


class _OneConversation(OrganizationView):
    read = write = Ability.ANSWER

    @cached_property
    def conversation(self) -> Conversation:
        rows = within_reach(self.actor, conversations_of(self.actor.organization_id))
        return find(rows, pk=self.kwargs["conversation"])


@extend_schema(tags=["inbox"])
class ConversationView(_OneConversation):
    @narrowed
    @extend_schema(operation_id="get_conversation", responses=ConversationRecord)
    def get(self, request: Request, **path: str) -> Response:
        """One conversation, and who has it."""
        return Response(ConversationRecord.of(self.conversation))


@extend_schema(tags=["inbox"])
class ConversationMessagesView(_OneConversation, ListView):
    ordering = ("number",)

    @narrowed
    @extend_schema(operation_id="list_conversation_messages", responses=Page[ConversationMessage])
    def get(self, request: Request, **path: str) -> Response:
        """All that was said, with the notes, oldest first."""
        return self.page(self.conversation.messages.all(), ConversationMessage.of)


@extend_schema(tags=["inbox"])
class TakeView(_OneConversation):
    @narrowed
    @extend_schema(
        operation_id="take_conversation", request=TakeRequest, responses=ConversationRecord
    )
    def post(self, request: Request, **path: str) -> Response:
        """Answer it yourself. The bot falls silent, and any flow ends."""
        taken = actions.take(self.actor, self.conversation, force=self.body(TakeRequest).force)
        return Response(ConversationRecord.of(taken))


@extend_schema(tags=["inbox"])
class ReleaseView(_OneConversation):
    @narrowed
    @extend_schema(operation_id="release_conversation", request=None, responses=ConversationRecord)
    def post(self, request: Request, **path: str) -> Response:
        """Give it back to the bot."""
        self.body(Strict)
        return Response(ConversationRecord.of(actions.release(self.actor, self.conversation)))


@extend_schema(tags=["inbox"])
class CloseView(_OneConversation):
    @narrowed
    @extend_schema(operation_id="close_conversation", request=None, responses=ConversationRecord)
    def post(self, request: Request, **path: str) -> Response:
        """Mark it as done. The customer's next message reopens it for the bot."""
        self.body(Strict)
        return Response(ConversationRecord.of(actions.close(self.actor, self.conversation)))


@extend_schema(tags=["inbox"])
class ReplyView(_OneConversation):
    @narrowed
    @extend_schema(
        operation_id="reply_to_conversation", request=ReplyRequest, responses=ConversationMessage
    )
    def post(self, request: Request, **path: str) -> Response:
        """Write to the customer, which takes the conversation, or add a note, which does not."""
        message = actions.reply(self.actor, self.conversation, **dict(self.body(ReplyRequest)))
        return Response(ConversationMessage.of(message))
