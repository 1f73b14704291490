"""The routes that a visitor's browser calls."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema

from executions.channels.events import Incoming
from executions.channels.receiving import receive
from executions.channels.web import throttling
from executions.channels.web.base import ChatView, body_of, respond
from executions.channels.web.bodies import (
    ChatPage,
    MessageAccepted,
    Rating,
    VisitorMessage,
    VisitorRequest,
    VisitorToken,
)
from executions.channels.web.reading import Cursor, read
from executions.channels.web.visitors import Visitor
from executions.models import ChannelMessage, Recount
from skills.services.errors import Invalid, NotFound
from skills.services.message import Message

_BY_TOKEN: Any = [{"visitor": []}]
_AFTER = OpenApiParameter("after", description="The `cursor` of the last answer.")


@extend_schema(tags=["web chat"], auth=[])
class VisitorsView(ChatView):
    needs_token = False

    @extend_schema(operation_id="chat_token", request=VisitorRequest, responses={201: VisitorToken})
    def post(self, request: HttpRequest) -> HttpResponse:
        """A token for a new anonymous visitor, or for the customer whom `identity` names."""
        throttling.count_token(request, self.chat)
        identity = body_of(request, VisitorRequest).identity
        if identity is None:
            visitor = Visitor.anonymous()
        else:
            visitor = Visitor.identified(identity, self.chat.config.identity_secret)
        token = VisitorToken(token=visitor.token(self.chat.id), expires_at=visitor.expires_at)
        return respond(token, 201)


@extend_schema(tags=["web chat"], auth=_BY_TOKEN)
class MessagesView(ChatView):
    @extend_schema(operation_id="chat_poll", parameters=[_AFTER], responses=ChatPage)
    def get(self, request: HttpRequest) -> HttpResponse:
        """The visitor's conversation, from a cursor on."""
        throttling.count_poll(self.chat, self.visitor)
        if request.GET.keys() - {"after"} or len(request.GET.getlist("after")) > 1:
            raise Invalid.at("", "This route takes one parameter, after, and only once.")
        return respond(read(self.chat.progress, Cursor.parse(request.GET.get("after", ""))))

    @extend_schema(
        operation_id="chat_write", request=VisitorMessage, responses={202: MessageAccepted}
    )
    def post(self, request: HttpRequest) -> HttpResponse:
        """Store a message for its turn. A repeated `message_id` changes nothing."""
        body = body_of(request, VisitorMessage)
        throttling.count_message(request, self.chat, self.visitor)
        message = Message(**body.model_dump(exclude={"message_id"}), context=self.visitor.context)
        receive(self.chat.channel(), [Incoming(self.visitor.customer, body.message_id, message)])
        visitor = self.visitor.renewed()
        accepted = MessageAccepted(
            message_id=body.message_id,
            token=visitor.token(self.chat.id),
            expires_at=visitor.expires_at,
        )
        return respond(accepted, 202)


@extend_schema(tags=["web chat"], auth=_BY_TOKEN)
class RatingsView(ChatView):
    @extend_schema(operation_id="chat_rate", request=Rating, responses=Rating)
    def post(self, request: HttpRequest) -> HttpResponse:
        """Rate an answer or a flow, by any message of that reply. Null takes a rating back."""
        rating = body_of(request, Rating)
        throttling.count_message(request, self.chat, self.visitor)
        replies = ChannelMessage.across_organizations.filter(
            conversation__channel=self.chat.id,
            conversation__customer=self.visitor.customer,
            sender=ChannelMessage.Sender.BOT,
            private=False,
        )
        turn = replies.filter(pk=rating.message).values("turn_id")
        message = replies.filter(turn_id__in=turn, can_be_rated=True)
        with transaction.atomic():
            if not message.update(helpful=rating.helpful):
                raise NotFound("Your conversation has no such message that can be rated.")
            specialist_id, turn_id = message.values_list("conversation__specialist", "turn_id")[0]
            if turn_id:
                Recount.objects.create(specialist_id=specialist_id, turn_id=turn_id)
        return respond(rating)
