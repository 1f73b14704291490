"""A return flow is built by choosing data, with no path typed, and renames follow through."""

from playwright.sync_api import expect

from tests.admin_client import ACME
from tests.browser.conftest import serious_accessibility_faults
from tests.browser.editing import box, card, edit, item, press, saved, unfold_all
from tests.definitions import ask, call, end, flow, say, when

ORDER = {
    "returnable": True,
    "delivered_on": "2026-12-01",
    "items": [{"sku": "M1", "name": "Mug", "name_fr": "Tasse", "price": 9.5}],
}


def open_menu(within, label):
    box(within, label).locator("..").get_by_label("Choose from the known fields").click()
    return within.locator(".data-menu[open]")


def choose(within, label, path):
    open_menu(within, label).get_by_text(path, exact=True).click()


def insert(within, words):
    within.get_by_text("Insert data").first.click()
    within.locator(".data-menu[open]").get_by_role("button", name=words).click()


def offered(select):
    return select.locator("option").all_inner_texts()


def test_a_return_flow_is_built_without_typing_a_path(tab, owner, specialist, api, mock):
    mock.answer(ORDER)
    speed = {"enum": ["fast", "slow"], "description": "How soon."}
    api.add_tool(
        "orders",
        url=f"{mock.url}/{{order_id}}",
        method="GET",
        parameters={"properties": {"speed": speed}},
    )
    api.say("hello", context={"vip": True})
    tab.goto(f"{ACME}tools/orders/")
    tab.locator("#test-call").get_by_label("Value").first.fill("A7")
    tab.keyboard.press("Enter")
    expect(tab.locator("#answer")).to_contain_text("It worked")

    edit(tab, owner, specialist, flow("return", ask("number")))
    box(card(tab, 1), "Save the answer as").fill("order id")
    press(tab, "Add step: Tool")
    box(card(tab, 2), "Tool").select_option("orders")
    press(tab, "speed")
    press(tab, "slow")
    assert saved(tab)["steps"][1]["tool_input"] == {
        "order_id": "order_id",
        "speed": {"value": "slow"},
    }

    press(tab, "Add step: Question")
    tab.keyboard.type("Which item?")
    question = card(tab, 3)
    box(question, "Save the answer as").fill("item")
    box(question, "Kind of answer").select_option("choice")
    box(question, "Where the options come from").select_option("data")
    saved(tab)
    choose(question, "The list", "result.items")
    expect(box(question, "Each item's label")).to_have_value("name")

    press(tab, "Add step: Branch")
    saved(tab)
    branch = card(tab, 4)
    expect(open_menu(branch, "Data")).to_contain_text("context.vip")
    assert serious_accessibility_faults(tab) == []
    branch.get_by_text("result.returnable", exact=True).click()
    assert offered(box(branch, "Comparison")) == ["is", "is not"]
    assert offered(box(branch, "Value")) == ["Yes", "No", "Something else…"]
    press(branch, "Add condition")
    second = item(branch, "Condition 2")
    choose(second, "Data", "result.delivered_on")
    box(second, "Comparison").select_option(label="is after")
    box(second, "Value").fill("2026-11-01")
    press(branch, "Add condition")
    third = item(branch, "Condition 3")
    choose(third, "Data", "now.weekday")
    box(third, "Comparison").select_option(label="is one of")
    third.get_by_label("Friday").check()
    assert saved(tab)["steps"][3]["branches"][0]["conditions"] == [
        when("result.returnable", "eq", True),
        when("result.delivered_on", "gt", "2026-11-01"),
        when("now.weekday", "in", ["fri"]),
    ]
    press(branch, "Remove condition 3")

    press(tab, "Add step: End")
    box(branch, "Then go to").select_option(label="5. end")
    saved(tab)
    for words in (
        "item The chosen option's label",
        "item.price",
        "Each item's name,",
        "delivered_on",
    ):
        insert(card(tab, 5), words)
        tab.keyboard.type(" ")
    text = "{{item|label}} {{item.price}} {{result.items|list:name}} {{result.delivered_on|date}} "
    assert saved(tab)["steps"][4]["messages"] == {"en": text}
    expect(tab.locator(".problem-summary")).to_be_hidden()
    card(tab, 1).get_by_text("Insert data").first.click()
    expect(card(tab, 1).locator(".data-menu[open]")).not_to_contain_text("result")

    tab.get_by_label("Add language").click()
    press(tab, "French")
    choose(question, "Each item's label, in French", "name_fr")
    source = saved(tab)["steps"][2]["input_validation"]["options_from"]
    assert source == {
        "path": "result.items",
        "value": "sku",
        "label": {"en": "name", "fr": "name_fr"},
    }
    api.publish("returns", saved(tab))
    api.say("return", thread="fr", language="fr")
    assert "Tasse" in str(api.say("A7", thread="fr", language="fr"))
    assert "Tasse 9.5 Mug" in str(api.say("Mug", thread="fr", language="fr"))


def test_renaming_a_key_or_an_option_follows_through(tab, owner, specialist, api):
    api.add_tool("lookup", url="https://tools.example.com/")

    def draft(key, value):
        options = [{"value": value, "label": "Broken"}, {"value": "late"}]
        conditions = [
            when(key, "eq", value),
            when("kept", "in", ["late", value]),
            when("w", "eq", "bad"),
        ]
        copy = {"key": "kept", "of": [key]}
        return flow(
            "x",
            ask("why", "w", validation={"type": "choice", "options": options}) | {"input_key": key},
            ask("w", "copy", prefill_from=[f"collected_data.{key}"]),
            {"id": "copy", "type": "set", "assignments": [copy], "next_step_id": "fork"},
            {
                "id": "fork",
                "type": "condition",
                "branches": [{"conditions": conditions, "next_step_id": "send"}],
            },
            call("send", "lookup", "tell", arguments={"why": key, "fixed": {"value": "why"}}),
            say(
                "tell",
                {
                    "en": f"why {{{{ {key}|label}}}} {{{{w}}}}",
                    "fr": f"{{{{{key}}}}} {{{{context.why}}}}",
                },
                "bye",
            ),
            end("bye"),
            escalation_rules=[
                {
                    "conditions": [
                        when(f"collected_data.{key}", "eq", value),
                        when("why", "eq", "bad"),
                    ]
                }
            ],
        )

    edit(tab, owner, specialist, draft("why", "bad"))
    unfold_all(tab)
    assert offered(box(item(card(tab, 4), "Condition 1"), "Value"))[:2] == ["Broken", "late"]
    # On its way, each takes a name that something else has.
    for control, words in (
        (box(card(tab, 1), "Save the answer as"), "what for"),
        (box(item(tab, "Option 1"), "Value"), "later"),
    ):
        control.fill("")
        control.press_sequentially(words)
    assert saved(tab) == draft("what_for", "later")
    expect(box(card(tab, 6), "Message")).to_have_value("why {{ what_for|label}} {{w}}")
    expect(box(card(tab, 5), "Data to send")).to_have_value("what_for")
    expect(card(tab, 2).locator(".chip")).to_have_text("collected_data.what_for")
