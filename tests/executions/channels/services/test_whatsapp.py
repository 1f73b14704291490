"""Whole conversations, through the webhook and the fake."""

import json

import pytest

from executions.models import Conversation, Turn
from tests.definitions import end, flow, say
from tests.executions.channels.customers import work
from tests.executions.channels.relay import work_later
from tests.executions.channels.services.skills import (
    publish_choice,
    publish_echo,
    stored,
    the_conversation,
)
from tests.fake_whatsapp import options_of
from tests.mock_tool import MockTool, RawAnswer


@pytest.fixture
def ana(meta):
    return meta.customer("Ana")


def says(customer, *texts):
    for text in texts:
        assert customer.writes(text).status_code == 200
        work()


def last_turn():
    return Turn.across_organizations.latest("created_at")


def test_a_flow_a_hand_over_and_back(api, meta, ana):
    publish_choice(api, (1, "Small"), (2, "Large"), messages="**One** moment", team="billing")

    says(ana, "size")
    ana.presses("Large")
    work()
    says(ana, "size")
    conversation = the_conversation()
    assert (conversation.state, conversation.collected_data) == ("waiting", {"size": 2})

    api.ok("post", f"../../conversations/{conversation.id}/reply/", {"text": "Hi", "private": True})
    api.ok("post", f"../../conversations/{conversation.id}/reply/", {"text": "Sam here"})
    work()
    api.ok("post", f"../../conversations/{conversation.id}/release/", {})
    says(ana, "size")

    assert ana.texts == ["Which?", "*One* moment", "Sam here", "Which?"]
    assert meta.refused == []


@pytest.mark.parametrize("value", [1, 2.5, False, "1", "a:b\n{{c}}", "é" * 150])
def test_a_button_gives_back_its_value(api, ana, value):
    publish_choice(api, ("other", "Other"), (value, "This"), team="any")

    says(ana, "size")
    ana.presses("This")
    work()

    assert json.dumps(the_conversation().collected_data) == json.dumps({"size": value})


def test_an_old_button_does_not_answer_a_later_question(api, ana):
    publish_choice(api, (1, "Small"), (2, "Large"))
    says(ana, "size", "Small", "size")

    ana.presses("Large", ana.inbox[0])
    work()

    assert ana.texts.count("Done") == 1
    assert ana.texts[-1].endswith("Which?")


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (["a" * 20, "b", "c"], "button"),
        (["a" * 21, "b"], "list"),
        (list("abcdefghij"), "list"),
        (["a" * 25, "b"], None),
        (list("abcdefghijk"), None),
    ],
)
def test_choices_take_the_form_that_fits(api, meta, ana, labels, kind):
    publish_choice(api, *((label, label) for label in labels), team="any")

    says(ana, "size")
    (question,) = ana.inbox
    assert question.get("interactive", {}).get("type") == kind
    assert [each["title"] for each in options_of(question)] == (labels if kind else [])

    ana.presses("b") if kind else ana.writes("2")
    work()
    assert (the_conversation().collected_data, meta.refused) == ({"size": "b"}, [])


def test_a_list_opens_with_the_specialists_own_phrase(api, ana):
    api.configure(phrases={"open_list": "Have a look at all of our sizes"})
    publish_choice(api, *enumerate("abcd"))

    says(ana, "size")

    assert ana.inbox[0]["interactive"]["action"]["button"] == "Have a look at all o"


def test_messages_are_joined_and_split_to_fit(api, meta, ana):
    api.publish("long", flow("long", say("first", "Hello", "last"), end("last", "word " * 1_000)))

    says(ana, "long")

    assert " ".join(ana.texts).split() == ["Hello", *["word"] * 1_000]
    assert (len(ana.inbox), meta.refused) == (2, [])


@pytest.mark.parametrize("has", [{}, {"has_number": False}, {"has_user_id": False}])
def test_a_customer_is_followed_to_a_new_number(api, meta, has):
    publish_echo(api)
    bo = meta.customer("Bo", **has)
    says(bo, "echo")
    phone = {"phone": f"+{bo.number}"} if bo.number else {}
    assert last_turn().request["context"] == {"name": "Bo", **phone}

    bo.changes_number()
    says(bo, "plums")

    assert bo.texts == ["What?", "Got plums"]
    assert the_conversation().customer == bo.id


