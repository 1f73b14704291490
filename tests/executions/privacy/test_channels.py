import pytest

from executions.models import Channel, ChannelMessage, Conversation
from skillengine.management.secret_key import check_secret_key
from tests.definitions import ask, end, flow
from tests.executions.channels.customers import Customer, add_channel, work
from tests.executions.privacy.helpers import age, erase, raw_database, stored, sweep

HAND_OVER = {"id": "person", "type": "transfer", "transfer_reason": "A complaint"}


@pytest.fixture
def channel(api, specialist):
    api.publish("complain", flow("complain", ask("about", "person"), HAND_OVER))
    api.publish("verify", flow("verify", ask("code", "done", sensitive=True), end("done", "Fine.")))
    return add_channel(specialist, secrets={"identity_secret": "s" * 32})


def complaining(channel, name, about):
    customer = Customer(channel, name)
    customer.says("complain")
    customer.says(about)
    assert customer.conversation.collected_data == {"about": about}
    return customer


@pytest.mark.django_db(transaction=True)
def test_erasing_leaves_nothing_of_a_customer_on_a_channel(api, channel):
    customer = complaining(channel, "447700900123", "the purple kettle")
    other = complaining(channel, "other", "the teapot")
    customer.writes("this one has had no turn")

    erase(api, customer.conversation.thread)
    work()

    everything = raw_database()
    assert b"purple kettle" not in everything
    assert b"447700900123" not in everything
    assert ("customer", "the teapot") in other.transcript
    assert (Conversation.across_organizations.count(), stored()[0]) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_a_secret_is_never_stored_as_it_came(channel):
    customer = Customer(channel)
    customer.says("verify")

    customer.writes("Zq739158")
    assert b"Zq739158" not in raw_database()
    work()
    customer.says("my code was Zq739158")

    assert ("customer", "my code was ••••") in customer.transcript
    assert b"Zq739158" not in raw_database()


def test_retention_deletes_old_messages_and_what_a_past_hand_over_held(api, channel):
    api.configure(retention_days=2)
    names = ("gone", "back", "waiting")
    gone, back, waiting = (complaining(channel, name, "the kettle") for name in names)
    Conversation.across_organizations.filter(customer=back.name).update(state="closed")
    age(days=3)
    back.says("verify")
    waiting.says("anyone?")

    assert "Conversations deleted: 1" in sweep()

    assert not Conversation.across_organizations.filter(customer=gone.name).exists()
    assert back.transcript == [("customer", "verify"), ("bot", "code?")]
    assert (back.conversation.reason, back.conversation.collected_data) == ("", {})
    assert waiting.transcript == [("customer", "anyone?")]
    assert waiting.conversation.collected_data == {"about": "the kettle"}
    assert ChannelMessage.across_organizations.count() == 3


def test_a_channel_and_its_waiting_messages_outlive_the_old_key(channel, settings):
    customer = Customer(channel)
    customer.writes("verify")

    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    check_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    work()

    assert Channel.across_organizations.get().secrets == {"identity_secret": "s" * 32}
    assert customer.transcript == [("customer", "verify"), ("bot", "code?")]
