import pytest

from tests.admin_client import logged_in
from tests.definitions import ask, flow
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory


@pytest.fixture
def channel(api, specialist):
    api.publish("order", flow("order", ask("number", "colour"), ask("colour")))
    return add_channel(specialist)


@pytest.fixture
def customer(channel):
    """Has asked for a person."""
    customer = Customer(channel)
    customer.says("I want to talk to a human")
    assert customer.conversation.state == "waiting"
    return customer


@pytest.fixture
def agent(organization):
    return MembershipFactory(organization=organization, role="agent", user__username="agent")


@pytest.fixture
def desk(agent):
    """A browser in which the agent is logged in."""
    return logged_in(agent)
