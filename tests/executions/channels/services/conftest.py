import pytest
from django.test import Client

from executions.channels.kinds import ADAPTERS
from tests.executions.channels.customers import add_channel
from tests.fake_chatwoot import FakeChatwoot
from tests.fake_whatsapp import FakeWhatsApp


@pytest.fixture
def connect(specialist, settings):
    """Makes a channel whose calls go to a fake, and points the fake's webhooks at it."""

    def connect(fake, kind, query="", **config):
        settings.SKILLENGINE_TOOL_ALLOW = [*settings.SKILLENGINE_TOOL_ALLOW, fake.address]
        config = fake.config | config
        secrets = {name: config.pop(name) for name in ADAPTERS[kind].secrets}
        fake.channel = add_channel(specialist, kind, secrets, **config)
        fake.deliver = lambda body, headers: Client(enforce_csrf_checks=True).post(
            fake.channel.path + query, body, "application/json", headers=headers
        )
        return fake

    return connect


@pytest.fixture
def meta(connect):
    with FakeWhatsApp() as fake:
        yield connect(fake, "whatsapp")


@pytest.fixture
def chatwoot(connect):
    with FakeChatwoot() as fake:
        yield connect(fake, "chatwoot", teams={"billing": 3, "gone": 99})
