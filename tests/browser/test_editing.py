"""Arranging steps, undo and redo, translating, and keeping up with another tab."""

from pathlib import Path

from playwright.sync_api import expect

from skills.actions.skills import save_draft
from skills.models import Skill
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import EDITOR, box, card, edit, item, press, saved, stored
from tests.definitions import ask, call, flow, guidance, say

# "a>b" is a message that leads to b, "?f>b|c" a branch to c or otherwise b, and "!e" an end.
WIRING = """async (cases) => {
    const load = (name) => import(`/static/skills/js/editor/${name}.js`);
    const [{form}, wiring] = await Promise.all(["form", "wiring"].map(load));
    const read = (word) => {
        const [, kind, id, next, then] = word.match(/([?!]?)(\\w)>?(\\w)?\\|?(\\w)?/);
        if (kind !== "?") return {id, type: kind ? "end" : "message", next_step_id: next};
        const branches = [{next_step_id: then}];
        return {id, type: "condition", default_next_step_id: next, branches};
    };
    const write = ({id, type, branches, next_step_id, default_next_step_id = next_step_id}) =>
        ({end: "!", condition: "?"}[type] ?? "") + id
        + (default_next_step_id ? `>${default_next_step_id}` : "")
        + (branches?.[0].next_step_id ? `|${branches[0].next_step_id}` : "");
    return cases.map(([steps, name, rest]) =>
        wiring[name](form.spec, steps.split(" ").map(read), ...rest).map(write).join(" "));
}"""
REWIRED = [
    ("a>b b>c c", "without", [1], "a>c c"),
    ("a>c b c>b", "without", [0], "c>b b"),
    ("?f>c|b b>c c", "without", [1], "?f>c|c c"),
    ("a>f ?f>c|b b c", "without", [1], "a>c b c"),
    ("a>f ?f>b|a b", "without", [0], "?f>b b"),
    ("a>b b>c c", "moved", [2, -1], "a>c c>b b"),
    ("a>b b>c c", "moved", [0, 1], "b>a a>c c"),
    ("a>b b>a", "moved", [0, 1], "b>a a>b"),
    ("?f>d|b b>c c d", "moved", [1, 1], "?f>d|c c>b b d"),
    ("s>a a>b b>f ?f|a", "moved", [1, 1], "s>b b>a a>f ?f|a"),  # a retry still asks a again
    ("a>b b>e !e", "moved", [2, -1], "a>e !e b"),
    ("a>e !e b", "moved", [2, -1], "a>b b>e !e"),
    ("a>e b !e", "moved", [1, -1], "b>a a>e !e"),
    ("a>c b c", "moved", [1, 1], "a>c c>b b"),
    ("?f>c|b b c", "moved", [1, 1], "?f>c|b c b"),  # each stays on its own branch
    ("?f>c|b b>c c", "moved", [1, 1], "?f>c|b c b>c"),  # and b is not put on the way of all
    ("?f>c|b b>c c", "moved", [1, -1], "b>f ?f>c|c c"),
]
PHRASES = {
    "invoice, receipt, bill": ["invoice", "receipt", "bill"],
    "a;b\tc,,": ["a", "b", "c"],
    "فاتورة، إيصال": ["فاتورة", "إيصال"],
    "发票，收据、账单": ["发票", "收据", "账单"],
    "over 1,000, 24,7x": ["over 1,000", "24,7x"],
    '"no, thanks", “yes, please”, 12" pizza': ["no, thanks", "yes, please", '12" pizza'],
}


def links(draft):
    return {step["id"]: step.get("next_step_id") for step in draft["steps"]}


def test_the_logic_of_links_keywords_and_history(tab, owner, specialist):
    edit(tab, owner, specialist, guidance("refund"))
    assert tab.evaluate(WIRING, REWIRED) == [case[-1] for case in REWIRED]
    split = """async (texts) =>
        texts.map((await import("/static/skills/js/editor/chips.js")).phrasesIn)"""
    assert tab.evaluate(split, list(PHRASES)) == list(PHRASES.values())
    report = tab.evaluate(Path(__file__).with_name("generated_history.js").read_text(), 100)
    assert (report["faults"], report["kept"]) == ([], 100)
    assert report["undone"] > 300


