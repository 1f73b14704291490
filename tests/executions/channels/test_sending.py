from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from executions.channels.adapter import DeliveryError
from executions.channels.events import Receipt, StateChanged
from executions.channels.messages import locked, say
from executions.channels.receiving import receive
from executions.models import Channel, ChannelMessage, Conversation
from skills.models import Job
from tests.definitions import ask, end, flow
from tests.definitions import say as message
from tests.executions.channels.customers import add_channel, work
from tests.executions.channels.relay import SMALL, Death, add_relay, work_later

Status, State = ChannelMessage.Status, Conversation.State
DOWN = DeliveryError("It is down.", permanent=False)


@pytest.fixture
def relay(api, specialist, monkeypatch):
    api.publish("order", flow("order", message("one", "One.", "two"), end("two", "Two.")))
    return add_relay(specialist, monkeypatch)


def ours():
    return ChannelMessage.across_organizations.exclude(sender="customer").order_by("number")


def statuses():
    return [each.status for each in ours()]


def tell(relay, *events):
    receive(relay.customer.channel, events)


def agent_says(relay, text, **fields):
    with locked(relay.customer.conversation) as conversation:
        say(conversation, sender="agent", text=text, **fields)
    work()


def test_replies_go_in_order_after_pauses_that_grow(relay):
    relay.script += [DOWN, DOWN, DeliveryError("Slow down.", permanent=False, retry_after=40)]
    relay.customer.says("order")
    agent_says(relay, "Three.")
    pauses = []
    for _ in range(3):
        assert relay.sent == []
        pauses.append((ours()[0].retry_at - timezone.now()).total_seconds())
        work_later()

    assert pauses == pytest.approx([1, 4, 40], abs=0.99)
    assert relay.texts() == ["One.", "Two.", "Three."]
    assert (statuses(), ours()[0].error, Job.objects.count()) == (["sent"] * 3, "", 0)
    channel = Channel.across_organizations.get()
    assert channel.last_error == "Slow down." and channel.last_delivered_at > channel.last_error_at


@pytest.mark.parametrize(
    ("errors", "shown"),
    [
        ([DeliveryError("No such number.", permanent=True)], "No such number."),
        ([KeyError("what a customer wrote")] * 3, "Sending failed with KeyError."),
    ],
)
def test_a_permanent_failure_is_shown_and_holds_up_nothing(relay, errors, shown):
    relay.script += errors
    relay.customer.says("order")
    work_later(len(errors) - 1)

    assert (relay.texts(), statuses()) == (["Two."], ["failed", "sent"])
    assert ours()[0].error == Channel.across_organizations.get().last_error == shown


def test_a_reply_is_given_up_after_a_day(relay):
    relay.script += [DOWN] * 2
    relay.customer.says("order")
    ours().update(created_at=timezone.now() - timedelta(hours=25))
    work_later()
    assert statuses() == ["failed", "sent"]


def test_a_kill_repeats_only_the_part_that_was_being_sent(relay):
    def die(_):
        raise Death

    relay.customer.says("order")
    relay.script += [None, die]
    with pytest.raises(Death):
        agent_says(relay, " ".join(letter * 150 for letter in "abc"))
    work_later()

    assert [text[0] for text in relay.texts()[2:]] == list("abbc")


def test_receipts_may_come_early_twice_or_out_of_order(relay, specialist):
    relay.script.append(lambda sent: tell(relay, Receipt(sent.message, Status.DELIVERED)))
    relay.customer.says("order")
    first, second = (each.message for each in relay.sent)
    tell(relay, Receipt(first, Status.SENT), Receipt(first, Status.FAILED, "Late"))
    tell(relay, Receipt(uuid4(), Status.FAILED))
    receive(add_channel(specialist, "relay"), [Receipt(second, Status.FAILED)])
    assert statuses() == ["delivered", "sent"]

    tell(relay, Receipt(second, Status.FAILED, "Blocked."), Receipt(second, Status.SENT))
    assert (statuses(), ours()[1].error) == (["delivered", "failed"], "Blocked.")


def test_a_receipt_settles_a_send_that_timed_out(relay):
    relay.script.append(DOWN)
    relay.customer.says("order")
    tell(relay, Receipt(ours()[0].id, Status.SENT))
    work_later()
    assert relay.texts() == ["Two."]


def test_a_message_that_comes_back_for_a_passing_reason_is_sent_four_times_at_most(relay):
    relay.customer.says("order")
    back = Receipt(ours()[1].id, Status.FAILED, "Busy.", permanent=False)
    for _ in range(6):
        tell(relay, back, Receipt(back.message, Status.SENT), back)
        work_later()
    assert (relay.texts().count("Two."), statuses()) == (4, ["sent", "failed"])


def test_nothing_is_sent_past_the_reply_window_and_a_note_never(relay):
    relay.capabilities = replace(SMALL, reply_window=timedelta(hours=24))
    relay.customer.says("order")
    agent_says(relay, "A note", private=True)
    Conversation.across_organizations.update(customer_wrote_at=timezone.now() - timedelta(days=2))
    agent_says(relay, "Too late")

    assert relay.texts() == ["One.", "Two."]
    assert "within 24 hours" in ours().last().error


def test_a_turns_messages_may_go_as_one(relay):
    relay.capabilities = replace(SMALL, joins_messages=True)
    relay.customer.says("order")
    assert (relay.texts(), statuses()) == (["One.\n\nTwo."], ["sent"] * 2)
    tell(relay, Receipt(relay.sent[0].message, Status.DELIVERED))
    assert statuses() == ["delivered"] * 2


@pytest.mark.parametrize(
    ("validation", "listed", "typed", "answer"),
    [
        ({"type": "yes_no"}, "1. Yes\n2. No", "٢", "No"),
        ({"type": "choice", "options": ["Red", "Blue"]}, "1. Red\n2. Blue", " 2. ", "Blue"),
        ({"type": "choice", "options": ["2", "4"]}, "• 2\n• 4", "2", "2"),
    ],
)
def test_choices_that_fit_no_buttons_are_listed_and_can_be_typed(
    api, relay, validation, listed, typed, answer
):
    relay.capabilities = replace(SMALL, buttons=0)
    steps = ask("it", "end", validation=validation), end("end", "Got {{it}}")
    api.publish("pick", flow("pick", *steps))
    relay.customer.says("pick")
    relay.customer.says(typed)

    assert relay.texts() == [f"it?\n\n{listed}", f"Got {answer}"]


def test_a_channels_own_inbox_gets_the_conversation_after_the_replies(relay):
    relay.capabilities = replace(SMALL, has_own_inbox=True)
    relay.script += [DOWN, None, DOWN]
    relay.customer.says("agent", message_id="1")
    work_later()
    tell(relay, StateChanged("visitor", State.BOT))  # it has not heard yet
    assert relay.customer.conversation.state == "waiting"
    work_later()
    assert relay.texts() == ["I'm passing you to a colleague.", "handed over"]
    tell(relay, StateChanged("visitor", State.BOT, message_id="1"))  # a late repeat
    assert relay.customer.conversation.state == "waiting"

    tell(relay, StateChanged("visitor", State.BOT))
    relay.customer.says("order")
    assert relay.texts()[2:] == ["One.", "Two."]
