from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from executions.channels.actions import (
    ChannelSpec,
    Kind,
    create_channel,
    delete_channel,
    update_channel,
)
from executions.models import Channel
from skills.api.base import SpecialistView
from skills.api.listing import ListView, Page
from skills.models.tenancy import find


class ChannelBody(BaseModel):
    """A way for customers to reach a specialist."""

    id: UUID
    kind: Kind
    name: str
    enabled: bool
    config: dict[str, Any] = Field(description="Without its secrets.")
    secret_names: list[str] = Field(description="The secrets of `config` that are stored.")
    path: str = Field(description="Where its chat page or its webhook is served.")
    last_received_at: datetime | None
    last_delivered_at: datetime | None
    last_error: str
    last_error_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, channel: Channel) -> Self:
        derived = {"path": channel.path, "secret_names": list(channel.secrets)}
        return cls.model_validate(vars(channel) | derived)


class ChannelView(SpecialistView):
    def channels(self) -> QuerySet[Channel]:
        return Channel.objects.of(self.actor.organization_id).filter(specialist=self.specialist_id)


@extend_schema(tags=["channels"])
class ChannelsView(ChannelView, ListView):
    ordering = ("created_at", "id")

    @extend_schema(operation_id="list_channels", responses=Page[ChannelBody])
    def get(self, request: Request, **path: str) -> Response:
        """The specialist's channels, oldest first."""
        return self.page(self.channels(), ChannelBody.of)

    @extend_schema(operation_id="create_channel", request=ChannelSpec, responses={201: ChannelBody})
    def post(self, request: Request, **path: str) -> Response:
        """Add a channel. It is served at once, unless `enabled` is false."""
        channel = create_channel(self.actor, self.specialist, self.raw_body())
        return Response(ChannelBody.of(channel), status=201)


@extend_schema(tags=["channels"])
class OneChannelView(ChannelView):
    def channel(self) -> Channel:
        return find(self.channels(), pk=self.kwargs["channel"])

    @extend_schema(operation_id="get_channel", responses=ChannelBody)
    def get(self, request: Request, **path: str) -> Response:
        """One channel."""
        return Response(ChannelBody.of(self.channel()))

    @extend_schema(operation_id="update_channel", request=ChannelSpec, responses=ChannelBody)
    def patch(self, request: Request, **path: str) -> Response:
        """Replace the fields that are sent. `config` keeps the keys that it does not name."""
        return Response(ChannelBody.of(update_channel(self.actor, self.channel(), self.raw_body())))

    @extend_schema(operation_id="delete_channel", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Delete the channel, with its conversations and their messages. Turns stay in history."""
        delete_channel(self.actor, self.channel())
        return Response(status=204)
