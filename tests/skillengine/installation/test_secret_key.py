import pytest
from django.core.management import CommandError

from skillengine.management.secret_key import check_secret_key
from skills.actions.tools import create_tool
from skills.models import Tool
from skills.roles import Actor
from tests.server import free_port


def test_a_server_with_the_wrong_key_says_so_and_stops(machine):
    with machine.serve(SKILLENGINE_SECRET_KEY="first"):
        pass
    refusal = machine.refusal("serve", "--port", free_port(), SKILLENGINE_SECRET_KEY="second")
    assert "secret key does not fit this database" in refusal
    rotated = {"SKILLENGINE_SECRET_KEY": "second", "SKILLENGINE_SECRET_KEY_FALLBACKS": "first"}
    with machine.serve(**rotated) as server:
        assert server.process.poll() is None


def test_after_a_start_with_the_fallback_the_old_key_can_go(organization, settings):
    settings.SECRET_KEY = "old"
    check_secret_key()
    tool = {"name": "crm", "url": "https://example.com/", "headers": {"X-Token": "hush"}}
    create_tool(Actor.command(organization.id), tool)
    signing_secret = Tool.objects.of(organization.id).get().signing_secret

    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", ["old"]
    check_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    check_secret_key()
    stored = Tool.objects.of(organization.id).get()
    assert (stored.headers, stored.signing_secret) == ({"X-Token": "hush"}, signing_secret)

    settings.SECRET_KEY = "old"
    with pytest.raises(CommandError, match="does not fit"):
        check_secret_key()
