from typing import Any

from executions.channels.adapter import Adapter
from executions.channels.chatwoot.adapter import Chatwoot
from executions.channels.web.adapter import WebChat
from executions.channels.whatsapp.adapter import WhatsApp
from executions.models import Channel

ADAPTERS: dict[str, type[Adapter[Any]]] = {
    "web": WebChat,
    "whatsapp": WhatsApp,
    "chatwoot": Chatwoot,
}


def adapter_of(channel: Channel) -> Adapter[Any]:
    return ADAPTERS[channel.kind](channel)
