"""A kind of channel that keeps what it is sent, and fails as it is told to."""

from datetime import timedelta

from django.utils import timezone

from executions.channels.adapter import Adapter, Capabilities
from executions.channels.kinds import ADAPTERS
from executions.models import ChannelMessage, Thread
from skills.models import Job
from skills.services.validation.parsing import Strict
from tests.executions.channels.customers import Customer, add_channel, work

SMALL = Capabilities(text_chars=200, buttons=3, label_chars=20, text_chars_with_buttons=50)


class Death(BaseException):
    """Of a worker."""


def add_relay(specialist, monkeypatch):
    class Relay(Adapter):
        title, secrets, config_model, capabilities = "Relay", (), Strict, SMALL
        sent, script = [], []  # a step of the script is None, an exception or a function

        def send(self, conversation, outgoing):
            self._act(outgoing)

        def hand_over(self, conversation):
            self._act("handed over")

        def _act(self, what):
            step = self.script.pop(0) if self.script else None
            if isinstance(step, BaseException):
                raise step
            self.sent.append(what)
            if step:
                step(what)

        @classmethod
        def texts(cls):
            return [getattr(each, "text", each) for each in cls.sent]

    monkeypatch.setitem(ADAPTERS, "relay", Relay)
    Relay.customer = Customer(add_channel(specialist, "relay"))
    return Relay


def work_later(times=1):
    """Once every pause and lease is over."""
    for _ in range(times):
        past = timezone.now() - timedelta(seconds=1)
        Job.objects.update(due_at=past)
        ChannelMessage.across_organizations.exclude(retry_at=None).update(retry_at=past)
        Thread.across_organizations.update(lease_until=0)
        work()
