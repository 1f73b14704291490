import json

from playwright.sync_api import expect

from skillengine.example_shop.loader import add_shop
from skills.models import Skill
from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import EDITOR, box, card, edit, press, saved, stored, unfold_all
from tests.definitions import ask, call, end, flow, guidance, say, when
from tests.factories import MembershipFactory

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
HELD = "import('/static/skills/js/editor/form.js').then(({form}) => JSON.stringify(form.value))"


def fork(id, *conditions, then=None, otherwise=None):
    branches = [{"conditions": list(conditions), "next_step_id": then}]
    return {"id": id, "type": "condition", "branches": branches, "default_next_step_id": otherwise}


def everything():
    choice = {"type": "choice", "options": ["red"], "options_from": {"path": "list"}}
    return flow(
        "x",
        say("hello", "Hello", "ask"),
        ask("ask", "fork", validation=choice),
        fork("fork", when("ask", "in", ["red", 1]), then="call"),
        call("call", "lookup", "bye", arguments={"a": "ask", "b": {"value": {"c": "007"}}}),
        ask("at", validation={"type": "time", "min": "09:00"}, correctable=True),
        {"id": "sum", "type": "set", "assignments": [{"key": "n", "of": ["ask", {"value": 1}]}]},
        {"id": "sub", "type": "call_flow", "skill": "other", "input": {"a": "ask"}},
        {"id": "over", "type": "transfer"},
        end("bye"),
        instructions="Both kinds at once.",
        response_templates=[{"text": {"en": "Hi", "ar": "مرحبا"}}],
        red_lines=[{"rule": "Never."}],
        escalation_rules=[{"moves": ["human"], "conditions": [when("plan", "eq", "free")]}],
    )


def test_every_example_opens_unchanged(new_tab):
    tab = new_tab(MembershipFactory(organization=add_shop(), role="owner"))
    skills = list(Skill.across_organizations.all())
    assert skills
    for skill in skills:
        tab.goto(f"/admin/orgs/demo/specialists/shop/skills/{skill.slug}/")
        unfold_all(tab)
        tab.get_by_role("tab").last.click()
        assert tab.locator(".stray").count() == 0
        assert json.loads(tab.evaluate(HELD)) == skill.draft
    assert {skill.revision for skill in Skill.across_organizations.all()} == {1}


def test_chips(tab, owner, specialist):
    edit(tab, owner, specialist, guidance("refund"))
    keywords = box(tab, "Keywords")
    keywords.press_sequentially('"no, thanks"\nrefund\n')
    keywords.evaluate(r"""box => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "one\r\n\n two, three \n");
        box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}));
    }""")
    press(tab, "Remove one")
    keywords.fill("退")
    keywords.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    tab.keyboard.insert_text("款")
    assert saved(tab)["trigger"]["keywords"] == ["refund", "no, thanks", "two", "three", "退款"]
    keywords.press("Tab")
    expect(tab.locator(".chip")).to_have_text(["refund", "no, thanks", "two", "three", "退款"])


def test_steps_are_renamed_moved_duplicated_and_deleted(tab, owner, specialist):
    steps = [
        ask("a", "ab", on_failure_step_id="a"),
        fork("ab", when("a", "eq", "a"), then="a", otherwise="a"),
    ]
    edit(tab, owner, specialist, flow("x", *steps))
    box(card(tab, 1), "Step ID").press("End")
    tab.keyboard.type("bc")  # by way of "ab", the other step's id
    renamed = [
        steps[0] | {"id": "abc", "on_failure_step_id": "abc"},
        fork("ab", when("a", "eq", "a"), then="abc", otherwise="abc"),
    ]
    assert saved(tab)["steps"] == renamed

    press(tab, "Delete step 1")
    assert saved(tab)["steps"] == [
        {"id": "ab", "type": "condition", "branches": [{"conditions": [when("a", "eq", "a")]}]}
    ]
    box(tab, "Name").fill("Typed since")
    press(tab, "Undo")
    assert (saved(tab)["steps"], stored()["name"]) == (renamed, "Typed since")

    press(tab, "Duplicate step 1")
    tab.get_by_role("button", name="Move step 1 down").focus()
    tab.keyboard.press("Enter")
    tab.keyboard.press("Enter")
    assert [step["id"] for step in saved(tab)["steps"]] == ["abc_2", "ab", "abc"]


