"""The fake against pywa, a client that meets the real service."""

from uuid import uuid4

import httpx
import pytest
import pywa
from pywa import errors, types

from executions.channels.adapter import Outgoing
from executions.channels.whatsapp.sends import body_of
from skills.services.events import Choice
from tests.fake_whatsapp import PHONE_NUMBER_ID, FakeWhatsApp, options_of
from tests.mock_tool import Answer, Request


@pytest.fixture
def fake():
    with FakeWhatsApp() as fake:
        yield fake


@pytest.fixture
def ana(fake):
    ana = fake.customer()
    ana.text("opens the window")
    return ana


@pytest.fixture
def wa(fake):
    """Its transport is a function, so nothing leaves the process."""

    def answer(request):
        given = fake.take(
            Request(request.method, request.url.path, request.headers, request.content)
        )
        given = given if isinstance(given, Answer) else Answer(given)
        return httpx.Response(given.status, json=given.body)

    return pywa.WhatsApp(
        phone_id=PHONE_NUMBER_ID,
        token=fake.config["access_token"],
        app_secret=fake.config["app_secret"],
        verify_token=fake.config["verify_token"],
        session=httpx.Client(transport=httpx.MockTransport(answer)),
        api_version="26.0",
    )


def buttons(*titles):
    return [types.Button(title, str(id)) for id, title in enumerate(titles)]


@pytest.mark.parametrize("count", [0, 3, 10])
@pytest.mark.parametrize("by_number", [False, True])
def test_pywa_sends_what_we_do(wa, ana, count, by_number):
    choices = [Choice(value=n, label=f"Size {n}") for n in range(count)]
    outgoing = Outgoing(uuid4(), "Which?", choices, "q1", "en")
    ours = body_of(outgoing, ana.number if by_number else ana.user_id, "Options")
    pairs = [(each["title"], each["id"]) for each in options_of(ours)]
    section = types.Section("Sizes", [types.SectionRow(*pair) for pair in pairs])
    shown = {
        3: [types.Button(*pair) for pair in pairs],
        10: types.SectionList("Options", [section]),
    }

    to = f"+{ana.number}" if by_number else ana.user_id
    sent = wa.send_message(to, "Which?", buttons=shown.get(count), tracker=str(outgoing.message))

    (theirs,) = ana.inbox
    assert sent.id == theirs.pop("id")
    theirs.get("text", {}).pop("preview_url", None)
    if count == 10:  # a list's only section needs no title
        del theirs["interactive"]["action"]["sections"][0]["title"]
    assert ours == theirs


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x" * 4_097, None),
        ("x" * 1_025, buttons("a")),
        ("x", buttons("a", "b", "c", "d")),
        ("x", buttons("a" * 21)),
        ("x", buttons("a", "a")),
        ("x", types.SectionList("b", [types.Section("s", [types.SectionRow("a" * 25, "1")])])),
    ],
    ids=range(6),
)
def test_it_refuses_what_is_past_a_limit(wa, ana, text, shown):
    with pytest.raises(errors.WhatsAppError) as refusal:
        wa.send_message(ana.id, text, buttons=shown)

    assert (refusal.value.code, ana.inbox) == (100, [])


def test_pywa_knows_its_errors(wa, fake, ana):
    with pytest.raises(errors.ReEngagementMessage):
        wa.send_message(fake.customer().id, "Hello")
    with pytest.raises(errors.TooManyMessages):
        for _ in range(46):
            wa.send_message(ana.id, "Hello")
    assert len(ana.inbox) == 45


def test_pywa_reads_its_webhooks(wa, fake, ana):
    seen = []
    for listen in (wa.on_message, wa.on_callback_button, wa.on_message_status):
        listen()(lambda _, update: seen.append(update))

    def deliver(body, headers):
        assert wa.webhook_update_validator(body, headers["X-Hub-Signature-256"]) is None
        wa.webhook_update_handler(body)

    fake.deliver = deliver
    fake.customer("Bo", has_number=False).writes("Hello")
    wa.send_message(ana.id, "Sure?", buttons=buttons("Yes"), tracker="ours")
    ana.presses("Yes")
    fake.report(ana.inbox[0], "failed", 131026)

    message, press, status = seen
    assert (message.text, message.from_user.name, message.from_user.wa_id) == ("Hello", "Bo", None)
    assert (press.data, press.from_user.bsuid) == ("0", ana.user_id)
    assert (status.tracker, status.error.code) == ("ours", 131026)
