"""The steps, fields and settings of conversations, filled in without any JSON."""

from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import EDITOR, box, card, edit, item, press, saved, unfold_all
from tests.definitions import EMAIL, ask, end, flow, say

IDENTITY = flow(
    "identify",
    say("hi", "This is about order {{order}}.", "email"),
    ask("email", "born", validation=EMAIL),
    ask("born", validation={"type": "date"}),
    name="Identity check",
)


def test_a_flow_is_built_with_a_call_and_a_set_step(tab, owner, specialist, api):
    api.publish("identity", IDENTITY)
    edit(tab, owner, specialist, flow("x", ask("order", validation={"type": "number"})))
    press(tab, "Add step: Run a flow")
    box(tab, "Flow").select_option(label="Identity check")
    box(tab, "Save its data as").fill("who")
    press(tab, "Add step: Set values")
    tab.keyboard.type("fee")
    box(tab, "How").select_option(label="Multiply")
    box(tab, "Data to use").fill("order")
    press(tab, "Add another")
    box(item(tab, "Operand 2"), "Kind of value").select_option(label="Number")
    box(item(tab, "Operand 2"), "Value").fill("0.5")
    press(tab, "Add step: End")
    saved(tab)
    last = card(tab, 4)
    last.get_by_text("Insert data").click()
    last.get_by_role("button", name="who.born").click()
    last.get_by_text("Insert data").click()
    last.get_by_label("Write it as").select_option("money")
    last.get_by_role("button", name="fee").click()  # refused, for want of a currency
    last.get_by_label("Currency").fill("eur")
    last.get_by_role("button", name="fee").click()
    box(card(tab, 2), "If that flow fails").select_option(label="4. end")
    box(last, "Step ID").fill("bye")

    _, called, setting, ending = saved(tab)["steps"]
    assert called == {
        "type": "call_flow",
        "id": "run_a_flow",
        "skill": "identity",
        "input": {"order": "order"},
        "result_key": "who",
        "next_step_id": "set_values",
        "on_failure_step_id": "bye",
    }
    fee = {"key": "fee", "operation": "multiply", "of": ["order", {"value": 0.5}]}
    assert (setting["assignments"], setting["next_step_id"]) == ([fee], "bye")
    assert ending["messages"] == {"en": "{{who.born|date}}{{fee|money:EUR}}"}
    expect(tab.locator("#form .problems .error")).to_have_count(0)
    expect(tab.locator("flow-diagram")).to_contain_text("identity")
    assert serious_accessibility_faults(tab) == []

    press(tab, "Remove operand 1")
    press(tab, "Undo")
    assert saved(tab)["steps"][2]["assignments"] == [fee]


def test_two_people_edit_one_subtraction(tab, new_tab, owner, specialist, failed_requests):
    def draft(*operands):
        left = {"key": "left", "operation": "subtract", "of": list(operands)}
        return flow("x", {"id": "sums", "type": "set", "assignments": [left]})

    edit(tab, owner, specialist, draft("price", "discount"))
    other = new_tab(owner)
    other.goto(EDITOR)
    box(card(other, 1), "Data to use").last.fill("voucher")
    saved(other)
    box(card(tab, 1), "Data to use").first.fill("total")
    assert saved(tab) == draft("total", "voucher")
    box(other, "Data to use").first.fill("sum")
    other.get_by_role("radio", name="Yours").check()
    press(other, "Keep these and save")
    assert saved(other) == draft("sum", "voucher")


def test_a_question_keeps_the_bounds_of_each_kind_apart(tab, owner, specialist):
    edit(tab, owner, specialist, flow("x", ask("a", "b", validation={"type": "number"}), end("b")))
    unfold_all(tab)
    box(tab, "Smallest").fill("3")
    box(tab, "Kind of answer").select_option(label="Time of day")
    box(tab, "Latest").fill("17:30")
    box(tab, "The customer may correct the answer").select_option(label="Never")
    question = saved(tab)["steps"][0]
    assert question["input_validation"] == {"type": "time", "max": "17:30"}
    assert question["correctable"] is False
    box(tab, "Kind of answer").select_option(label="Number")
    box(tab, "The customer may correct the answer").select_option(index=0)
    assert saved(tab)["steps"][0] == ask("a", "b", validation={"type": "number", "min": 3})


def test_opening_hours_languages_and_moves_are_set(tab, api):
    tab.goto(f"{SUPPORT}settings/")
    tab.get_by_label("Always open").uncheck()
    box(item(tab, "Monday"), "Opens").fill("08:00")
    press(tab, "Copy to every open day")
    tab.get_by_role("checkbox", name="Friday").uncheck()
    tab.get_by_role("checkbox", name="Saturday").check()
    press(item(tab, "Saturday"), "Add hours")
    box(item(tab, "Saturday"), "Opens").last.fill("20:00")
    box(item(tab, "Saturday"), "Closes").last.fill("00:00")
    tab.locator("#form summary", has_text="Add language").click()
    press(tab, "Arabic")
    tab.locator("#form summary", has_text="Add situation").click()
    press(tab, "does not know the answer")
    box(tab, "Team").fill("Billing")
    assert serious_accessibility_faults(tab) == []
    box(tab, "Date to add").fill("2027-12-25")
    press(tab, "Save settings")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()

    now = api.ok("get", "")
    assert now["opening_hours"] == {
        **{day: [["08:00", "17:00"]] for day in ("mon", "tue", "wed", "thu")},
        "sat": [["09:00", "17:00"], ["20:00", "24:00"]],
        "closed": ["2027-12-25"],
    }
    (rule,) = now["escalation_rules"]
    assert (rule["moves"], rule["team"]) == (["human", "dont_know"], "Billing")
    assert now["languages"] == ["ar"]
    tab.get_by_label("Always open").check()
    with tab.expect_navigation():
        press(tab, "Save settings")
    assert api.ok("get", "")["opening_hours"] is None


def test_two_peoples_hours_for_one_day_are_not_added_up(tab, api, failed_requests):
    tab.goto(f"{SUPPORT}settings/")
    api.configure(opening_hours={"mon": [["10:00", "22:00"]], "closed": ["2027-01-01"]})
    tab.get_by_label("Always open").uncheck()
    press(tab, "Save settings")
    expect(tab.locator("#conflict legend")).to_have_text("Monday")
    tab.get_by_role("radio", name="Theirs 10:00 to 22:00").check()
    press(tab, "Keep these and save")
    expect(tab.get_by_text("The settings are saved.")).to_be_visible()
    hours = api.ok("get", "")["opening_hours"]
    assert (hours["mon"], hours["tue"]) == ([["10:00", "22:00"]], [["09:00", "17:00"]])
    assert hours["closed"] == ["2027-01-01"]


def test_a_clarifying_question_is_answered_by_its_button(tab, owner, specialist):
    title = {"en": "Cancel an order", "ar": "إلغاء طلب"}
    edit(tab, owner, specialist, flow("cancel my order", ask("number"), title=title))
    press(tab, "Test chat")
    tab.get_by_label("Customer’s message").fill("do not cancel my order")
    press(tab, "Send")
    log = tab.get_by_role("log")
    expect(log.locator(".choices button")).to_have_text(["Cancel an order", "None of these"])
    press(log, "Cancel an order")
    expect(log.locator(".bubble.bot").last).to_have_text("number?")
    expect(log).to_contain_text("The customer chose “Flow”")
