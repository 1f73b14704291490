"""No edit is lost, whatever happens to the save."""

import pytest
from playwright.sync_api import expect

from tests.admin_client import logged_in
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import EDITOR, box, card, edit, press, saved, stored
from tests.definitions import flow, guidance, say

SAVES = "**/skills/*/"


def test_typing_during_a_slow_save_survives(tab, owner, specialist):
    edit(tab, owner, specialist, guidance("refund"))
    held = []
    tab.route(SAVES, lambda route: route.continue_() if held else held.append(route))
    with tab.expect_request(SAVES):
        box(tab, "Name").fill("First")
    tab.keyboard.type(" and second")
    tab.wait_for_timeout(800)  # past the pause after which a second request would start
    assert stored()["name"] == "Guidance"
    held[0].continue_()
    assert saved(tab)["name"] == "First and second"
    expect(box(tab, "Name")).to_be_focused()
    expect(tab.locator("#skill-name")).to_have_text("First and second")


@pytest.mark.parametrize("reaches_the_server", [False, True])
def test_a_failed_save_says_so_and_retries(
    tab, owner, specialist, failed_requests, reaches_the_server
):
    def fail(route):
        if reaches_the_server:
            route.fetch()
        route.abort()

    edit(tab, owner, specialist, guidance("refund"))
    tab.route(SAVES, fail)
    box(tab, "Name").fill("One")
    expect(tab.locator("#save-failure")).to_contain_text("cannot be reached")
    assert stored()["name"] == ("One" if reaches_the_server else "Guidance")
    box(tab, "Name").fill("One, two")
    tab.unroute_all(behavior="wait")
    assert saved(tab)["name"] == "One, two"
    expect(tab.locator("#save-failure")).to_be_hidden()


def test_saving_resumes_after_logging_in_again(tab, owner, specialist, live_server):
    edit(tab, owner, specialist, guidance("refund"))
    tab.context.clear_cookies(name="sessionid")
    box(tab, "Name").fill("Kept")
    expect(tab.get_by_role("link", name="Log in again")).to_be_visible()
    session = logged_in(owner).cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    assert saved(tab)["name"] == "Kept"


def test_leaving_saves_first_or_warns(tab, owner, specialist, failed_requests):
    edit(tab, owner, specialist, guidance("refund"))
    box(tab, "Name").fill("Left at once")
    tab.get_by_role("link", name="Versions").click()
    tab.wait_for_url("**/versions/")
    assert stored()["name"] == "Left at once"

    tab.goto(EDITOR)
    tab.route(SAVES, lambda route: route.abort())
    box(tab, "Name").click()
    tab.keyboard.type("!")
    with tab.expect_event("dialog") as asked:
        tab.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()


def test_two_tabs_in_conflict_keep_both_texts(tab, new_tab, owner, specialist, failed_requests):
    edit(tab, owner, specialist, guidance("refund"))
    other = new_tab(owner)
    other.goto(EDITOR)
    box(other, "Instructions").fill("Theirs.")
    box(other, "Name").fill("Their name")
    box(other, "Keywords").fill("return")
    saved(other)

    tab.context.set_offline(True)  # so that all three edits meet the other tab's at once
    box(tab, "Keywords").fill("money back")
    box(tab, "Name").fill("My name")
    box(tab, "Instructions").fill("Mine.")
    tab.context.set_offline(False)
    clash = tab.locator("#conflict").get_by_role("group", name="Instructions")
    expect(clash).to_contain_text("Theirs.")
    tab.keyboard.type(" More.")
    expect(clash).to_contain_text("Mine. More.")
    assert stored()["instructions"] == "Theirs."
    assert serious_accessibility_faults(tab) == []

    clash.get_by_role("radio", name="Both").check()
    tab.locator("#conflict").get_by_role("radio", name="Theirs Their name").check()
    press(tab, "Keep these and save")
    draft = saved(tab)
    assert (draft["name"], draft["instructions"]) == ("Their name", "Mine. More. Theirs.")
    assert sorted(draft["trigger"]["keywords"]) == ["money back", "refund", "return"]


def test_changes_that_do_not_collide_are_merged(tab, new_tab, owner, specialist, failed_requests):
    edit(tab, owner, specialist, flow("x", say("a", "A", "b"), say("b", "B", "a")))
    other = new_tab(owner)
    other.goto(EDITOR)
    press(other, "Move step 2 up")
    press(other, "Add step: End")
    other.keyboard.type("Their end")
    saved(other)

    tab.context.set_offline(True)
    box(card(tab, 1), "Message").fill("A, edited")
    press(tab, "Add step: End")
    tab.keyboard.type("My end")
    tab.context.set_offline(False)
    steps = saved(tab)["steps"]
    assert [step["id"] for step in steps[:2]] == ["b", "a"]
    assert {step["id"]: step["messages"] for step in steps} == {
        "a": {"en": "A, edited"},
        "b": "B",
        "end": {"en": "Their end"},
        "end_2": {"en": "My end"},
    }
    tab.keyboard.type("!")
    assert {"en": "My end!"} in [step["messages"] for step in saved(tab)["steps"]]
