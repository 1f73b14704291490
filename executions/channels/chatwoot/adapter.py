import re
import time
from dataclasses import replace
from typing import Any

from django.http import HttpRequest

from executions.channels.adapter import Adapter, Capabilities, DeliveryError, Outgoing
from executions.channels.buttons import buttons_of
from executions.channels.calling import may_pass, post
from executions.channels.chatwoot.config import ChatwootConfig
from executions.channels.chatwoot.content import as_plain, hand_over_note
from executions.channels.chatwoot.webhook import events_in
from executions.channels.events import Event
from executions.channels.health import note_error
from executions.channels.webhooks import is_same_secret, is_signed, skipping_unreadable
from executions.models import Conversation
from skills.services.errors import Forbidden

_SIGNATURE_SECONDS = 300
_URL_SECRET_CHARS = 20
_PRIORITIES = {"LOW": "low", "MEDIUM": "medium", "HIGH": "high", "CRITICAL": "urgent"}
_HINTS = {
    401: " Check the access token, and that no proxy drops the api_access_token header.",
    404: " Check its address, and that the conversation still exists.",
}


class Chatwoot(Adapter[ChatwootConfig]):
    title = "Chatwoot"
    config_model = ChatwootConfig
    secrets = ("access_token", "webhook_secret")
    capabilities = Capabilities(
        text_chars=4_000,
        buttons=10,
        label_chars=200,
        text_chars_with_buttons=4_000,
        has_own_inbox=True,
    )

    def capabilities_for(self, conversation: Conversation) -> Capabilities:
        """Its email, SMS and other inboxes would drop the buttons, or refuse long ones."""
        is_widget = conversation.address.get("channel") in (None, "Channel::WebWidget")
        return self.capabilities if is_widget else replace(self.capabilities, buttons=0)

    def read(self, request: HttpRequest) -> list[Event]:
        body = request.read()  # `request.body` stops at 2.5 MB
        if "token" in request.GET:
            self._check_url(request.GET["token"])
        else:
            self._check_signature(request, body)
        with skipping_unreadable(self.channel):
            return events_in(body)
        return []

    def send(self, conversation: Conversation, outgoing: Outgoing) -> None:
        fields: dict[str, Any] = {"private": False}
        if buttons := buttons_of(outgoing):
            items = [{"title": as_plain(label), "value": id} for id, label in buttons.items()]
            fields |= {"content_type": "input_select", "content_attributes": {"items": items}}
        self._write(conversation, outgoing.text, **fields)

    def hand_over(self, conversation: Conversation) -> None:
        """The note goes last, as it alone would show if it were repeated."""
        try:
            self._route(conversation)
        except DeliveryError as error:  # the customer must reach a person all the same
            note_error(self.channel, f"A hand-over's priority or team was not set. {error}")
        self._post(conversation, "toggle_status", {"status": "open"})
        self._write(conversation, hand_over_note(conversation), private=True)

    def _route(self, conversation: Conversation) -> None:
        """Before it is opened, which is when Chatwoot picks an agent."""
        if priority := _PRIORITIES.get(conversation.priority):
            self._post(conversation, "toggle_priority", {"priority": priority})
        team = conversation.team
        if team_id := self.config.teams.get(team) or (team.isdecimal() and int(team)):
            self._post(conversation, "assignments", {"team_id": team_id})

    def _check_url(self, token: str) -> None:
        """Before 4.13, Chatwoot signs nothing."""
        if len(token) < _URL_SECRET_CHARS or not is_same_secret(token, self.config.webhook_secret):
            raise Forbidden(
                "The token in its address must be the channel's webhook secret, "
                f"and have at least {_URL_SECRET_CHARS} characters."
            )

    def _check_signature(self, request: HttpRequest, body: bytes) -> None:
        timestamp = request.headers.get("X-Chatwoot-Timestamp", "")
        signature = request.headers.get("X-Chatwoot-Signature", "")
        if not (signature and re.fullmatch(r"[0-9]{1,12}", timestamp)):
            raise Forbidden(
                "It is not signed. Before Chatwoot 4.13, "
                "add ?token= and the webhook secret to the bot's address."
            )
        signed = f"{timestamp}.".encode() + body
        if not is_signed(signed, signature, self.config.webhook_secret):
            raise Forbidden("Its signature does not match the channel's webhook secret.")
        if abs(time.time() - int(timestamp)) > _SIGNATURE_SECONDS:
            raise Forbidden("Its time is more than 5 minutes from ours. Check both clocks.")

    def _write(self, conversation: Conversation, text: str, **fields: Any) -> None:
        body = {"content": as_plain(text), "message_type": "outgoing", **fields}
        self._post(conversation, "messages", body)

    def _post(self, conversation: Conversation, action: str, body: dict[str, Any]) -> None:
        path = "accounts/{account}/conversations/{conversation}".format_map(conversation.address)
        url = f"{self.config.base_url}/api/v1/{path}/{action}"
        result = post(self.title, url, {"api_access_token": self.config.access_token}, body)
        # Setting a priority is answered with an empty body that calls itself JSON.
        if result.error and (action, result.status) != ("toggle_priority", 200):
            reason = result.error + _HINTS.get(result.status or 0, "")
            raise DeliveryError(reason, permanent=not may_pass(result))
