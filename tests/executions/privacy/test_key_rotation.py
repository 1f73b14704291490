"""A change of the secret key, on real servers, with a conversation under way."""

from contextlib import contextmanager
from unittest.mock import patch

import httpx
import pytest

from executions.models import Thread
from skillengine.management.secret_key import check_secret_key
from skills.encryption import checksums, could_be
from tests.definitions import ask, call, end, flow
from tests.executions.privacy.helpers import age, sweep
from tests.server import serve

VERIFY = flow(
    "verify",
    ask("code", "name", sensitive=True),
    ask("name", "check"),
    call("check", "lookup", "done", arguments={"code": "code"}),
    end("done", "Verified."),
)


@pytest.mark.django_db(transaction=True)
def test_a_run_a_repeat_and_a_tool_outlive_the_old_key(api, tool, settings):
    @contextmanager
    def server_with(key, fallbacks=""):
        variables = {
            "SKILLENGINE_SECRET_KEY": key,
            "SKILLENGINE_SECRET_KEY_FALLBACKS": fallbacks,
            "SKILLENGINE_TOOL_ALLOW": tool.address,
        }
        with serve(environment=variables) as server:
            yield lambda text, message_id: httpx.post(
                f"{server.url}{api.url}messages/",
                json={"thread": "t", "text": text, "message_id": message_id},
                headers={"Authorization": f"Bearer {api.key}"},
                timeout=30,
            )

    api.ok("patch", "../../tools/lookup/", {"headers": {"X-Token": "hush"}})
    api.publish("verify", VERIFY)
    api.say("verify")
    masked = api.say("739158", message_id="m")

    with server_with("new", fallbacks=settings.SECRET_KEY) as say:
        assert say("739158", "m").json() == masked
    with server_with("new") as say:
        assert say("739158", "m").json() == masked
        assert say("Sam", "n").json()["reply"] == "Verified."
    (request,) = tool.requests
    assert (request.json, request.headers["X-Token"]) == ({"code": "739158"}, "hush")


def test_a_run_under_a_lost_key_does_not_stop_sweep(api, tool, settings, caplog):
    api.configure(retention_days=1)
    api.publish("verify", VERIFY)
    api.say("verify")
    api.say("739158")
    api.say("verify", "another")
    age(2)
    settings.SECRET_KEY = "new"
    assert sweep() == ["Runs ended: 2", "Turns deleted: 3"]
    assert "a secret key that is gone" in caplog.text


def test_a_run_under_a_lost_key_hands_over_and_keeps_the_next_secret(api, settings):
    steps = ask("card", "code", sensitive=True), ask("code", "done", sensitive=True), end("done")
    api.publish("pay", flow("pay", *steps))
    api.say("pay")
    api.say("4111")
    settings.SECRET_KEY = "new"
    assert api.say("739158")["transfer"]["code"] == "broken_definition"
    assert "739158" not in api.request("get", "../../turns/").text
    assert api.say("pay")["action"] == "ask"


def test_a_run_under_a_lost_key_does_not_stop_a_start(api, settings):
    api.publish("pay", flow("pay", ask("card", "name", sensitive=True), ask("name")))
    api.say("pay")
    api.say("4111")
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", ["another"]
    check_secret_key()
    assert api.say("Sam")["action"] == "transfer"


def test_a_dead_call_under_a_lost_key_hands_over(api, tool, settings):
    api.publish("look", flow("look", call("check", "lookup", "done"), end("done")))
    with (
        patch("skills.tools.performing.call_tool", side_effect=SystemExit),
        pytest.raises(SystemExit),
    ):
        api.say("look", message_id="m")
    Thread.across_organizations.update(lease_until=0)
    settings.SECRET_KEY = "new"
    assert api.say("look", message_id="m")["action"] == "transfer"
    assert tool.requests == []


def test_a_checksum_tells_texts_apart_while_its_key_is_known(settings):
    settings.SECRET_KEY = "old"
    checksum = checksums("1234")[0]
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", ["old"]
    assert could_be("1234", checksum) and not could_be("4321", checksum)
    settings.SECRET_KEY_FALLBACKS = []
    assert could_be("1234", checksum)
