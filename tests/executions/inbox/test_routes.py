from datetime import timedelta

import pytest
from django.utils import timezone

from executions.inbox.departures import requeue_from_expired_keys
from executions.models import Channel, Conversation, Execution, Turn
from skills.actions.keys import create_key, revoke_key
from skills.actions.members import change_role, remove_member
from skills.models import AuditEntry
from tests.definitions import ask, end, flow
from tests.executions.channels.customers import Customer, work
from tests.skills.api.samples import invalid_paths, refusal

LIST = "/api/v1/orgs/acme/conversations/"


def post(client, customer, action, **body):
    return client.post(f"{LIST}{customer.conversation.id}/{action}/", body, "application/json")


def messages(client, customer):
    return client.get(f"{LIST}{customer.conversation.id}/messages/").json()["results"]


def last_turn():
    return Turn.across_organizations.latest("created_at")


def test_the_queue_is_paged_by_priority_and_then_by_the_longest_wait(channel, desk):
    queue = [("CRITICAL", 1), ("HIGH", 9), ("HIGH", 2), ("MEDIUM", 5), ("", 4), ("LOW", 900_000)]
    for place in (3, 5, 0, 2, 4, 1):
        Customer(channel, str(place)).writes("hi")
        priority, minutes = queue[place]
        Conversation.across_organizations.filter(customer=str(place)).update(
            state="waiting",
            priority=priority,
            waiting_since=timezone.now() - timedelta(minutes=minutes),
        )
    Customer(channel, "with the bot").writes("hi")

    found, url = [], f"{LIST}?state=waiting&page_size=2"
    while url and len(found) < 10:
        page = desk.get(url).json()
        found, url = found + [row["thread"][-1] for row in page["results"]], page["next"]

    assert found == list("012345")
    assert len(desk.get(LIST).json()["results"]) == 7
    assert invalid_paths(desk.get(f"{LIST}?state=open")) == ["state"]


def test_a_reply_takes_the_conversation_and_a_note_does_not(customer, desk):
    post(desk, customer, "reply", text="Looks upset", private=True)
    assert customer.conversation.state == "waiting"

    post(desk, customer, "reply", text="Hello!")
    customer.says("my order")

    assert (customer.conversation.state, customer.conversation.agent) == ("with_agent", "agent")
    assert [(m["from"], m["text"], m["private"]) for m in messages(desk, customer)[-3:]] == [
        ("agent", "Looks upset", True),
        ("agent", "Hello!", False),
        ("customer", "my order", False),
    ]


def test_another_agents_conversation_is_taken_only_by_force(customer, desk, operator):
    assert post(desk, customer, "take").json()["agent"] == "agent"
    assert post(desk, customer, "take").status_code == 200
    said = customer.transcript

    refusal(post(operator, customer, "take"), 409, "conversation_taken")
    refusal(post(operator, customer, "reply", text="Me too"), 409, "conversation_taken")
    assert customer.transcript == said

    assert post(operator, customer, "reply", text="A hint", private=True).status_code == 200
    assert post(operator, customer, "take", force=True).json()["agent"] == "owner"


def test_a_repeated_reply_is_said_once_and_takes_nothing_back(customer, desk):
    first = post(desk, customer, "reply", text="Bye", message_id="1").json()
    post(desk, customer, "close")

    assert post(desk, customer, "reply", text="Bye", message_id="1").json()["id"] == first["id"]
    refusal(post(desk, customer, "reply", text="Hi", message_id="1"), 409, "message_id_reused")
    assert customer.transcript.count(("agent", "Bye")) == 1
    assert customer.conversation.state == "closed"


@pytest.mark.parametrize("text", ["", " \n", "x" * 20_001], ids=["empty", "blank", "long"])
def test_a_bad_reply_takes_nothing(customer, desk, text):
    assert invalid_paths(post(desk, customer, "reply", text=text)) == ["text"]
    assert customer.conversation.state == "waiting"


@pytest.mark.parametrize(("action", "state"), [("release", "bot"), ("close", "closed")])
def test_a_flow_that_was_interrupted_asks_nothing_afterwards(channel, desk, action, state):
    customer = Customer(channel)
    customer.says("my order")
    customer.says("A-17")

    assert post(desk, customer, "take").json()["collected_data"] == {"number": "A-17"}
    work()
    assert Execution.across_organizations.get().completed_at
    left = post(desk, customer, action).json()
    customer.says("thanks")

    assert (left["state"], left["agent"], left["waiting_since"]) == (state, None, None)
    assert customer.conversation.state == "bot"
    assert (last_turn().text, last_turn().execution_id) == ("thanks", None)


