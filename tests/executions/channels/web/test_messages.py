import json
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from executions.channels.messages import locked, say
from executions.models import ChannelMessage, Conversation
from skills.services import limits
from tests import definitions
from tests.definitions import ask, end, flow
from tests.executions.channels.customers import add_channel, work
from tests.executions.channels.web.visitors import Browser, refusal, statements


def agent_says(channel, text, **fields):
    with locked(Conversation.across_organizations.get(channel=channel)) as conversation:
        conversation.state, conversation.agent = "with_agent", "login-name"
        return say(conversation, sender="agent", agent="login-name", text=text, **fields)


def test_a_visitor_goes_through_a_flow_and_rates_it(api, specialist):
    api.publish("order", flow("order", ask("number", "bye", prompt="Which?"), end("bye", "Thanks")))
    visitor = Browser(add_channel(specialist)).arrives()
    assert visitor.reads() == []

    visitor.writes("my order", message_id="first")
    assert visitor.polls()["reply_due"]
    work()
    page = visitor.polls()
    own, question = page["results"]
    assert (own["from"], own["text"], own["message_id"]) == ("customer", "my order", "first")
    assert (question["from"], question["text"], question["language"]) == ("bot", "Which?", "en")
    assert (page["state"], page["reply_due"]) == ("bot", False)

    _, thanks = visitor.says("123", in_reply_to=question["question_id"])
    assert (thanks["text"], thanks["can_be_rated"], thanks["helpful"]) == ("Thanks", True, None)
    rating = {"message": thanks["id"], "helpful": True}
    assert visitor.request("post", "ratings/", rating).json() == rating
    assert visitor.reads() == []
    second_tab = Browser(visitor.channel, visitor.token)
    assert [each["helpful"] for each in second_tab.polls()["results"]] == [None, None, None, True]


def test_a_button_is_pressed_by_its_value(api, visitor):
    sizes = {"type": "choice", "options": [{"value": "s", "label": "Small"}]}
    api.publish("size", flow("size", ask("size", "bye", validation=sizes), end("bye", "{{size}}")))
    question = visitor.says("size")[-1]
    assert question["choices"] == [{"label": "Small", "value": "s"}]
    assert visitor.says("", choice="s", in_reply_to=question["question_id"])[-1]["can_be_rated"]


def test_a_resent_message_is_taken_once(visitor):
    for _ in range(2):
        visitor.writes("hello", message_id="1")
        work()
    assert visitor.reads().count(("customer", "hello")) == 1


def test_a_browsers_odd_settings_are_ignored(visitor):
    assert visitor.says("hello", time_zone="Etc/Unknown", language="!")[0]["text"] == "hello"


def test_a_secret_is_never_read_back_and_holds_back_no_agent(api, channel, visitor):
    api.publish("pin", flow("pin", ask("pin", "bye", sensitive=True), end("bye", "Thanks")))
    visitor.says("pin")
    visitor.writes("918273")
    with locked(Conversation.across_organizations.get()) as conversation:
        say(conversation, sender="agent", text="I am here")
    assert visitor.reads() == [("agent", "I am here")]
    work()
    (sender, text), reply = visitor.reads()
    assert (sender, reply) == ("customer", ("bot", "Thanks"))
    assert "918273" not in text


def test_a_visitor_gets_nothing_that_is_for_the_team(channel, visitor):
    visitor.says("hello")
    Conversation.across_organizations.update(reason="private", collected_data={"private": 1})
    agent_says(channel, "private", private=True)
    source = {"id": "private", "title": "Hours", "url": None}
    agent_says(channel, "Hello", external_id="private", error="private", sources=[source])
    page = visitor.polls()
    assert "private" not in json.dumps(page) and "login-name" not in json.dumps(page)
    (reply,) = page["results"]
    assert (page["state"], reply["from"], reply["text"]) == ("with_agent", "agent", "Hello")
    assert reply["sources"] == [{"title": "Hours", "url": None}]


