from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from executions.channels import bursts, replies, taking
from executions.channels.events import Incoming
from executions.channels.receiving import receive
from executions.channels.resuming import resume_channels
from executions.models import ChannelMessage, Conversation, Thread, Turn
from executions.runtime import capacity
from skills.jobs import queue
from skills.models import Job
from skills.services.message import Message
from skills.tools import performing
from tests.definitions import ask, call, end, flow, guidance
from tests.executions.channels.customers import Customer, add_channel, work
from tests.executions.channels.relay import Death, work_later
from tests.executions.privacy.helpers import erase
from tests.executions.runtime.written import PARAMETERS, PLAIN
from tests.mock_model import calls

PASSING = ("bot", "I'm passing you to a colleague.")


@pytest.fixture
def customer(api, specialist, tool):
    api.publish("order", flow("order", ask("number", "bye", prompt="Which?"), end("bye", "Thanks")))
    api.publish("verify", flow("verify", ask("code", "done", sensitive=True), end("done", "Fine.")))
    api.publish("track", flow("track", call("look", "lookup", "found"), end("found", "Found.")))
    return Customer(add_channel(specialist))


@pytest.fixture
def during_the_call(monkeypatch):
    """Has something happen once, as the tool answers."""
    real_call, deeds = performing.call_tool, []

    def call_tool(*arguments, **options):
        result = real_call(*arguments, **options)
        if deeds:
            deeds.pop()()
        return result

    monkeypatch.setattr(performing, "call_tool", call_tool)
    return deeds.append


def die(*_):
    raise Death


def fail(*_, **options):
    raise ValueError


def set_state(state):
    Conversation.across_organizations.update(state=state)


def said(customer):
    messages = customer.conversation.messages.filter(sender="bot", private=False)
    return list(messages.order_by("number").values_list("text", flat=True))


def turn_texts():
    return list(Turn.across_organizations.order_by("number").values_list("text", flat=True))


