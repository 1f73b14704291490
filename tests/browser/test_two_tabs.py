"""One skill, open in two places."""

import pytest
from playwright.sync_api import expect

from skills.actions.skills import archive_skill, create_skill, restore_skill
from skills.models import Skill
from tests.browser.editing import EDITOR, box, card, edit, item, press, saved, stored
from tests.definitions import ask, end, flow, guidance, say, when

pytestmark = pytest.mark.usefixtures("failed_requests")

REASONS = {"type": "choice", "options": ["Late", "Wrong size", "Broken"]}
QUESTION = flow("x", ask("why", prompt={"en": "Why?", "ar": "لماذا؟"}, validation=REASONS))


@pytest.fixture
def both_open(tab, new_tab, owner, specialist):
    def open_in_both(draft):
        edit(tab, owner, specialist, draft)
        other = new_tab(owner)
        other.goto(EDITOR)
        return other

    return open_in_both


def options(draft):
    return draft["steps"][0]["input_validation"]["options"]


def translate_broken(tab):
    tab.get_by_role("tab", name="Arabic").click()
    box(item(card(tab, 1), "Option 3"), "Shown as").fill("مكسور")


def choose(tab, side):
    tab.locator("#conflict").get_by_role("radio", name=side).first.check()
    press(tab, "Keep these and save")


@pytest.mark.parametrize("how", ["typed over", "removed and added", "through the API"])
def test_a_translation_stays_with_its_option(tab, both_open, api, how):
    other, new = both_open(QUESTION), "Changed my mind"
    if how == "through the API":
        draft = stored()
        options(draft)[2] = new
        api.ok("put", "skills/draft/", {"definition": draft})
    else:
        card(other, 1)
        if how == "removed and added":
            press(other, "Remove option 3")
            press(other, "Add option")
        for label in ("Value", "Shown as"):
            box(item(other, "Option 3"), label).fill(new)
        saved(other)
    theirs = options(stored())

    translate_broken(tab)
    expect(tab.locator("#conflict legend")).to_have_text("why › Options › Option 3")
    assert options(stored()) == theirs
    choose(tab, "Both" if how == "typed over" else "Yours")
    mine = {"value": "Broken", "label": {"en": "Broken", "ar": "مكسور"}}
    assert options(saved(tab)) == [*theirs, mine]


def test_the_caret_follows_its_option_when_another_is_removed(tab, both_open):
    other = both_open(QUESTION)
    press(card(other, 1), "Remove option 1")
    box(other, "Step ID").fill("reason")
    saved(other)
    translate_broken(tab)
    tab.keyboard.press("Home")
    saved(tab)
    tab.keyboard.insert_text("هو ")
    label = {"en": "Broken", "ar": "هو مكسور"}
    assert options(saved(tab)) == ["Wrong size", {"value": "Broken", "label": label}]


def test_a_new_step_with_a_deleted_ones_id_gets_none_of_its_edits(tab, both_open):
    other = both_open(flow("x", say("message", "Old")))
    press(other, "Delete step 1")
    press(other, "Add step: Message")
    other.keyboard.type("New")
    saved(other)
    box(card(tab, 1), "Step name").fill("About the old one")
    expect(tab.locator("#conflict")).to_contain_text("(removed)")
    choose(tab, "Theirs")
    assert saved(tab)["steps"] == [{"type": "message", "id": "message", "messages": {"en": "New"}}]


def test_links_follow_their_steps_and_are_never_joined(tab, both_open):
    other = both_open(flow("x", say("a", "A"), say("b", "B"), end("c"), end("d")))
    box(card(other, 1), "Next step").select_option("c")
    box(card(other, 4), "Step ID").fill("done")
    saved(other)
    tab.context.set_offline(True)
    for number in (1, 2):
        box(card(tab, number), "Next step").select_option("d")
    tab.context.set_offline(False)
    expect(tab.locator("#conflict strong")).to_have_text(["Yours", "Theirs"])
    choose(tab, "Yours")
    assert [step["next_step_id"] for step in saved(tab)["steps"][:2]] == ["done", "done"]