def test_anothers_cursor_and_messages_are_of_no_use(api, channel, visitor):
    api.publish("hours", flow("hours", end("done", "From nine.")))
    own, answer = visitor.says("hours")
    other = Browser(channel).arrives()
    other.cursor = visitor.cursor.partition("-")[0] + "-0-0"
    assert other.reads() == []
    for who, message in [(other, answer["id"]), (visitor, own["id"]), (visitor, str(uuid4()))]:
        response = who.request("post", "ratings/", {"message": message, "helpful": False})
        assert refusal(response) == (404, "not_found")


@pytest.mark.parametrize("after", ["1", "x", "\0", "0123abcd-1-" + "9" * 30])
def test_a_cursor_that_was_never_given_is_refused(visitor, after):
    assert refusal(visitor.request("get", "messages/", {"after": after})) == (400, "invalid")


@pytest.mark.parametrize("query", [{"cursor": "0"}, {"after": ["0", "0"]}])
def test_a_mistaken_query_does_not_read_from_the_start(visitor, query):
    assert refusal(visitor.request("get", "messages/", query)) == (400, "invalid")


def test_after_an_erasure_an_old_cursor_misses_nothing(api, visitor):
    visitor.says("one")
    visitor.says("two")
    api.ok("post", "erase/", {"thread": Conversation.across_organizations.get().thread})
    visitor.writes("three")
    work()
    page = visitor.polls()
    assert (page["restarted"], page["results"][0]["text"]) == (True, "three")
    assert not visitor.polls()["restarted"]


def test_an_idle_poll_is_one_read(channel, visitor, operator):
    visitor.says("hello")
    agent_says(channel, "A note", private=True)
    visitor.polls()
    visitor.client.cookies = operator.cookies
    with statements() as verbs:
        assert visitor.reads() == []
    assert verbs == ["SELECT"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(
    st.lists(st.sampled_from(["write", "reply", "note", "poll", "poll", 0, -1]), max_size=14),
    st.integers(1, 3),
)
def test_polls_give_each_message_once_however_things_interleave(
    specialist, monkeypatch, steps, page_size
):
    """A number stands for the first or the last of the waiting messages being taken."""
    monkeypatch.setattr(limits, "CHAT_PAGE", page_size)
    visitor = Browser(channel := add_channel(specialist)).arrives()
    stored = ChannelMessage.across_organizations.filter(conversation__channel=channel)
    waiting, seen = stored.filter(status="received").order_by("number"), []

    def poll():
        page = visitor.polls()
        assert len(page["results"]) <= page_size
        assert page["reply_due"] == waiting.exists()
        assert not any(each["text"] == "" for each in page["results"])
        seen.extend(each["number"] for each in page["results"])
        if not page["has_more"]:
            replies = stored.filter(sender="agent", private=False)
            assert set(replies.values_list("number", flat=True)) <= set(seen)
        return page["has_more"]

    for step in ["write", *steps]:
        if step == "write":
            visitor.writes("sealed")
        elif step == "poll":
            poll()
        elif step in ("reply", "note"):
            agent_says(channel, step, private=step == "note")
        elif candidates := list(waiting.all()):
            stored.filter(pk=candidates[step].pk).update(status="taken", text="masked")
    waiting.update(status="taken", text="masked")
    while poll():
        pass
    assert sorted(seen) == sorted(stored.filter(private=False).values_list("number", flat=True))


def test_any_message_of_a_reply_rates_it_and_agents_see_that(api, visitor, operator):
    api.publish(
        "order", flow("order", definitions.say("wait", "Wait", "bye"), end("bye", "Thanks"))
    )
    own, first, _ = visitor.says("order")
    for message, status in [(own, 404), (first, 200)]:
        rating = {"message": message["id"], "helpful": False}
        assert visitor.request("post", "ratings/", rating).status_code == status

    id_ = api.ok("get", "../../conversations/")["results"][0]["id"]
    messages = api.ok("get", f"../../conversations/{id_}/messages/")["results"]
    assert [each["helpful"] for each in messages] == [None, None, False]
    assert "Rated not helpful" in operator.get(f"/admin/orgs/acme/inbox/{id_}/").text
