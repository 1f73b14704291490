import time
from types import SimpleNamespace

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.definitions import call, flow

ROTATE = "../../tools/lookup/rotate-secret/"


def test_old_secrets_sign_beside_the_new_one_for_a_day(api, mock, monkeypatch):
    def verify(secret):
        request = mock.requests[-1]
        Webhook(secret).verify(request.body, dict(request.headers), json_parse=False)

    first = api.add_tool("lookup", url=mock.url)["signing_secret"]
    api.publish("order", flow("order", call("found", "lookup")))
    api.say("order", "before")
    unseen, newest = (api.ok("post", ROTATE, {})["signing_secret"] for _ in range(2))
    api.say("order", "during")
    for secret in (first, unseen, newest):
        verify(secret)

    clock = SimpleNamespace(time=lambda: time.time() + 86_400)
    with monkeypatch.context() as tomorrow:
        tomorrow.setattr("skills.models.tool.time", clock)
        api.say("order", "after")
    verify(newest)
    with pytest.raises(WebhookVerificationError):
        verify(first)


def test_rotations_in_a_day_are_limited(api, mock):
    api.add_tool("lookup", url=mock.url)
    for _ in range(10):
        api.ok("post", ROTATE, {})
    assert "10 times in a day" in api.request("post", ROTATE, {}).json()["errors"][0]["message"]