def test_a_flow_is_built_with_values_of_the_right_type(tab, owner, specialist, api):
    parameters = {"type": "object", "properties": {"answer": {}, "code": {}}}
    api.add_tool("lookup", url="https://tools.example.com/", parameters=parameters)
    edit(tab, owner, specialist, {"name": "New", "trigger": {"keywords": ["x"]}})
    press(tab, "Build a flow of steps instead")
    press(tab, "Add step: Question")
    tab.keyboard.type("Sure?")
    box(tab, "Kind of answer").select_option(label="Number")
    box(tab, "Smallest").fill("3")
    box(tab, "Kind of answer").select_option(label="Yes or no")
    saved(tab)  # which tells the editor what the answer can be
    press(tab, "Add step: Branch")
    tab.keyboard.type("answer")
    press(card(tab, 2), "Add condition")
    tab.keyboard.type("context.age")
    second = tab.get_by_role("group", name="Condition 2")
    box(second, "Value").fill("007")
    box(second, "Kind of value").select_option(label="Number")
    box(second, "Comparison").select_option(label="is one of")
    press(tab, "Add step: Tool")
    box(card(tab, 3), "Tool").select_option("lookup")
    code = card(tab, 3).get_by_role("group", name="code", exact=True)
    box(code, "Kind of value").select_option(label="Text")
    box(code, "Value").fill("007")
    box(tab, "Then go to").select_option(label="3. tool")

    question, branch, tool = saved(tab)["steps"]
    assert (question["input_validation"], question["next_step_id"]) == (
        {"type": "yes_no"},
        "branch",
    )
    conditions = [when("answer", "eq", True), when("context.age", "in", [7])]
    assert json.dumps(branch["branches"][0]["conditions"]) == json.dumps(conditions)
    assert tool["tool_input"] == {"answer": "answer", "code": {"value": "007"}}
    expect(tab.locator(".problem-summary")).to_be_hidden()
    press(tab, "Publish")
    expect(tab.get_by_role("dialog")).to_be_visible()


def test_gaps_and_problems_lead_to_their_fields(tab, owner, specialist):
    edit(tab, owner, specialist, flow("x", say("a", "Hello", "b"), say("b", "Bye", "gone")))
    expect(tab.locator(".step-toggle").last).to_contain_text("1 to fix")
    tab.locator(".problem-summary summary").click()
    tab.get_by_role("button", name="There is no step").click()
    expect(box(tab, "Next step")).to_be_focused()
    expect(box(tab, "Next step")).to_have_accessible_description('There is no step "gone".')
    box(tab, "Next step").select_option(label="Finish the flow")

    tab.get_by_label("Add language").click()
    press(tab, "Arabic")
    expect(tab.get_by_role("tab", name="Arabic")).to_contain_text("3 missing")
    expect(box(tab, "Message")).to_have_attribute("dir", "rtl")
    box(tab, "Message").fill("وداعًا")
    assert saved(tab)["steps"][1]["messages"] == {"en": "Bye", "ar": "وداعًا"}
    expect(tab.get_by_role("tab", name="Arabic")).to_contain_text("2 missing")
    expect(card(tab, 1)).to_contain_text("Not yet translated into Arabic.")
    expect(tab.locator("#skill-state")).not_to_contain_text("to fix")


def test_in_a_narrow_window_the_diagram_leads_to_a_card(new_tab, owner, specialist):
    tab = new_tab(owner, viewport={"width": 820, "height": 900})
    edit(tab, owner, specialist, flow("x", ask("a", "b", validation={"type": "choice"}), end("b")))
    press(tab, "Preview")
    tab.locator("flow-diagram").get_by_text("a?").click()
    expect(tab.locator(".step-toggle").first).to_be_focused()
    press(tab, "Add option")
    tab.keyboard.type("Red")
    assert saved(tab)["steps"][0]["input_validation"]["options"] == [{"value": "Red"}]


def test_what_the_form_cannot_hold_is_kept_until_removed(tab, owner, specialist):
    exact = fork("f", when("id", "eq", 2**63 + 1), when("n", "eq", 1.0))
    odd = [7, {"type": "constructor"}, say("a", ["x"]) | {"colour": "red"}]
    draft = flow("x", exact, *odd, priority=True, trigger="soon") | {"__proto__": {"a": 1}}
    edit(tab, owner, specialist, draft)
    unfold_all(tab)
    box(tab, "Name").fill("Edited")
    assert json.dumps(saved(tab)) == json.dumps(draft | {"name": "Edited"})
    expect(tab.locator(".stray")).to_have_count(7)
    for _ in range(7):
        tab.locator(".stray button").first.click()
    steps = [exact, {"id": "a", "type": "message", "next_step_id": None}]
    assert saved(tab) == {"name": "Edited", "steps": steps}


