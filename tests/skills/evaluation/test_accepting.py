"""A test's page writes only what it showed."""

import re

import pytest

from tests.admin_client import SUPPORT, logged_in
from tests.definitions import ask, call, end, flow

TURNS = [
    {"text": "order", "expect": {"reply_contains": "Which order?"}},
    {"text": "7", "expect": {"action": "ask"}},
    {"text": "Ann", "expect": {"reply_contains": "Refunded."}},
]
LONG = "Sorry. " * 60 + "We lost it."


def order(prompt, *last):
    return flow("order", ask("number", "name", prompt=prompt), ask("name", "last"), *last)


class Page:
    def __init__(self, client, test):
        self.client, self.url = client, f"{SUPPORT}tests/{test['id']}/"
        self.text = client.get(self.url).text

    def submit(self, path="", **typed):
        """With the form's hidden fields, as they were drawn."""
        form = re.search(rf'hx-post="{self.url}{path}".*?</form>', self.text, re.DOTALL)[0]
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))
        return self.client.post(self.url + path, hidden | typed, follow=True).text


@pytest.fixture
def test(api):
    api.publish("orders", order("Your number?", end("last", LONG)))
    return api.ok("post", "tests/", {"name": "Order", "turns": TURNS})


@pytest.fixture
def page(test, owner):
    return Page(logged_in(owner), test)


def stored(api):
    return api.ok("get", "tests/")["results"][0]


def test_every_turn_that_changes_is_shown_whole_and_no_other_changes(api, page):
    assert "but got “Your number?”" in page.text and f"The reply “{LONG}”" in page.text
    assert "expected in turns 1, 3," in page.text
    assert "now expects this behaviour" in page.submit("accept/")
    first, second, third = (turn["expect"] for turn in stored(api)["turns"])
    assert (first["reply"], third["reply"]) == ("Your number?", LONG)
    assert second == {"action": "ask"}


def test_behaviour_that_was_not_shown_is_not_accepted(api, page):
    api.publish("orders", order("Your number?", end("last", "Go away.")))
    again = page.submit("accept/")
    assert "Nothing was accepted" in again and "Go away." in again
    assert "Nothing was accepted" in page.client.post(f"{page.url}accept/", follow=True).text
    assert stored(api)["turns"] == TURNS


def test_a_colleague_s_change_is_not_accepted_over_renamed_over_or_deleted(api, test, page):
    theirs = {"name": "Theirs", "turns": [{"text": "order", "expect": {"skill": None}}]}
    api.ok("put", f"tests/{test['id']}/", theirs)
    assert "Nothing was accepted" in page.submit("accept/")
    assert "Not renamed to “Mine”" in page.submit(name="Mine")
    assert "Not deleted" in page.submit("delete/")
    assert {key: stored(api)[key] for key in theirs} == theirs
    assert "is renamed" in Page(page.client, test).submit(name="Mine")
    assert "is deleted" in Page(page.client, test).submit("delete/")


def test_a_later_turn_that_cannot_be_played_is_shown_and_stops_accepting(api, test, owner):
    api.add_tool("look", function="example_shop.order_lookup")
    api.publish("orders", order("Your number?", call("last", "look", "done"), end("done", "Ok")))
    text = Page(logged_in(owner), test).text
    assert "a call to “look”" in text and "Accept the new behaviour" not in text