def test_a_turn_is_not_stored_without_its_replies(customer, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(replies, "say_all", fail)
        customer.says("order")
    assert (turn_texts(), customer.transcript) == ([], [("customer", "")])

    work_later()
    assert customer.transcript == [("customer", "order"), ("bot", "Which?")]


def test_a_burst_gets_one_reply(customer):
    for text in ("hi", "my order", "is late"):
        customer.writes(text)
    work()

    assert [text for _, text in customer.transcript] == ["hi", "my order", "is late", "Which?"]
    assert turn_texts() == ["hi\nmy order\nis late"]


@pytest.mark.parametrize(
    ("second", "fields"),
    [("4711", {}), ("a@b.co", {}), ("pa$$word", {}), ("agent", {}), ("Yes", {"choice": "yes"})],
)
def test_a_button_a_move_or_a_possible_answer_is_not_joined(customer, second, fields):
    customer.writes("verify")
    customer.says(second, **fields)

    assert turn_texts() == ["verify", "••••"]


def test_nothing_is_joined_in_a_flow(customer):
    customer.says("order")
    customer.writes("the blue one")
    customer.says("order")

    assert said(customer) == ["Which?", "Thanks", "Which?"]


@pytest.mark.parametrize("before", [["track"], ["hi", "track"]])
def test_a_killed_turn_is_finished_with_the_messages_that_it_began_with(
    api, customer, tool, during_the_call, before
):
    api.ok("patch", "../../tools/lookup/", {"idempotent": True})
    during_the_call(die)
    for text in before:
        customer.writes(text)
    with pytest.raises(Death):
        work()
    customer.writes("order")
    work_later()

    assert turn_texts() == ["\n".join(before), "order"]
    assert [text for _, text in customer.transcript] == [*before, "order", "Found.", "Which?"]


@pytest.mark.parametrize("is_stored_by_another", [False, True])
def test_a_killed_call_that_cannot_be_repeated_ends_in_a_hand_over(
    api, customer, tool, during_the_call, is_stored_by_another
):
    during_the_call(die)
    with pytest.raises(Death):
        customer.says("track")
    if is_stored_by_another:
        Thread.across_organizations.update(lease_until=0)
        api.ok("post", "abandon/", {"thread": customer.conversation.thread})
    work_later()

    assert (customer.conversation.state, len(tool.requests)) == ("waiting", 1)
    assert customer.transcript[0] == ("customer", "track")
    assert "A colleague will take over" in said(customer)[0]


def test_a_busy_tool_is_tried_again_soon_and_not_for_ever(customer, monkeypatch):
    monkeypatch.setattr(capacity.CALLING, "size", 0)
    customer.says("track")
    job = Job.objects.get()
    assert job.attempts == 0 and job.due_at < timezone.now() + timedelta(seconds=2)

    ChannelMessage.across_organizations.update(created_at=timezone.now() - timedelta(minutes=3))
    work_later(queue.MOST_ATTEMPTS)
    assert customer.transcript == [("customer", "track"), PASSING]


@pytest.mark.parametrize(
    ("module", "name", "shown"),
    [
        (taking.turn, "decide", "order"),
        (taking.runner, "take_turn", "order"),
        (bursts, "unseal", "••••"),
    ],
)
def test_a_turn_that_keeps_failing_ends_in_a_hand_over(customer, monkeypatch, module, name, shown):
    with monkeypatch.context() as patch:
        patch.setattr(module, name, fail)
        customer.writes("order")
        work_later(queue.MOST_ATTEMPTS)
    customer.says("hello?")

    conversation = customer.conversation
    assert (conversation.state, conversation.reason) == ("waiting", taking.UNANSWERED.reason)
    assert [sender for sender, _ in customer.transcript] == ["customer", "bot", "customer"]
    assert customer.transcript[::2] == [("customer", shown), ("customer", "hello?")]


def test_messages_that_have_lost_their_jobs_are_resumed(customer):
    customer.writes("order")
    customer.writes("17")
    Job.objects.update(status="given_up")
    ChannelMessage.across_organizations.update(created_at=timezone.now() - timedelta(minutes=3))
    for _ in range(2):
        resume_channels.function()
    assert Job.objects.filter(status="waiting").count() == 2
    work()

    assert said(customer) == ["Which?", "Thanks"]


def test_media_is_noted_and_is_an_empty_message(customer):
    customer.says("order")
    receive(customer.channel, [Incoming("visitor", "2", Message(text=""), media="image")])
    work()

    assert customer.conversation.messages.get(external_id="2").media == "image"
    assert turn_texts() == ["order", ""] and said(customer)[-1] == "Which?"


def test_the_bot_is_silent_after_a_hand_over_and_secrets_stay_masked(customer):
    for text in ("verify", "Zq739158", "agent"):
        customer.says(text)
    customer.says("it was Zq739158, card 4111 1111 1111 1111")
    customer.says("Old button", choice="a", in_reply_to="gone")

    assert customer.transcript[-3:] == [
        PASSING,
        ("customer", "it was ••••, card ••••"),
        ("customer", "Old button"),
    ]
    assert (customer.conversation.state, len(turn_texts())) == ("waiting", 3)


def test_a_secrets_answer_is_masked_after_an_agent_steps_in_but_not_all_that_follows(customer):
    customer.says("verify")
    set_state("with_agent")
    for text in ("open sesame", "sorry, 739158", "can you help?"):
        customer.says(text)

    assert [text for _, text in customer.transcript[2:]] == ["••••", "sorry, ••••", "can you help?"]


def test_a_message_reopens_a_closed_conversation_and_an_old_button_starts_nothing(customer):
    customer.says("agent")
    set_state("closed")
    customer.says("order", choice="order", in_reply_to="gone")

    assert customer.conversation.state == "bot"
    assert said(customer)[-1].startswith("That question is no longer open")


def test_an_agent_who_takes_the_conversation_during_a_turn_wins(api, customer, during_the_call):
    api.publish("check", flow("check", call("look", "lookup", "sure"), ask("sure")))
    during_the_call(lambda: set_state("with_agent"))
    customer.says("check")

    assert (customer.conversation.state, said(customer)) == ("with_agent", [])
    assert customer.conversation.messages.get(private=True).text == "sure?"
    set_state("bot")
    customer.says("order")  # is no answer to the question that was never shown
    assert said(customer) == ["Which?"]


def test_outside_opening_hours_the_bot_says_when_and_goes_on(api, customer, monkeypatch):
    api.configure(time_zone="Europe/Paris", opening_hours={"mon": [["09:00", "17:00"]]})
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 28, 12, tzinfo=UTC))
    customer.says("agent", language="fr")
    since = customer.conversation.waiting_since
    assert "lundi 30 mars 2026 à partir de 09:00 (CEST)" in said(customer)[-1]

    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 29, 12, tzinfo=UTC))
    customer.says("order")
    customer.says("agent", language="en", time_zone="Asia/Tokyo")
    assert said(customer)[2] == "Which?" and "from 4:00\u202fPM." in said(customer)[-1]
    assert (customer.conversation.state, customer.conversation.waiting_since) == ("waiting", since)

    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 30, 8, tzinfo=UTC))
    customer.says("order")
    assert customer.transcript[-1] == ("customer", "order")

    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 30, 18, tzinfo=UTC))
    customer.says("order")  # nobody came all day
    assert "April 6" in said(customer)[-2] and said(customer)[-1] == "Which?"


def test_the_engine_answers_for_a_specialist_that_expects_a_host(api, customer):
    api.configure(answered_by="host", prompt_assembler_enabled=False)
    api.publish("refunds", guidance("refund", answer=PLAIN))
    api.publish("bare", guidance("discount"))
    for text in ("hello", "refund", "discount", "order", "17"):
        customer.says(text)

    assert len(said(customer)) == 5 and "Be helpful" not in " ".join(said(customer))
    rated = customer.conversation.messages.filter(can_be_rated=True).order_by("number")
    assert [each.text for each in rated] == [PLAIN, "Thanks"]


def test_a_yes_that_was_written_before_the_question_is_no_consent(
    api, customer, tool, language_model
):
    api.add_tool("refund", url=f"{tool.url}/refunds", parameters=PARAMETERS)
    api.publish("refunds", guidance("refund", answer=PLAIN, tools=["refund"]))
    language_model.script(calls("refund", {"order": "17"}), "Done.")
    customer.writes("refund order 17")
    customer.says("yes")

    assert customer.conversation.messages.get(number=3).choices
    assert (len(turn_texts()), tool.requests) == (2, [])


@pytest.mark.parametrize("moment", ["before the turn", "during the call"])
def test_a_conversation_that_is_erased_midway_does_not_come_back(
    api, customer, during_the_call, monkeypatch, moment
):
    customer.writes("track")
    thread = customer.conversation.thread
    if moment == "during the call":
        during_the_call(lambda: erase(api, thread))
    else:
        real = taking.next_burst
        monkeypatch.setattr(taking, "next_burst", lambda *a: (erase(api, thread), real(*a))[1])
    work()

    for model in (Thread, Conversation, ChannelMessage):
        assert not model.across_organizations.exists()
    assert not Job.objects.exists()
