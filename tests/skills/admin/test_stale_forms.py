"""A page that was opened before a colleague saved, and is saved after."""

import pytest

from skills.models import Membership, Tool
from tests.admin_client import ACME
from tests.skills.admin.pages import form_in

PAGE, TOOL = f"{ACME}tools/orders/", "../../tools/orders/"
URL = "https://shop.example/orders"


def schema(**descriptions):
    properties = {k: {"type": "string", "description": v} for k, v in descriptions.items()}
    return {"type": "object", "properties": properties}


def stored():
    return Tool.across_organizations.get()


@pytest.fixture
def opened(api, operator):
    tool = {"url": URL, "headers": {"A": "secret-a"}, "parameters": schema(size="Size")}
    api.ok("post", "../../tools/", {"name": "orders", "description": "Two\nlines", **tool})
    return form_in(operator.get(PAGE).text, "opened")


@pytest.fixture
def save_twice(operator):
    """Saves a stale form, and then what that shows. Gives what it said of the colleague."""

    def save(form):
        before = Tool.across_organizations.values().get()
        stopped = operator.post(PAGE, form)
        assert Tool.across_organizations.values().get() == before
        assert "secret-" not in stopped.text
        assert operator.post(PAGE, form_in(stopped.text, "opened")).status_code == 302
        return stopped.context["colleagues_changes"]

    return save


def test_a_page_that_is_not_stale_saves_at_once(operator, api, opened):
    api.configure(persona="Nothing to do with the tool")
    assert operator.post(PAGE, opened | {"timeout_seconds": "3"}).status_code == 302
    assert (stored().timeout_seconds, stored().description) == (3, "Two\nlines")


def test_both_peoples_changes_are_kept(api, opened, save_twice):
    theirs = {
        "headers": {"A": "secret-a2", "B": "secret-b"},
        "parameters": schema(size="Size", colour="Colour"),
        "description": "Theirs",
        "idempotent": True,
    }
    api.ok("patch", TOOL, theirs)
    api.configure(tools=["orders"])
    mine = {
        "timeout_seconds": "3",
        "headers-name": ["A", "C"],
        "headers-value": ["", "mine"],
        "parameters-description": ["How big"],
    }
    assert save_twice(opened | mine) == [
        "“What it does” is now “Theirs”.",
        "“It ignores a call that it has already had” is now “ticked”.",
        "“support” may now use it.",
        "The header “B” was added.",
        "The header “A” has a new value.",
        "The parameter “colour” is now: text, optional, “Colour”.",
    ]
    tool = stored()
    assert tool.headers == {"A": "secret-a2", "B": "secret-b", "C": "mine"}
    assert tool.parameters == schema(size="How big", colour="Colour")
    assert (tool.description, tool.timeout_seconds, tool.idempotent) == ("Theirs", 3, True)
    assert api.ok("get", "")["tools"] == ["orders"]


def test_a_binding_alone_makes_the_page_stale(api, opened, save_twice):
    api.configure(tools=["orders"])
    assert save_twice(opened) == ["“support” may now use it."]
    assert api.ok("get", "")["tools"] == ["orders"]


def test_what_a_colleague_removed_does_not_come_back(api, operator, opened, save_twice):
    api.configure(tools=["orders"])
    opened = form_in(operator.get(PAGE).text, "opened")
    api.ok("patch", TOOL, {"headers": {}, "parameters": None})
    api.configure(tools=[])
    assert len(save_twice(opened)) == 3
    assert (stored().headers, stored().parameters, api.ok("get", "")["tools"]) == ({}, None, [])


def test_where_both_changed_one_thing_theirs_is_quoted_and_mine_stays(api, opened, save_twice):
    theirs = {"description": "Theirs", "headers": {"A": "secret-2"}, "parameters": schema(size="S")}
    api.ok("patch", TOOL, theirs)
    mine = {"description": "Mine", "headers-value": "mine", "parameters-description": "M"}
    notes = save_twice(opened | mine)
    assert ["You changed this too" in note for note in notes] == [True] * 3
    assert "“Theirs”" in notes[0] and "“S”" in notes[2]
    tool = stored()
    assert (tool.description, tool.headers) == ("Mine", {"A": "mine"})
    assert tool.parameters == schema(size="M")


def test_a_stale_page_does_not_undo_a_change_of_role(operator, teammate):
    def change(role, seen):
        url = f"{ACME}members/{teammate.id}/role/"
        return operator.post(url, {"role": role, "seen_role": seen}).status_code

    assert 'name="seen_role" value="member"' in operator.get(f"{ACME}members/").text
    assert [change("owner", "member"), change("owner", "member")] == [302, 302]
    assert change("admin", "member") == 409
    assert Membership.across_organizations.get(pk=teammate.pk).role == "owner"
