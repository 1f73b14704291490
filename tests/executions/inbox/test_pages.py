from datetime import timedelta

import pytest
from django.utils import timezone

from executions.models import Channel, ChannelMessage, Conversation
from tests.admin_client import ACME
from tests.executions.channels.customers import Customer

INBOX = f"{ACME}inbox/"


def page_of(customer):
    return f"{INBOX}{customer.conversation.id}/"


def test_each_conversation_is_in_one_list(customer, desk, operator):
    def lists_with_it(client):
        names = ("waiting", "mine", "others", "bot", "closed")
        return [n for n in names if page_of(customer) in client.get(INBOX, {"folder": n}).text]

    assert lists_with_it(desk) == ["waiting"]
    desk.post(page_of(customer), {"do": "take"})
    assert (lists_with_it(desk), lists_with_it(operator)) == (["mine"], ["others"])
    desk.post(page_of(customer), {"do": "release", "seen": 99})
    assert lists_with_it(desk) == ["bot"]
    desk.post(page_of(customer), {"do": "close", "seen": 99})
    assert lists_with_it(desk) == ["closed"]


def test_the_count_is_of_the_queue_and_of_ones_own_unanswered(customer, desk, operator, teammate):
    def counts():
        pages = (desk.get(f"{INBOX}count/"), operator.get(ACME))
        return [int(each.text.partition('data-waiting="')[2][0]) for each in pages]

    assert counts() == [1, 1]
    desk.post(page_of(customer), {"do": "reply", "text": "Hello"})
    assert counts() == [0, 0]
    customer.says("Hi")
    desk.post(page_of(customer), {"do": "note", "text": "Hm"})
    assert counts() == [1, 0]
    operator.force_login(teammate.user, "django.contrib.auth.backends.ModelBackend")
    assert "inbox/" not in operator.get(ACME).text


def test_an_unchanged_page_is_not_drawn_again(customer, desk, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    seen = {url: {"If-None-Match": desk.get(url)["ETag"]} for url in (INBOX, page_of(customer))}

    def statuses():
        return [desk.get(url, headers=headers).status_code for url, headers in seen.items()]

    assert statuses() == [304, 304]
    customer.conversation.messages.filter(sender="bot").update(status="failed")
    assert statuses() == [304, 200]
    customer.writes("Anyone?")
    assert statuses() == [200, 200]


@pytest.mark.parametrize("action", ["close", "release"])
def test_a_message_that_the_agent_has_not_seen_keeps_it_open(customer, desk, action):
    seen = customer.conversation.last_number
    customer.says("One more thing")

    response = desk.post(page_of(customer), {"do": action, "seen": seen})

    assert (response.status_code, customer.conversation.state) == (409, "waiting")


@pytest.mark.parametrize(
    ("context", "name"),
    [
        ({"name": "<b>Customer", "phone": "+971", "plan": "gold"}, "&lt;b&gt;Customer"),
        ({"name": " ", "phone": "+971"}, "+971"),
        ({"name": ["odd"]}, "Visitor 12ab"),
    ],
)
def test_a_customer_is_named_by_what_the_channel_knows(channel, desk, context, name):
    customer = Customer(channel, "visitor:12ab34cd")
    customer.says("I want to talk to a human", context=context)

    for page in (desk.get(INBOX).text, desk.get(page_of(customer)).text):
        assert f"<bdi>{name}</bdi>" in page and "gold" not in page


def test_what_cannot_be_shown_or_sent_is_said(customer, desk):
    customer.writes("my code is 4711")
    messages = ChannelMessage.across_organizations
    messages.filter(number=1).update(media="image")
    messages.filter(sender="bot").update(status="failed", error="The token has <expired>.")

    page = desk.get(page_of(customer)).text

    assert "is being checked" in page and "my code" not in page
    assert "<bdi>image</bdi>" in page
    assert "Not delivered. <bdi>The token has &lt;expired&gt;." in page


@pytest.mark.parametrize(("hours", "words"), [(20.5, "3\xa0hours, 29"), (25, "A reply will fail")])
def test_the_time_left_to_reply_is_shown(customer, desk, hours, words):
    Channel.across_organizations.update(kind="whatsapp")
    wrote_at = timezone.now() - timedelta(hours=hours)
    Conversation.across_organizations.update(customer_wrote_at=wrote_at)

    assert words in desk.get(page_of(customer)).text


def test_long_lists_and_transcripts_are_paged(channel, customer, desk, monkeypatch):
    monkeypatch.setattr("executions.admin.inbox.SHOWN_MESSAGES", 2)
    customer.says("the latest")
    for number in range(50):
        Customer(channel, str(number)).writes("hi")
    Conversation.across_organizations.filter(state="bot").update(state="waiting", priority="HIGH")

    first, second = (desk.get(page_of(customer), {"page": page}).text for page in (1, 2))
    assert "the latest" in first and "to a human" not in first and "to a human" in second
    assert [page_of(customer) in desk.get(INBOX, {"page": n}).text for n in (1, 2)] == [False, True]
