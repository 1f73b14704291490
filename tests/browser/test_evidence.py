from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.test_publishing import MARKUP, expect_sound
from tests.definitions import guidance
from tests.skills.semantic.samples import matched

MISSED = ["where is my parcel", "where is my parcel now", "where is my parcel please"]
THEIRS = "where is my parcel refund"


def test_from_a_miss_to_a_publish_that_takes_nothing_from_another_skill(tab, api):
    api.publish("refunds", guidance("refund", name="Refunds", priority=5))
    api.publish("delivery", guidance("shipping", name="Delivery"))
    for text in (*MISSED, MISSED[0], THEIRS, MARKUP, "أين طلبي"):
        api.say(text)
    assert [matched(api, text) for text in MISSED] == [[], [], []]

    tab.goto(SUPPORT)
    tab.get_by_role("link", name="Misses").click()
    group = tab.get_by_role("form", name="Group 1")
    expect(group.get_by_role("heading")).to_have_text("4 messages")
    expect_sound(tab)
    group.get_by_role("combobox").select_option(label="Delivery")
    group.get_by_role("button", name="Add as examples").click()
    group.get_by_text("Awaits publishing").get_by_role("link", name="Delivery").click()

    expect(tab.get_by_role("textbox", name="Counter-examples")).to_be_visible()
    tab.get_by_role("button", name="Publish").click()
    dialog = tab.get_by_role("dialog")
    gains, taken = (dialog.get_by_role("group", name=name) for name in ("Gains", "Takes from"))
    expect(gains).to_contain_text("4 messages")
    expect(taken.get_by_role("listitem")).to_contain_text([THEIRS])
    expect(taken).to_contain_text("From Refunds to Delivery")
    expect_sound(tab)
    dialog.get_by_label("Note").fill("Parcels")
    taken.get_by_role("button", name="Make it a counter-example").click()
    expect(dialog.locator(".diff")).to_contain_text(THEIRS)
    expect(gains).to_contain_text("4 messages")
    expect(taken).to_have_count(0)
    expect(dialog.get_by_label("Note")).to_have_value("Parcels")
    assert THEIRS in tab.locator("#editor").evaluate(
        "e => e.textContent + [...e.querySelectorAll('input, textarea')].map(each => each.value)"
    )
    dialog.get_by_role("button", name="Publish").click()
    expect(tab.get_by_text("Version 2 is live.")).to_be_visible()

    assert [matched(api, text) for text in MISSED] == [["delivery"]] * 3
    assert matched(api, THEIRS) == ["refunds"]
    tab.goto(f"{SUPPORT}misses/")
    expect(tab.get_by_text(MARKUP)).to_be_visible()
    expect(tab.get_by_text("parcel")).to_have_count(0)
