"""Whole conversations, through the webhook and the fake."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from executions.channels.chatwoot.content import as_plain, hand_over_note
from executions.models import Conversation, Turn
from tests.executions.channels.customers import work
from tests.executions.channels.relay import work_later
from tests.executions.channels.services.skills import (
    publish_choice,
    publish_echo,
    stored,
    the_conversation,
)
from tests.fake_chatwoot import FakeChatwoot, rendered

SIZES = (1, "Small"), (2, "Large")


@pytest.fixture
def ana(chatwoot):
    return chatwoot.conversation(name="Ana", email="ana@example.com")


def says(customer, *texts):
    for text in texts:
        assert customer.writes(text).status_code == 200
        work()
        customer.chatwoot.flush()


@pytest.mark.parametrize("signs", [True, False], ids=["newer", "older"])
def test_a_flow_a_hand_over_and_back(api, connect, signs):
    ending = {"transfer_priority": "CRITICAL", "transfer_reason": "Out of stock"}
    publish_choice(api, *SIZES, messages="One moment", team="billing", **ending)
    with FakeChatwoot(signs=signs) as fake:
        query = "" if signs else f"?token={fake.config['webhook_secret']}"
        ana = connect(fake, "chatwoot", query, teams={"billing": 3}).conversation()

        says(ana, "size")
        ana.clicks("Large")
        work()
        says(ana, "size")
        assert (ana.status, ana.priority, ana.team) == ("open", "urgent", 3)
        assert ana.notes[0].endswith(
            "Out of stock\n    Priority: CRITICAL\n    Team: billing\n    size: 2"
        )
        assert the_conversation().state == "waiting"

        ana.agent_writes("Sam here")
        assert the_conversation().state == "with_agent"
        ana.set_status("pending")
        says(ana, "size")
        ana.set_status("resolved")
        assert the_conversation().state == "closed"
        says(ana, "Small")

    assert ana.texts[:3] == ["Which?", "One moment", "Which?"]
    assert (len(ana.texts), fake.refused) == (4, [])


def test_a_message_and_a_click_count_once_however_often_they_are_reported(api, chatwoot, ana):
    publish_choice(api, *SIZES)
    says(ana, "size")
    ana.clicks("Small")

    chatwoot.post(ana.event("message_created", ana.messages[0]))
    chatwoot.post(ana.event("message_updated", ana.messages[0]))
    chatwoot.post(ana.event("message_updated", ana.replies[0]))
    work()

    assert ana.texts == ["Which?", "Done"]


def test_late_webhooks_do_not_undo_a_hand_over(api, chatwoot, ana):
    publish_choice(api, *SIZES, messages="One moment")
    says(ana, "size")
    ana.writes("Small")
    repeat = ana.event("message_created", ana.messages[-1])
    work()

    chatwoot.queue.reverse()
    chatwoot.flush()
    chatwoot.post(repeat)

    assert (ana.status, the_conversation().state) == ("open", "waiting")


def test_only_a_customers_public_words_are_answered(api, chatwoot, ana):
    publish_echo(api)

    ana.agent_writes("echo")
    ana.writes("echo", private=True)
    for payload in ({"event": "webwidget_triggered"}, {"event": []}, {"event": "message_created"}):
        assert chatwoot.post(payload).status_code == 200
    ana.set_status("snoozed")
    says(ana, "echo")

    assert (stored("customer"), chatwoot.requests) == ([], [])


def test_a_message_during_a_delayed_hand_over_does_not_undo_it(api, chatwoot, ana):
    publish_choice(api, *SIZES, messages="One moment")
    chatwoot.fail(toggle_status=[503])

    says(ana, "size", "Small", "size")
    assert (ana.status, the_conversation().state) == ("pending", "waiting")
    work_later()

    assert (ana.status, ana.texts, len(ana.notes)) == ("open", ["Which?", "One moment"], 1)


@pytest.mark.parametrize(("team", "id"), [("4", 4), ("unknown", None), ("gone", None)])
def test_a_hand_over_does_not_depend_on_its_team(api, chatwoot, ana, team, id):
    publish_choice(api, *SIZES, team=team)

    says(ana, "size", "Small")

    chatwoot.channel.refresh_from_db()
    assert (ana.status, ana.team) == ("open", id)
    assert ("team was not set" in chatwoot.channel.last_error) == (team == "gone")


def test_other_inboxes_get_numbered_choices(api, chatwoot):
    publish_choice(api, *SIZES)
    by_mail = chatwoot.conversation(channel="Channel::Email")

    says(by_mail, "size", "2")

    assert "2. Large" in by_mail.texts[0]
    assert (by_mail.replies[0]["content_type"], by_mail.texts[1]) == ("text", "Done")


def test_an_echoed_template_stays_text(api, ana):
    publish_echo(api)
    words = "{{ agent.email }} {% if true %}a{% endif %}"
    assert rendered(words, ana.contact) == "agent@example.com a"

    says(ana, "echo", words)

    assert ana.texts[-1].replace("\u2060", "") == f"Got {words}"


PIECES = [
    "{",
    "}",
    "%",
    "`",
    "-",
    "{{ agent.email }}",
    "{% raw %}",
    "{% endraw %}",
    "\n",
    "\r",
    "*",
]
TRICKY = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(TRICKY)
def test_liquid_changes_nothing_that_is_sent(text):
    assert rendered(as_plain(text), {}).replace("\u2060", "") == text


@given(TRICKY)
def test_collected_data_cannot_leave_its_place_in_the_note(text):
    answer = f"{text}[a](mention://user/1/a)"
    note = as_plain(hand_over_note(Conversation(collected_data={"a": answer})))

    assert [token.type for token in MarkdownIt().parse(note)][3:] == ["code_block"]
    assert "mention://" not in note


@pytest.mark.parametrize("verified", [False, True])
def test_what_a_visitor_can_set_is_kept_apart_in_the_context(chatwoot, verified):
    contact = {"name": "Bo", "email": "bo@example.com", "custom_attributes": {"customer_id": 1}}

    says(chatwoot.conversation(verified=verified, identifier="42", **contact), "hello")

    trusted = {"identifier": "42"} if verified else {}
    assert Turn.across_organizations.get().request["context"] == {
        "name": "Bo",
        "contact": contact,
        **trusted,
    }


def test_odd_parts_do_not_cost_the_message(chatwoot):
    bo = chatwoot.conversation(name=None, custom_attributes={"notes": "x" * 20_000})

    bo.writes(None, attachments=[{"file_type": "image"}])
    work()
    says(bo, "\0\ud83d" + "word " * 5_000)

    assert [(each.media, len(each.text)) for each in stored("customer")] == [
        ("image", 0),
        ("", 20_000),
    ]
    assert [turn.request["context"] for turn in Turn.across_organizations.all()] == [
        {"contact": {}}
    ] * 2


@pytest.mark.parametrize(
    ("status", "passes"), [(429, True), (502, True), (401, False), (422, False)]
)
def test_a_refused_reply(api, chatwoot, ana, status, passes):
    publish_echo(api)
    chatwoot.fail(messages=[status])

    says(ana, "echo")
    work_later()

    (reply,) = stored("bot")
    assert (ana.texts, reply.status) == ((["What?"], "sent") if passes else ([], "failed"))
    assert passes or f"Chatwoot answered with status {status}." in reply.error
    assert chatwoot.config["access_token"] not in reply.error
