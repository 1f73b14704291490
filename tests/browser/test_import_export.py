import json

from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.conftest import serious_accessibility_faults
from tests.skills.api.samples import guidance
from tests.skills.import_export.articles.files import specs
from tests.skills.import_export.test_routes import bundle


def choose(tab, text, name="skills.json"):
    file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
    tab.locator("[type=file]").set_input_files(file)


def test_preview_import_and_export(tab, api):
    api.publish("refunds", guidance())
    changed = guidance("استرداد", instructions="Refunds take three days.")
    unfinished = {"name": "الشحن <script>", "trigger": {"examples": ["أين طلبي؟"]}}
    tab.goto(f"{SUPPORT}exchange/")
    choose(tab, bundle(refunds=changed, shipping=unfinished))
    for summary in ("Refunds", "الشحن <script>"):
        tab.locator("summary", has_text=summary).click()
    expect(tab.locator("ins", has_text="three")).to_be_visible()
    expect(tab.get_by_text("A skill needs instructions or steps.")).to_be_visible()
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        assert serious_accessibility_faults(tab) == []

    tab.get_by_label("Publish them too").check()
    expect(tab.get_by_text('The skill "shipping" cannot be published.')).to_be_visible()
    tab.get_by_label("Publish them too").click()
    expect(tab.get_by_role("button", name="Import 2 drafts")).to_be_visible()
    assert api.request("get", "skills/shipping/").status_code == 404
    tab.get_by_role("button", name="Import 2 drafts").click()
    expect(tab.get_by_text("Imported as drafts: 1 created, 1 updated")).to_be_visible()

    tab.get_by_role("link", name="Import and export").click()
    tab.get_by_label("Drafts (2)").check()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download JSON").click()
    exported = json.loads(download.value.path().read_bytes())["skills"]
    assert [skill["definition"] for skill in exported] == [changed, unfinished]


def test_unpublished_work_is_shown_and_overwritten_only_on_request(tab, api):
    api.publish("refunds", guidance())
    api.ok("put", "skills/refunds/", {"definition": guidance(instructions="Ask Noor first.")})
    tab.goto(f"{SUPPORT}exchange/")
    choose(tab, bundle(refunds=guidance("money")))
    expect(tab.get_by_role("alert")).to_contain_text('"refunds" has unpublished edits')
    expect(tab.locator("ins", has_text="Noor")).to_be_visible()
    expect(tab.get_by_role("button", name="Import 1 draft")).to_be_disabled()
    assert serious_accessibility_faults(tab) == []
    tab.get_by_label("Import anyway").check()
    tab.get_by_role("button", name="Import 1 draft").click()
    expect(tab.get_by_text("Imported as drafts: 0 created, 1 updated")).to_be_visible()


def test_pointing_at_columns_and_taking_settings(tab, api, mock):
    api.publish("refunds", guidance())
    tab.goto(f"{SUPPORT}exchange/")
    table = "Ref,What they wrote,Filed under\n1,I want my money back,Refunds\n2,أين طلبي؟,Delivery"
    choose(tab, table, "tickets.csv")
    tab.get_by_label("Column 2").focus()
    tab.get_by_label("Column 2").select_option("Customer’s message")
    expect(tab.get_by_label("Column 2")).to_be_focused()
    tab.get_by_label("Column 3").select_option("Skill")
    expect(tab.get_by_role("button", name="Import 2 drafts")).to_be_visible()
    assert serious_accessibility_faults(tab) == []

    settings = {
        "persona": "Be brief.",
        "tools": ["orders"],
        "model": "big",
        "answered_by": "engine",
    }
    tools = [{"name": "orders", "url": mock.url, "header_names": ["Authorization"]}]
    choose(tab, json.dumps({"format": 1, "skills": [], "settings": settings, "tools": tools}))
    tab.get_by_label("Take the file’s settings and tools").check()
    expect(tab.get_by_text('There is no model connection "big"')).to_be_visible()
    assert serious_accessibility_faults(tab) == []
    tab.get_by_role("button", name="Import the settings").click()
    expect(tab.get_by_text("whsec_")).to_be_visible()
    tab.goto(f"{SUPPORT}articles/import/")
    choose(tab, table, "tickets.csv")
    tab.get_by_role("button", name="Import", exact=True).click()
    tab.get_by_label("Column 2").select_option("Question")
    tab.get_by_label("Column 3").select_option("Answer")
    tab.get_by_role("button", name="Import these columns").click()
    expect(tab.get_by_text("2 new")).to_be_visible()


def test_a_page_that_a_browser_printed_is_read_in_order(browser):
    text = "ندعم Apple Pay (بلا رسوم) خلال 30 يومًا، والسعر 25.50 درهم للاستلام من المحل. " * 3
    page = browser.new_page()
    page.set_content(f"<body dir=rtl><h1>سياسة الإرجاع</h1><p>{text}")
    printed = page.pdf()
    page.close()
    assert specs("a.pdf", printed) == [{"title": "سياسة الإرجاع", "text": text.strip()}]