def test_any_field_may_hold_any_type(tab, owner, specialist):
    """Each place in a full draft takes each kind of value in turn, and the form still draws."""
    edit(tab, owner, specialist, everything())
    unfold_all(tab)
    changed = tab.evaluate("""async () => {
        const {form, redraw} = await import('/static/skills/js/editor/form.js');
        const places = (holder) => holder && typeof holder === 'object'
            ? Object.keys(holder).flatMap((key) => [[holder, key], ...places(holder[key])]) : [];
        const whole = form.value, changed = [];
        form.opened.has = () => true;
        const parts = Object.entries(whole).flatMap(([key, value]) =>
            key === 'steps' ? value.map((step) => ({steps: [step]})) : [{[key]: value}]);
        for (const part of parts) for (const [holder, key] of places(form.value = part)) {
            const kept = holder[key];
            for (holder[key] of [null, 1, 'x', [null], {toString: 1}]) {
                const before = JSON.stringify(part);
                redraw();
                if (JSON.stringify(form.value) !== before) changed.push(before);
            }
            holder[key] = kept;
        }
        form.value = whole;
        return changed;
    }""")
    assert changed == []


def test_markup_in_every_field_stays_text(tab, owner, specialist):
    edit(tab, owner, specialist, everything())
    unfold_all(tab)
    count = tab.evaluate(
        """(text) => [...document.querySelectorAll('#form :is(textarea, input:not([type]))')]
            .map((box, index) => {
                box.value = text + index;
                box.dispatchEvent(new Event('input', {bubbles: true}));
            }).length""",
        SCRIPT,
    )
    assert json.dumps(saved(tab)["steps"]).count(SCRIPT) > count / 2 > 25
    tab.reload()
    expect(tab.locator("#skill-name")).to_contain_text(SCRIPT)
    expect(tab.locator(".step-title").first).to_contain_text(SCRIPT)
    unfold_all(tab)
    tab.locator(".problem-summary summary").click()
    assert tab.locator("main img").count() == 0
    assert tab.evaluate("window.ran") is None


def test_the_editor_is_accessible(tab, owner, specialist):
    edit(tab, owner, specialist, everything())
    unfold_all(tab)
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        assert serious_accessibility_faults(tab) == []


def test_a_member_reads_everything_and_changes_nothing(new_tab, owner, teammate, specialist):
    tab = new_tab(teammate)
    edit(tab, owner, specialist, everything())
    for page in (f"{SUPPORT}settings/", EDITOR):
        tab.goto(page)
        unfold_all(tab)
        expect(tab.locator("#save-status")).to_have_text("Read only")
        assert tab.locator("#form :read-write, #form select:enabled").count() == 0
        assert tab.locator("#form [type=checkbox]:enabled, #publish, #save").count() == 0
        assert tab.locator("#form button:not(.step-toggle)").count() == 0
    tab.get_by_role("tab", name="Arabic").click()
    expect(box(tab, "Wording")).to_have_value("مرحبا")


def test_a_specialists_settings(tab, api, failed_requests):
    api.ok("post", "../../tools/", {"name": "lookup", "url": "https://tools.example.com/"})
    tab.goto(f"{SUPPORT}settings/")
    api.configure(persona="A colleague's.")
    box(tab, "Name").fill(SCRIPT)
    box(tab, "Follow-up messages").fill("many")
    box(tab, "Time zone").select_option("Asia/Dubai")
    box(tab, "The customer cancelled").fill("Fine.")
    tab.get_by_role("checkbox", name="lookup").check()
    press(tab, "Save settings")
    expect(box(tab, "Follow-up messages")).to_be_focused()
    expect(tab.locator("#form .error")).to_have_text(["This must be a whole number."])
    assert serious_accessibility_faults(tab) == []

    box(tab, "Follow-up messages").fill("2")
    box(tab, "Short name").fill("help")
    press(tab, "Save settings")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    expect(tab.get_by_role("heading", level=1)).to_have_text(SCRIPT)
    now = api.ok("get", "../../specialists/help/")
    assert (now["guidance_carry_turns"], now["time_zone"]) == (2, "Asia/Dubai")
    assert (now["tools"], now["phrases"]) == (["lookup"], {"cancelled": {"en": "Fine."}})
    assert now["persona"] == "A colleague's."
