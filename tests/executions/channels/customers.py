from uuid import uuid4

from executions.channels.events import Incoming
from executions.channels.receiving import receive
from executions.models import Channel, Conversation
from skills.encryption import seal
from skills.jobs.worker import run_due
from skills.services.message import Message


def add_channel(specialist, kind="web", secrets=None, **config):
    return Channel.across_organizations.create(
        organization=specialist.organization,
        specialist=specialist,
        kind=kind,
        name=kind,
        config=config,
        sealed_secrets=seal(secrets) if secrets else "",
    )


def work():
    """Do what the server's threads would: take the waiting messages, and send the replies."""
    run_due()


class Customer:
    """Writes straight into the pipeline, past any channel's routes."""

    def __init__(self, channel, name="visitor"):
        self.channel, self.name = channel, name

    def writes(self, text, message_id=None, **fields):
        message = Message(text=text, **fields)
        receive(self.channel, [Incoming(self.name, message_id or uuid4().hex, message)])

    def says(self, text, **fields):
        self.writes(text, **fields)
        work()

    @property
    def conversation(self):
        return Conversation.across_organizations.get(channel=self.channel, customer=self.name)

    @property
    def transcript(self):
        return list(self.conversation.messages.order_by("number").values_list("sender", "text"))
