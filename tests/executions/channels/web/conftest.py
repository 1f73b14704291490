import pytest

from tests.executions.channels.customers import add_channel
from tests.executions.channels.web.visitors import SECRET, SHOP, Browser


@pytest.fixture
def channel(specialist):
    return add_channel(specialist, secrets={"identity_secret": SECRET}, allowed_origins=[SHOP])


@pytest.fixture
def visitor(channel):
    return Browser(channel).arrives()