def test_both_keeps_a_long_text_once(tab, both_open):
    long = "Be brief, and never promise a date that the courier has not given. " * 20
    other = both_open(guidance("x") | {"instructions": f"{long}End."})
    box(other, "Instructions").fill(f"Theirs. {long}End.")
    saved(other)
    box(tab, "Instructions").fill(f"{long}End. Mine.")
    choose(tab, "Both")
    assert saved(tab)["instructions"] == f"Theirs. {long}End. Mine."


def test_what_is_half_typed_survives_a_colleagues_save(tab, owner, specialist, api):
    rules = [{"conditions": [when("total", "gt", 1)]}]
    edit(tab, owner, specialist, flow("x", end("a"), end("b"), escalation_rules=rules))

    def colleague_adds(keyword):
        draft = stored()
        draft["trigger"]["keywords"].append(keyword)
        api.ok("put", "skills/draft/", {"definition": draft})

    def type_with_a_pause(field, start, rest):
        field.fill(start)
        saved(tab)
        tab.keyboard.type(rest)
        return saved(tab)

    colleague_adds("cancel")
    draft = type_with_a_pause(box(tab, "Keywords").first, "can", "cellation")
    assert draft["trigger"]["keywords"] == ["x", "cancel", "cancellation"]

    colleague_adds("stop")
    draft = type_with_a_pause(box(tab, "Keywords").first, "stop", "ped")
    assert draft["trigger"]["keywords"] == ["x", "cancel", "stop", "stopped"]

    item(tab, "Rule 1").locator(".fold > summary").click()
    for start, rest, number in [("2.", "5", 2.5), ("-", "5", -5)]:
        colleague_adds(f"before {start}")
        draft = type_with_a_pause(box(tab, "Value"), start, rest)
        assert draft["escalation_rules"][0]["conditions"][0]["value"] == number

    colleague_adds("before the ID")
    box(card(tab, 1), "Step ID").fill("c")
    assert type_with_a_pause(box(tab, "Step ID"), "b", "2")["steps"][0]["id"] == "b2"


def test_a_merge_waits_for_an_input_method(tab, owner, specialist, api):
    edit(tab, owner, specialist, guidance("x"))
    api.ok("put", "skills/draft/", {"definition": guidance("x", "theirs")})
    box(tab, "Keywords").focus()
    keyboard = tab.context.new_cdp_session(tab)
    with tab.expect_response(lambda response: response.status == 409) as conflict:
        keyboard.send(
            "Input.imeSetComposition", {"text": "tui", "selectionStart": 3, "selectionEnd": 3}
        )
    conflict.value.finished()
    tab.wait_for_timeout(200)  # in which a merge that did not wait would draw the form again
    keyboard.send("Input.insertText", {"text": "退"})
    assert saved(tab)["trigger"]["keywords"] == ["x", "theirs", "退"]


def test_a_new_default_language_relabels_nothing(tab, owner, specialist, api):
    edit(
        tab, owner, specialist, flow("x", ask("why", "bye", validation=REASONS), say("bye", "Bye"))
    )
    press(card(tab, 1), "Remove option 1")
    saved(tab)
    api.configure(default_language="ar")
    box(card(tab, 2), "Message").fill("Goodbye")
    saved(tab)
    press(tab, "Undo")
    draft = saved(tab)
    assert [each["label"] for each in options(draft)] == [{"en": x} for x in REASONS["options"]]
    assert draft["steps"][0]["input_prompt"] == {"en": "why?"}
    assert draft["steps"][1]["messages"] == {"en": "Goodbye"}


def test_an_archived_skills_editor_waits_for_that_skill(tab, owner, specialist):
    edit(tab, owner, specialist, guidance("old"))
    old = archive_skill(owner.actor, Skill.across_organizations.get())
    new = create_skill(owner.actor, specialist, "draft", guidance("new"))
    box(tab, "Name").fill("Typed late")
    expect(tab.locator("#save-failure")).to_contain_text("has been archived")
    restore_skill(owner.actor, old, "draft-2")
    expect(tab.locator("#save-status")).to_have_text("Saved")
    for skill in (old, new):
        skill.refresh_from_db()
    assert (old.name, new.draft) == ("Typed late", guidance("new"))