def test_new_steps_stay_off_other_branches_and_every_edit_is_undone(tab, owner, specialist):
    first = flow("x", ask("order", validation={"regex": "[0-9]{8}"}))
    edit(tab, owner, specialist, first)
    press(tab, "Duplicate step 1")
    expect(tab.locator("#news")).to_contain_text("Pattern")
    for kind in ("Message", "Hand over"):
        press(tab, f"Add step: {kind}")
    box(card(tab, 2), "If no answer is understood").select_option("hand_over")
    draft = saved(tab)
    assert links(draft) == {
        "order": "order_2", "order_2": "message", "message": None, "hand_over": None,
    }  # fmt: skip
    assert [draft["steps"][1][key] for key in ("input_key", "input_validation")] == ["order_2", {}]

    card(tab, 3).get_by_text("New step").click()
    press(card(tab, 3), "Branch")
    card(tab, 4).get_by_text("New step").first.click()
    press(card(tab, 4), "Message")
    tab.keyboard.type("Yes")
    press(tab, "Add step: End")
    box(tab, "Keywords").press_sequentially("invoice, bill")
    last = saved(tab)
    assert last["steps"][3]["branches"][0]["next_step_id"] == "message_2"
    assert (links(last)["message"], links(last)["message_2"]) == ("branch", None)
    assert last["trigger"]["keywords"] == ["x", "invoice", "bill"]

    skill = Skill.across_organizations.get()
    save_draft(owner.actor, skill, last | {"name": "Theirs"}, allow_errors=True)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(box(tab, "Name")).to_have_value("Theirs")
    for _ in range(15):
        tab.keyboard.press("Control+z")
    assert saved(tab) == first | {"name": "Theirs"}
    expect(tab.get_by_role("button", name="Undo last edit")).to_be_disabled()
    press(tab, "Redo last edit")
    assert list(links(saved(tab))) == ["order", "order_2"]
    for _ in range(15):
        tab.keyboard.press("Control+Shift+Z")
    assert saved(tab) == last | {"name": "Theirs"}


def test_translating_and_publishing_on_a_phone(new_tab, owner, api):
    choice = {"type": "choice", "options": [{"value": "Red"}, {"value": "42"}]}
    prompt = {"en": "Which one?", "ar": "أي واحد؟"}
    api.publish("draft", flow("paint", ask("colour", prompt=prompt, validation=choice)))
    draft = stored()
    draft["steps"][0]["input_prompt"]["en"] = "Which colour?"
    api.ok("put", "skills/draft/", {"definition": draft})
    tab = new_tab(owner, viewport={"width": 360, "height": 740})
    tab.goto(EDITOR)
    arabic = tab.get_by_role("tab", name="Arabic")
    expect(arabic).to_contain_text("2 missing, 1 outdated")
    arabic.click()
    expect(item(tab, "Step 1")).to_contain_text("Outdated")
    expect(tab.locator(".diagram-step")).to_contain_text(prompt["ar"])
    box(item(card(tab, 1), "Option 1"), "Shown as").fill("أحمر")
    box(tab, "Keywords").fill("طلاء")
    label = saved(tab)["steps"][0]["input_validation"]["options"][0]["label"]
    assert label == {"en": "Red", "ar": "أحمر"}
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_accessibility_faults(tab) == []
    press(tab, "Still right")
    expect(arabic).to_have_text("Arabic")
    tab.reload()
    expect(arabic).to_have_text("Arabic")
    box(item(card(tab, 1), "Option 1"), "Shown as").fill("Crimson")
    expect(arabic).to_contain_text("1 outdated")

    note = tab.locator("#dialog [name=note]")
    press(tab, "Publish")
    note.fill("New colours")
    tab.keyboard.press("Escape")
    note.evaluate("note => note.remove()")  # so that the one below is the new dialog's
    press(tab, "Publish")
    expect(note).to_have_value("New colours")


def test_the_chat_shows_the_draft_that_it_tries_and_a_call_under_way(tab, owner, specialist, api):
    api.add_tool("lookup", url="http://127.0.0.1:1/never-called")
    edit(tab, owner, specialist, flow("x", say("hi", "Old", "find"), call("find", "lookup")))
    draft = stored()
    draft["steps"][0]["messages"] = "New"
    api.ok("put", "skills/draft/", {"definition": draft})
    press(tab, "Test chat")
    press(tab, "Start this flow")
    expect(item(tab, "Step 1")).to_contain_text("New")
    expect(tab.locator(".chat-call")).to_be_visible()
    tab.route(lambda url: "chat" in url, lambda route: None)  # it never answers
    press(tab, "Really call it")
    expect(tab.get_by_role("button", name="Calling…")).to_have_attribute("aria-busy", "true")
