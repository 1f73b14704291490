"""Undo brings back what was removed, and nothing else changes."""

from playwright.sync_api import expect

from tests.browser.editing import box, card, edit, item, press, saved, unfold_all
from tests.definitions import ask, call, end, flow, say, when

COLOURS = {"type": "choice", "options": ["Red", "Green", "Blue"]}


def test_typing_in_the_same_list_survives(tab, owner, specialist):
    def draft(word):
        branches = [{"conditions": [when(name, "eq", "x")]} for name in ("a", word)]
        options = ["Red", "Green" if word == "b" else {"value": word, "label": "Green"}]
        return flow(
            "x",
            ask("ask", validation={"type": "choice", "options": options}),
            {"id": "fork", "type": "condition", "branches": branches},
            call("call", "lookup", arguments={"first": "a", "second": word}),
            trigger={"keywords": ["x", "y"], "conditions": [when("a", "in", ["a", word])]},
            red_lines=[{"rule": "a"}, {"rule": word}],
            response_templates=[{"name": name, "text": "Hi"} for name in ("a", word)],
            escalation_rules=[{"reason": "a"}, {"reason": word}],
        )

    edit(tab, owner, specialist, draft("b"))
    unfold_all(tab)
    removals = {
        "option 1": box(item(tab, "Option 1"), "Value"),
        "branch 1": box(item(tab, "Branch 1"), "Data"),
        "argument": box(tab, "Data to send"),
        "item 1": box(tab, "Item 1"),
        "red line 1": box(tab, "Rule"),
        "template 1": box(tab, "Template name"),
        "rule 1": box(tab, "Reason"),
    }
    for name, neighbour in removals.items():
        tab.get_by_role("button", name=f"Remove {name}", exact=True).first.click()
        neighbour.fill("typed")
    press(tab, "Remove x")
    for _ in range(len(removals) + 1):
        press(tab, "Undo")
    assert saved(tab) == draft("typed")
    expect(tab.locator("#news")).to_be_empty()


def test_a_change_of_kind_can_be_undone(tab, owner, specialist):
    rules = [{"conditions": [when("plan", "in", ["gold", "silver"])]}]
    draft = flow("x", ask("a", validation=COLOURS), escalation_rules=rules)
    edit(tab, owner, specialist, draft)
    unfold_all(tab)
    for kind in ("Number", "Date"):
        box(tab, "Kind of answer").select_option(label=kind)
    expect(tab.locator("#news")).to_contain_text("Options")
    box(item(tab, "Rule 1"), "Kind of value").select_option(label="Yes")
    box(tab, "Name").fill("Typed since")
    assert saved(tab)["steps"][0]["input_validation"] == {"type": "date"}
    for _ in range(2):
        press(tab, "Undo")
    assert saved(tab) == draft | {"name": "Typed since"}


def test_a_restored_step_finds_its_links_under_new_ids(tab, owner, specialist):
    steps = [say("a", "A", "message"), say("message", "Old", "c"), end("c")]
    edit(tab, owner, specialist, flow("x", *steps))
    press(tab, "Delete step 2")
    box(card(tab, 2), "Step ID").fill("done")
    press(tab, "Add step: Message")
    tab.keyboard.type("New")
    press(tab, "Undo")
    assert [(step["id"], step.get("next_step_id")) for step in saved(tab)["steps"]] == [
        ("a", "message"),
        ("message", "done"),
        ("done", None),
        ("message_2", None),
    ]


def test_a_restored_language_leaves_what_was_retyped(tab, owner, specialist):
    steps = [say("a", {"en": "A", "fr": "Un"}, "b"), say("b", {"en": "B", "fr": "Deux"})]
    edit(tab, owner, specialist, flow("x", *steps))
    tab.get_by_role("tab", name="French").click()
    for choice in ("Remove French", "French"):
        tab.get_by_label("Add language").click()
        press(tab, choice)
    box(card(tab, 1), "Message").fill("Une")
    press(tab, "Undo")
    assert [step["messages"]["fr"] for step in saved(tab)["steps"]] == ["Une", "Deux"]
