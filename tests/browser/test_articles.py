from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.browser.test_publishing import MARKUP, expect_sound
from tests.skills.admin.test_articles import ARTICLES, DELIVERY, TABLE


def test_from_a_miss_to_an_article_that_answers(tab, api, specialist):
    api.say("أين طلبي")
    tab.goto(f"{SUPPORT}misses/")
    tab.get_by_role("button", name="Write an article").click()
    expect(tab.get_by_label("Title")).to_have_value("أين طلبي")
    text, save = tab.get_by_label("Text"), tab.get_by_role("button", name="Save article")
    text.fill(f"في الطريق {MARKUP}")
    tab.get_by_label("Link").fill("shop")
    save.click()
    expect(tab.get_by_role("alert")).to_be_focused()
    expect(text).to_have_value(f"في الطريق {MARKUP}")
    assert text.evaluate("e => e.matches(':dir(rtl)')")
    expect_sound(tab)
    tab.get_by_label("Link").fill("")
    save.dblclick()
    expect(tab.get_by_role("heading", name="No misses")).to_be_visible()
    assert specialist.articles.count() == 1

    tab.get_by_role("link", name="Knowledge").click()
    tab.get_by_role("textbox", name="Try a question").fill("أين طلبي؟")
    tab.keyboard.press("Enter")
    expect(tab.locator(".bubble")).to_contain_text(MARKUP)
    expect_sound(tab)
    tab.get_by_role("switch").click()
    expect(tab.get_by_role("switch")).not_to_be_checked()
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_role("heading", name="No articles yet")).to_be_visible()


def test_importing_a_bad_file_and_then_a_good_one(tab, specialist):
    def send(name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        tab.locator("[type=file]").set_input_files(file)
        tab.get_by_role("button", name="Import", exact=True).click()

    tab.goto(f"{ARTICLES}import/")
    send("manual.pdf", b"%PDF-1.4 cut off")
    expect(tab.get_by_role("heading", name="Nothing was imported")).to_be_focused()
    send("faq.csv", TABLE)
    expect(tab.get_by_text("2 new")).to_be_visible()
    tab.get_by_role("button", name="Import", exact=True).dispatch_event("click", {"detail": 2})
    expect_sound(tab)
    expect(tab.get_by_text("2 new")).to_be_visible()
    tab.get_by_role("link", name="See all articles").click()
    tab.get_by_role("searchbox").fill("ساعات")
    expect(tab.locator("tbody tr")).to_have_count(1)


def test_typed_text_outlives_a_failed_save(tab, api, provoked_errors):
    provoked_errors.append("404")
    article = api.ok("post", "articles/", DELIVERY)["id"]
    tab.goto(f"{ARTICLES}{article}/")
    tab.get_by_label("Text").fill("An hour's work")
    api.ok("delete", f"articles/{article}/")
    tab.get_by_role("button", name="Save article").click()
    expect(tab.get_by_role("alert")).to_contain_text("Someone may have deleted it")
    tab.once("dialog", lambda warning: warning.dismiss())
    with tab.expect_event("dialog"):
        tab.get_by_role("link", name="Cancel").click(no_wait_after=True)
    expect(tab.get_by_label("Text")).to_have_value("An hour's work")
