"""Who may post to a webhook, and how much."""

import time
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import OperationalError
from django.utils import timezone

from executions.channels import hooks
from executions.channels.chatwoot.config import ChatwootConfig
from executions.channels.whatsapp.config import WhatsAppConfig
from executions.models import Channel, ChannelMessage
from skills.services import limits
from skills.services.errors import Invalid, Unavailable
from skills.services.validation.parsing import parse
from tests.executions.channels.customers import add_channel
from tests.fake_chatwoot import FakeChatwoot

EMPTY = b'{"object":"whatsapp_business_account","entry":[]}'
SIGNATURE = "sha256=cc96f69f5295238707076d443c89d5808d96b634779c922fab0ba9ca5354554e"
WHATSAPP = {"phone_number_id": "1", "access_token": "a", "app_secret": "b"}


def last_error(fake):
    fake.channel.refresh_from_db()
    return fake.channel.last_error


def test_meta_verifies_the_address(meta, client):
    query = {"hub.mode": "subscribe", "hub.verify_token": "verify-token", "hub.challenge": "<b>7"}

    for path in (meta.channel.path, meta.channel.path.rstrip("/")):
        response = client.get(path, query)
        assert (response.content, response["Content-Type"]) == (b"<b>7", "text/plain")
    for wrong in ({"hub.verify_token": "é"}, {"hub.verify_token": ""}, {"hub.mode": "other"}):
        assert client.get(meta.channel.path, query | wrong).status_code == 403
    assert "verify token" in last_error(meta)


def test_whatsapp_signatures(meta):
    assert meta.deliver(EMPTY, {"X-Hub-Signature-256": SIGNATURE}).status_code == 200
    assert meta.deliver(EMPTY + b" ", {"X-Hub-Signature-256": SIGNATURE}).status_code == 403
    for wrong in ("", "sha256=", "sha256=é", SIGNATURE[7:], SIGNATURE[:-1]):
        assert meta.deliver(EMPTY, {"X-Hub-Signature-256": wrong}).status_code == 403
    assert "app secret" in last_error(meta)


def test_chatwoot_signatures(connect, monkeypatch):
    body = b'{"event":"message_created","id":1}'
    digest = "77a4c9ecab8fe968b13a6cc51d3ddcd4b2d74f50c837661ab5972c9e6791bb15"
    headers = {"X-Chatwoot-Timestamp": "1700000000", "X-Chatwoot-Signature": f"sha256={digest}"}
    with FakeChatwoot() as fake:
        connect(fake, "chatwoot", webhook_secret="test-secret")

    for late, status in [(0, 200), (299, 200), (301, 403), (-301, 403)]:
        monkeypatch.setattr(time, "time", lambda late=late: 1_700_000_000 + late)
        assert fake.deliver(body, headers).status_code == status
    monkeypatch.setattr(time, "time", lambda: 1_700_000_000)
    for timestamp in ("1700000001", "", "²", "9" * 5_000):
        assert fake.deliver(body, headers | {"X-Chatwoot-Timestamp": timestamp}).status_code == 403
    assert fake.deliver(body + b" ", headers).status_code == 403


@pytest.mark.parametrize(
    ("secret", "query", "status"),
    [
        ("a" * 20, "?token=" + "a" * 20, 200),
        ("a" * 20, "?token=" + "b" * 20, 403),
        ("a" * 20, "?token=", 403),
        ("a" * 20, "", 403),
        ("short", "?token=short", 403),
    ],
)
def test_an_unsigned_chatwoot_needs_the_secret_in_its_address(connect, secret, query, status):
    with FakeChatwoot(signs=False) as fake:
        connect(fake, "chatwoot", query, webhook_secret=secret)

    assert fake.conversation().writes("hi").status_code == status
    assert ChannelMessage.across_organizations.exists() == (status == 200)
    assert ("token" in last_error(fake)) == (status == 403)


def test_refusals_seldom_write(meta):
    channels = Channel.across_organizations
    channels.update(last_error="A real one", last_error_at=timezone.now())
    meta.deliver(EMPTY, {})
    assert last_error(meta) == "A real one"

    channels.update(last_error_at=timezone.now() - timedelta(minutes=6))
    meta.deliver(EMPTY, {})
    noted_at = channels.get().last_error_at
    meta.deliver(EMPTY, {})
    assert "signature" in last_error(meta)
    assert channels.get().last_error_at == noted_at


def test_a_body_may_have_3_mb(meta, client):
    assert meta.post_bytes(EMPTY.ljust(limits.WEBHOOK_BYTES)).status_code == 200

    response = meta.post_bytes(EMPTY.ljust(limits.WEBHOOK_BYTES + 1))
    assert (response.status_code, "3 MB" in response.text) == (413, True)
    assert client.post(meta.channel.path, {"a": "x" * limits.WEBHOOK_BYTES}).status_code == 413


def test_only_an_enabled_channel_of_a_service_takes_webhooks(meta, specialist, client):
    assert client.put(meta.channel.path).status_code == 405
    assert client.post(f"/hooks/{uuid4()}/").status_code == 404
    assert client.post(f"/hooks/{add_channel(specialist).id}/").status_code == 404
    Channel.across_organizations.update(enabled=False)
    assert meta.post_bytes(EMPTY).status_code == 404


@pytest.mark.parametrize("fault", [Unavailable("Busy"), OperationalError()])
def test_chatwoot_sends_again_what_could_not_be_stored(chatwoot, monkeypatch, client, fault):
    def fail_once(*_):
        monkeypatch.undo()
        raise fault

    monkeypatch.setattr(hooks, "receive", fail_once)
    client.raise_request_exception = False
    chatwoot.deliver = lambda body, headers: client.post(
        chatwoot.channel.path, body, "application/json", headers=headers
    )

    assert chatwoot.conversation().writes("hi").status_code == 200
    assert ChannelMessage.across_organizations.count() == 1


def test_a_verify_token_is_made_when_none_is_given():
    given = [{}, {}, {"verify_token": ""}]
    made = {parse(WhatsAppConfig, WHATSAPP | each).verify_token for each in given}

    assert [len(token) for token in made] == [32] * 3


def test_pasted_settings_are_trimmed():
    pasted = {"base_url": " https://chat.example.com/ ", "access_token": "a\n"}
    config = parse(ChatwootConfig, pasted | {"webhook_secret": " b"})

    assert config.base_url == "https://chat.example.com"
    assert (config.access_token, config.webhook_secret) == ("a", "b")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("phone_number_id", "+1 555 0100"),
        ("access_token", ""),
        ("access_token", "a\nb"),
        ("api_url", ""),
        ("api_url", "example.com"),
        ("api_url", "http://example.com"),
        ("api_url", "https://example.com/?a"),
    ],
)
def test_unusable_settings_are_refused(key, value):
    with pytest.raises(Invalid, match=f"^{key}: "):
        parse(WhatsAppConfig, WHATSAPP | {key: value})
