"""A stored conversation, saved as a test, passes and expects all that it showed."""

import pytest

from executions.models import Thread, Turn
from skills.models import SavedTest
from tests.admin_client import ACME, logged_in
from tests.definitions import EMAIL, ask, call, flow, guidance
from tests.mock_tool import MockTool

ITEMS = {"type": "choice", "options_from": {"path": "look.items", "value": "sku", "label": "name"}}
PERSON = {"id": "person", "name": "Needs approval", "type": "transfer", "transfer_priority": "HIGH"}


@pytest.fixture
def save(api, owner):
    def save():
        thread = Thread.across_organizations.get()
        logged_in(owner).post(f"{ACME}conversations/{thread.id}/save-test/")
        assert [each["failures"] for each in api.ok("post", "tests/run/")["results"]] == [[]]
        return SavedTest.across_organizations.get()

    return save


@pytest.mark.parametrize(("caption", "is_stored"), [("", True), ("That one!", True), ("", False)])
def test_a_button_whose_options_came_from_a_tool(api, settings, save, caption, is_stored):
    items = [{"sku": "a", "name": "Kettle"}, {"sku": "b", "name": "Lamp"}]
    with MockTool({"items": items}) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        api.add_tool("orders", url=mock.url)
        look = call("look", "orders", "item", arguments={"number": {"value": 7}})
        steps = look, ask("item", "person", validation=ITEMS), PERSON
        api.publish("returns", flow("return", *steps, name="Returns"))
        api.say("return it")
    api.say(caption, choice="b")
    if not is_stored:  # as by an earlier release
        Turn.across_organizations.update(request={})
    test = save()
    first, second = test.script["turns"]
    assert (test.name, second["choice"]) == ("Returns: Needs approval", "b")
    assert first["expect"]["tool_arguments"] == {"orders": {"number": 7}}
    assert first["expect"]["buttons"] == ["Kettle", "Lamp"]
    assert second["expect"]["transfer"]["priority"] == "HIGH"


def test_a_run_that_was_abandoned_between_two_turns(api, save):
    api.publish("join", flow("join", ask("name", "email"), ask("email", validation=EMAIL)))
    api.say("join")
    api.say("Sam")
    api.ok("post", "abandon/", {"thread": "t"})
    api.say("join")
    api.say("Kim")
    assert [turn.get("abandon") for turn in save().script["turns"]] == [None, None, True, None]


def test_a_reply_that_the_engine_wrote_for_a_specialist_with_a_host(api, save):
    api.configure(answered_by="engine")
    api.publish("hours", guidance("open", name="Opening hours", answer="From 9."))
    api.say("when are you open, asks Sam")
    api.configure(answered_by="host")
    assert save().name == "Opening hours"
