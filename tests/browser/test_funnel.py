from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.definitions import ask, end, flow


def test_one_click_makes_a_rejected_answer_a_synonym(tab, api):
    colours = {"type": "choice", "options": ["Red", "Blue"]}
    api.publish("paint", flow("paint", ask("colour", "done", validation=colours), end("done")))
    for text in ("paint", "أحمر", "crimson", "red"):
        api.say(text)
    tab.goto(f"{SUPPORT}skills/paint/versions/")
    tab.get_by_role("link", name="Funnel").click()
    expect(tab.locator("flow-diagram").get_by_text("1 run · 1 ended")).to_be_visible()
    tab.get_by_role("button", name="Make “أحمر” a synonym of Red").click()
    expect(tab.get_by_text("In the draft, means Red")).to_be_visible()