@pytest.mark.parametrize(("is_interrupted", "state"), [(False, "waiting"), (True, "bot")])
def test_a_yes_accepts_no_offer_from_before_the_agent(channel, desk, is_interrupted, state):
    customer = Customer(channel)
    customer.says("do you sell zebras?")
    customer.says("or giraffes?")
    assert last_turn().response["offer"] == "person"
    if is_interrupted:
        post(desk, customer, "reply", text="We do. Is that all?")
        post(desk, customer, "release")

    customer.says("yes")

    assert customer.conversation.state == state


def test_a_channel_with_its_own_inbox_is_only_read_here(customer, desk):
    Channel.across_organizations.update(kind="chatwoot")

    for action, body in {"take": {}, "release": {}, "close": {}, "reply": {"text": "a"}}.items():
        refusal(post(desk, customer, action, **body), 409, "conversation_elsewhere")
    assert desk.get(LIST).json()["results"][0]["has_own_inbox"]
    assert "Nobody is waiting" in desk.get("/admin/orgs/acme/inbox/").text


@pytest.mark.parametrize(
    ("role", "state"), [(None, "waiting"), ("member", "waiting"), ("admin", "with_agent")]
)
def test_whoever_loses_the_inbox_leaves_their_customers_their_place(
    customer, desk, agent, owner, role, state
):
    since = customer.conversation.waiting_since
    post(desk, customer, "take")

    change_role(owner.actor, agent, role) if role else remove_member(owner.actor, agent)

    assert (customer.conversation.state, customer.conversation.waiting_since) == (state, since)


def test_an_expired_keys_conversations_join_the_queue_unless_it_was_replaced(
    channel, owner, client
):
    row, key = create_key(owner.actor, "agent", "Helpdesk")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {key}"
    (customer := Customer(channel)).says("my order")
    post(client, customer, "take")
    successor, _ = create_key(owner.actor, "agent", "Helpdesk")
    for expiring, state in [(row, "with_agent"), (successor, "waiting")]:
        expiring.expires_at = expiring.created_at
        expiring.save()
        requeue_from_expired_keys()
        assert customer.conversation.state == state


def test_a_revoked_keys_conversations_join_the_queue(channel, owner, client):
    row, key = create_key(owner.actor, "agent", "Helpdesk")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {key}"
    (customer := Customer(channel)).says("my order")
    assert post(client, customer, "take").json()["agent"] == "key Helpdesk"

    revoke_key(owner.actor, row)

    assert (customer.conversation.state, customer.conversation.agent) == ("waiting", "")
    assert customer.conversation.waiting_since


def test_the_audit_log_says_who_had_it_and_nothing_of_the_customer(customer, desk, operator):
    post(desk, customer, "reply", text="Hello")
    post(operator, customer, "take", force=True)
    for action in ("release", "release", "close"):
        post(operator, customer, action)

    entries = AuditEntry.across_organizations.filter(subject_id=customer.conversation.id)
    assert list(entries.order_by("created_at").values_list("actor", "action", "details")) == [
        ("agent", "conversation.take", {}),
        ("owner", "conversation.take_over", {"agent": "agent"}),
        ("owner", "conversation.release", {}),
        ("owner", "conversation.close", {}),
    ]
    assert {entry.subject for entry in entries} == {f"conversation {customer.conversation.id}"}


@pytest.mark.parametrize("private", [True, False])
def test_what_an_agent_writes_is_masked(api, channel, desk, private):
    api.publish("verify", flow("verify", ask("code", "done", sensitive=True), end("done", "Fine.")))
    customer = Customer(channel)
    for text in ("verify", "Zq739158", "agent"):
        customer.says(text)
    text = "Code Zq739158, card 4111 1111 1111 1111, order 1042"
    for _ in range(2):
        response = post(desk, customer, "reply", text=text, private=private, message_id="1")
        assert response.status_code == 200
    assert customer.transcript[-2][0] == "bot"
    assert customer.transcript[-1] == ("agent", "Code ••••, card ••••, order 1042")
