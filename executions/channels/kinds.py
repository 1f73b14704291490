from typing import Any

from executions.channels.adapter import Adapter
from executions.channels.web.adapter import WebChat
from executions.models import Channel

ADAPTERS: dict[str, type[Adapter[Any]]] = {
    "web": WebChat,
}


def adapter_of(channel: Channel) -> Adapter[Any]:
    return ADAPTERS[channel.kind](channel)
