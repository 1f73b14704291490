"""A specialist's channels, and the steps that connect each."""

import secrets
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from executions.admin.channel_forms import FORMS
from executions.channels.actions import contents_of, create_channel, delete_channel, update_channel
from executions.channels.kinds import ADAPTERS
from executions.models import Channel
from skills.admin.base import SpecialistPage, page
from skills.admin.shown_once import keep_for_showing, show_once
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services.errors import NotFound

_KINDS = [
    {"name": kind, "title": ADAPTERS[kind].title, "summary": form.summary}
    for kind, form in FORMS.items()
]
# The secret that the product makes for each kind. The others are pasted from the service.
_SAFE_SECRET = 16  # characters; a signed-in customer has a signature to try guesses against
_MADE_HERE = {"web": "identity_secret", "whatsapp": "verify_token"}


class ChannelsBase(SpecialistPage):
    def channels(self) -> QuerySet[Channel]:
        return self.rows(Channel).filter(specialist=self.specialist)

    def go_to_channel(self, channel: Channel, done: str, secret: str = "") -> HttpResponse:
        url = self.url("channel", id=channel.id)
        if secret:
            keep_for_showing(self, url, secret)
        return self.go_to(url, done)


class OneChannelBase(ChannelsBase):
    def load(self) -> None:
        super().load()
        self.channel = find(self.channels(), pk=self.kwargs["id"])


@page("channels/", "channels")
class ChannelsPage(ChannelsBase):
    template = "executions/channels/list.html"

    def context(self) -> dict[str, Any]:
        channels = self.channels().order_by("created_at")
        rows = [(each, ADAPTERS[each.kind].title, _is_failing(each)) for each in channels]
        return {"rows": rows, "kinds": _KINDS}


@page("new-channel/", "new_channel")
class NewChannelPage(ChannelsBase):
    read = Ability.AUTHOR
    template = "executions/channels/new.html"

    def load(self) -> None:
        super().load()
        self.form_class = FORMS.get(self.request.GET.get("kind", ""), FORMS["web"])

    def context(self) -> dict[str, Any]:
        return {"form": self.form_class(None, self.specialist), "kinds": _KINDS}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self.form_class(request.POST, self.specialist)
        channel = form.save_with(lambda data: create_channel(self.actor, self.specialist, data))
        if channel is None:
            return self.render(form=form)
        secret = channel.secrets.get(_MADE_HERE.get(channel.kind, ""), "")
        return self.go_to_channel(channel, f"“{channel}” is added.", secret)


@page("channels/<uuid:id>/", "channel")
class ChannelPage(OneChannelBase):
    template = "executions/channels/channel.html"

    def context(self) -> dict[str, Any]:
        channel = self.channel
        site = settings.SKILLENGINE_PUBLIC_URL or self.request.build_absolute_uri("/").rstrip("/")
        address = site + channel.path
        return {
            "channel": channel,
            "form": FORMS[channel.kind](None, self.specialist, channel),
            "steps": f"executions/channels/connect_{channel.kind}.html",
            "address": address,
            "script_tag": f'<script src="{address}widget.js" async></script>',
            "is_https": address.startswith("https://"),
            "secret": show_once(self),
            "secret_names": list(channel.secrets),
            "is_secret_short": 0 < len(channel.secrets.get("identity_secret", "")) < _SAFE_SECRET,
            "is_failing": _is_failing(channel),
            "contents": contents_of(channel),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        form = FORMS[self.channel.kind](request.POST, self.specialist, self.channel)
        saved = form.save_with(lambda changes: update_channel(self.actor, self.channel, changes))
        return (
            self.go_to_channel(saved, f"“{saved}” is saved.") if saved else self.render(form=form)
        )


@page("channels/<uuid:id>/secret/", "channel_secret")
class ChannelSecret(OneChannelBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        if (name := _MADE_HERE.get(self.channel.kind)) is None:
            raise NotFound("This channel’s secrets come from its service.")
        if "remove" in request.POST:
            update_channel(self.actor, self.channel, {"config": {"identity_secret": None}})
            return self.go_to_channel(self.channel, "The secret is removed.")
        secret = secrets.token_hex(32)
        update_channel(self.actor, self.channel, {"config": {name: secret}})
        return self.go_to_channel(self.channel, "", secret)


@page("channels/<uuid:id>/delete/", "delete_channel")
class DeleteChannel(OneChannelBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        delete_channel(self.actor, self.channel)
        return self.go_to(self.url("channels"), f"“{self.channel}” is deleted.")


def _is_failing(channel: Channel) -> bool:
    """Whether nothing has been delivered since its last error."""
    failed, delivered = channel.last_error_at, channel.last_delivered_at
    return failed is not None and (delivered is None or delivered < failed)
