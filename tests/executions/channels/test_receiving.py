from datetime import timedelta

import pytest
from django.utils import timezone

from executions.channels.events import CustomerRenamed, Incoming, StateChanged
from executions.channels.receiving import receive
from executions.models import ChannelMessage, Conversation
from skills.services import limits
from skills.services.errors import NotFound, Throttled
from skills.services.message import Message
from tests.definitions import ask, end, flow
from tests.executions.channels.customers import Customer, add_channel, work
from tests.executions.privacy.helpers import erase


@pytest.fixture
def channel(api, specialist):
    api.publish("order", flow("order", ask("number", "bye", prompt="Which?"), end("bye", "Thanks")))
    return add_channel(specialist)


def incoming(id, text="order", customer="visitor", seconds_ago=None, **fields):
    sent_at = None if seconds_ago is None else timezone.now() - timedelta(seconds=seconds_ago)
    return Incoming(customer, id, Message.model_construct(text=text), sent_at=sent_at, **fields)


def test_a_repeated_message_is_taken_once(channel):
    receive(channel, [incoming("1"), incoming("1")])
    work()
    Customer(channel).says("order", message_id="1")

    assert Customer(channel).transcript == [("customer", "order"), ("bot", "Which?")]
    channel.refresh_from_db()
    assert channel.last_received_at and channel.last_delivered_at


def test_a_webhook_of_a_thousand_messages_is_stored_in_the_order_they_were_sent(channel):
    receive(channel, [incoming(str(n), customer=str(n % 7), seconds_ago=n) for n in range(1000)])

    messages = Customer(channel, "3").conversation.messages.order_by("number")
    assert [int(each.external_id) for each in messages] == list(range(997, 0, -7))
    assert ChannelMessage.across_organizations.count() == 1000


def test_a_late_message_moves_neither_the_time_nor_the_address_back(channel):
    receive(channel, [incoming("new", seconds_ago=-3600, address={"to": "new"})])
    receive(channel, [incoming("old", seconds_ago=3600, address={"to": "old"})])

    conversation = Customer(channel).conversation
    assert conversation.address == {"to": "new"}
    assert timedelta(0) <= timezone.now() - conversation.customer_wrote_at < timedelta(minutes=1)


def test_what_no_database_takes_is_cleaned_and_odd_ids_stay_apart(channel):
    text = "or\0der\ud800 " + "x" * limits.MESSAGE_CHARS
    names = ["a\0", "a\ud800", "a" * 300, "a" * 301]
    receive(channel, [incoming("\0" * 300, text, name) for name in names])
    Conversation.across_organizations.update(state="with_agent")  # turns are not what is tested
    work()

    assert Conversation.across_organizations.count() == 4
    stored = ChannelMessage.across_organizations.filter(sender="customer")
    assert {each.text for each in stored} == {"order " + "x" * (limits.MESSAGE_CHARS - 6)}


def test_a_full_conversation_refuses_more_until_it_has_room(channel, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_MESSAGES", 2)
    webhook = [*(incoming(str(n), str(n)) for n in range(3)), incoming("0", customer="zed")]
    with pytest.raises(Throttled):
        receive(channel, webhook)
    assert len(Customer(channel, "zed").transcript) == 1
    work()
    receive(channel, webhook)
    work()

    own = [text for sender, text in Customer(channel).transcript if sender == "customer"]
    assert own == ["0", "1", "2"]


def test_a_channel_that_is_turned_off_takes_no_message_and_no_turn(channel):
    Customer(channel).writes("order")
    channel.enabled = False
    channel.save()
    with pytest.raises(NotFound):
        Customer(channel).writes("more")
    work()

    assert Customer(channel).transcript == [("customer", "order")]


def test_a_renamed_customer_goes_on_and_their_old_id_starts_afresh(channel):
    old, new = Customer(channel, "old"), Customer(channel, "new")
    old.says("order")
    receive(channel, [CustomerRenamed("old", "new")] * 2)
    old.says("order")
    receive(channel, [CustomerRenamed("old", "new"), CustomerRenamed("nobody", "else")])
    new.says("17")

    assert old.transcript == [("customer", "order"), ("bot", "Which?")]
    assert new.transcript == [*old.transcript, ("customer", "17"), ("bot", "Thanks")]


def test_a_conversation_that_a_person_has_from_its_start_gets_no_turn(channel):
    receive(channel, [StateChanged("visitor", Conversation.State.WITH_AGENT), incoming("1")])
    work()

    assert Customer(channel).transcript == [("customer", "order")]


def test_a_late_repeat_does_not_bring_an_erased_customer_back(api, channel):
    message = incoming("1", seconds_ago=30)
    receive(channel, [message])
    erase(api, Customer(channel).conversation.thread)
    receive(channel, [message])
    assert not Conversation.across_organizations.exists()

    Customer(channel).says("order")
    assert len(Customer(channel).transcript) == 2