def test_a_batch_is_taken_once_in_order_and_without_its_odd_parts(api, meta, ana):
    publish_echo(api)
    says(ana, "echo")
    bo = meta.customer("Bo")
    deep = json.loads("[" * 50 + "]" * 50)
    odd = [None, {}, ana.text("x", id="i" * 300), ana.text("x", timestamp="soon")]
    mixed = meta.change(
        messages=[
            ana.text("plums\0\ud83d", extra=deep, large=10**30),
            ana.message("reaction", {"message_id": "wamid.1", "emoji": "👍"}, seconds_ago=2),
            ana.message("unsupported", {"type": "edit"}, seconds_ago=2),
            ana.text("pears", seconds_ago=5),
            bo.text("echo", timestamp="9" * 18),
        ],
        statuses=[7, {"status": "read"}, {"status": "read", "biz_opaque_callback_data": "theirs"}],
    )
    mixed["value"]["messages"][:0] = odd
    changes = [
        {"field": "messages", "value": []},
        meta.change("999", messages=[ana.text("for another number")]),
        meta.change(messages=[ana.text("an echo")]) | {"field": "smb_message_echoes"},
        mixed,
    ]

    for _ in range(2):
        assert meta.post(*changes).status_code == 200
        work()

    assert sorted(each.text for each in stored("customer")) == ["echo", "echo", "pears", "plums"]
    assert (ana.texts[:2], bo.texts) == (["What?", "Got pears"], ["What?"])


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b'{"entry": 7}', b"[" * 100_000], ids=range(5)
)
def test_a_signed_body_that_makes_no_sense_is_not_asked_for_again(meta, body):
    assert meta.post_bytes(body).status_code == 200
    assert not Conversation.across_organizations.exists()


def test_media_is_noted_and_its_caption_is_read(api, ana):
    publish_echo(api)
    says(ana, "echo")

    ana.sends("location", {"latitude": 1.5, "longitude": 2.5})
    work()
    ana.sends("image", {"id": "1", "mime_type": "image/png", "caption": "a mug"})
    work()

    assert [(each.media, each.text) for each in stored("customer")[1:]] == [
        ("location", ""),
        ("image", "a mug"),
    ]
    assert ana.texts[-1] == "Got a mug"


def test_statuses_mark_the_message(api, meta, ana):
    publish_echo(api)
    says(ana, "echo", "plums")

    meta.report(ana.inbox[0], "read")
    meta.report(ana.inbox[0], "sent")
    meta.report(ana.inbox[1], "failed", 131026)

    first, second = stored("bot")
    assert (first.status, second.status) == ("delivered", "failed")
    assert "131026" in second.error


def test_nothing_is_sent_once_the_window_has_closed(api, meta, ana):
    publish_echo(api)

    ana.writes("echo", seconds_ago=25 * 60 * 60)
    work()

    assert ([each.status for each in stored("bot")], meta.requests) == (["failed"], [])


@pytest.mark.parametrize("code", [130429, 4, 80007, 131056, 131000, 131016, 131057])
def test_a_passing_error_is_tried_again(api, meta, ana, code):
    publish_echo(api)
    meta.fail(code)

    says(ana, "echo")
    assert ana.texts == []
    work_later()

    assert ana.texts == ["What?"]


@pytest.mark.parametrize("code", [131047, 131026, 190, 0, 10, 200, 131042, 368, 131031, 12345])
def test_any_other_error_is_shown_without_metas_words(api, meta, ana, code, caplog):
    publish_echo(api)
    meta.fail(code)

    says(ana, "echo")

    (reply,) = stored("bot")
    meta.channel.refresh_from_db()
    assert (reply.status, len(meta.requests)) == ("failed", 1)
    assert f"error {code}." in meta.channel.last_error
    assert meta.config["access_token"] not in reply.error + meta.channel.last_error + caplog.text


def test_a_passing_error_in_a_status_is_tried_again(api, meta, ana):
    publish_echo(api)
    says(ana, "echo")

    meta.report(ana.inbox[0], "failed", 131000)
    work_later()

    assert ana.texts == ["What?", "What?"]


def test_a_status_settles_a_send_whose_answer_was_lost(api, meta, ana):
    publish_echo(api)
    meta.respond = lambda request: meta.take(request) and RawAnswer(lambda socket: socket.close())
    says(ana, "echo")

    meta.report(ana.inbox[0], "sent")
    work_later()

    assert (ana.texts, stored("bot")[0].status) == (["What?"], "sent")


def test_the_token_follows_no_redirect(api, meta, ana, settings):
    publish_echo(api)
    with MockTool() as other:
        settings.SKILLENGINE_TOOL_ALLOW = [meta.address, other.address]
        meta.redirect(other.url)
        says(ana, "echo")

    assert other.requests == []
    assert "redirects are not followed" in stored("bot")[0].error


def test_a_private_address_must_be_listed(api, meta, ana, settings):
    publish_echo(api)
    settings.SKILLENGINE_TOOL_ALLOW = []

    says(ana, "echo")

    meta.channel.refresh_from_db()
    assert meta.requests == []
    assert "WhatsApp's address is neither public nor listed" in meta.channel.last_error


def test_a_message_with_few_fields_is_answered_at_its_number(api, meta, ana):
    publish_echo(api)
    sender = {"from": f"+{ana.number}", "from_user_id": ana.user_id}
    meta.post(messages=[{"id": "1", "type": "text", "text": {"body": "echo"}, **sender}])
    work()

    send = meta.requests[-1].json
    assert (send["text"]["body"], send["to"]) == ("What?", f"+{ana.number}")


def test_a_mistaken_number_id_shows_on_the_channel(meta, ana):
    meta.post(meta.change("999", messages=[ana.text("hi")]))

    meta.channel.refresh_from_db()
    assert "phone number id 999" in meta.channel.last_error
