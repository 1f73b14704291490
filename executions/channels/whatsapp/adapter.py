from datetime import timedelta

from django.http import HttpRequest

from executions.channels.adapter import Adapter, Capabilities, DeliveryError, Outgoing
from executions.channels.calling import may_pass, post
from executions.channels.events import Event
from executions.channels.webhooks import is_same_secret, is_signed
from executions.channels.whatsapp.config import WhatsAppConfig
from executions.channels.whatsapp.errors import error_of
from executions.channels.whatsapp.sends import body_of
from executions.channels.whatsapp.updates import events_in
from executions.models import Conversation
from skills.services.errors import Forbidden
from skills.services.flow.turn_context import phrase_in

_STATUS_SECONDS = 30  # for the status of a send that may have gone, before it is repeated


class WhatsApp(Adapter[WhatsAppConfig]):
    title = "WhatsApp"
    config_model = WhatsAppConfig
    secrets = ("access_token", "app_secret", "verify_token")
    capabilities = Capabilities(
        text_chars=4_096,
        buttons=10,
        label_chars=24,
        text_chars_with_buttons=1_024,
        joins_messages=True,
        reply_window=timedelta(hours=24),
    )

    def verify(self, request: HttpRequest) -> str:
        token = request.GET.get("hub.verify_token", "")
        is_subscribing = request.GET.get("hub.mode") == "subscribe"
        if not (is_subscribing and is_same_secret(token, self.config.verify_token)):
            raise Forbidden("Its verify token is not this channel's.")
        return request.GET.get("hub.challenge", "")

    def read(self, request: HttpRequest) -> list[Event]:
        body = request.read()  # `request.body` stops at 2.5 MB
        signature = request.headers.get("X-Hub-Signature-256", "")
        if not is_signed(body, signature, self.config.app_secret):
            raise Forbidden("Its signature does not match the channel's app secret.")
        return events_in(body, self.channel, self.config.phone_number_id)

    def send(self, conversation: Conversation, outgoing: Outgoing) -> None:
        open_list = phrase_in(conversation.specialist.settings, outgoing.language, "open_list")
        result = post(
            self.title,
            f"{self.config.api_url}/{self.config.phone_number_id}/messages",
            {"Authorization": f"Bearer {self.config.access_token}"},
            body_of(
                outgoing, conversation.address.get("number") or conversation.customer, open_list
            ),
        )
        match result.body:
            case {"error": {"code": int(code)}}:
                raise error_of(code, may_pass=may_pass(result))
            case {"messages": [{"id": str()}, *_]} if result.ok:
                return
        reason = result.error or "WhatsApp's answer names no message. Check the API address."
        if result.outcome_unknown:
            raise DeliveryError(reason, permanent=False, retry_after=_STATUS_SECONDS)
        raise DeliveryError(reason, permanent=not may_pass(result))
