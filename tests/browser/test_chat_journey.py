"""A customer of the example shop chats from its site, and an agent answers from the inbox.

With a folder in the variable SCREENSHOTS, each stage is saved there as a picture.
"""

import os

import pytest
from playwright.sync_api import expect

from skillengine.example_shop.loader import add_shop, web_chat
from tests.browser.chatting import PHONE, Chat, launcher
from tests.factories import MembershipFactory

SCREENS = {"desktop": {"viewport": {"width": 1280, "height": 860}}, "phone": PHONE}
SCRIPTS = {
    "en": {
        "shop": "<h1>Example shop</h1><p>Kettles, lamps and blankets.</p>",
        "return": ("I want to return order 34567890", "Which"),
        "buttons": ["Set of four mugs", "Yes"],
        "question": ("how long is the warranty?", "two-year warranty"),
        "source": "How long is the warranty?",
        "person": "I want to talk to a person",
        "states": ["Waiting for a person", "with a person", "with a bot"],
        "agent": "Hello, this is the support team. How can I help?",
        "thanks": "Thanks, all is well now",
        "order": ("where is my order 12345678?", "12345678"),
    },
    "ar": {
        "shop": "<h1>المتجر التجريبي</h1><p>غلايات ومصابيح وبطانيات.</p>",
        "return": ("أريد إرجاع الطلب ٣٤٥٦٧٨٩٠", "أي منتج"),
        "buttons": ["طقم أكواب", "نعم"],
        "question": ("ما مدة الضمان؟", "ضمان"),
        "source": "الضمان",
        "person": "أريد التحدث مع موظف",
        "states": ["في انتظار", "مع أحد الموظفين", "مع مساعد آلي"],
        "agent": "مرحبًا، معك فريق الدعم. كيف أساعدك؟",
        "thanks": "شكرًا، كل شيء على ما يرام",
        "order": ("أين طلبي ١٢٣٤٥٦٧٨؟", "12345678"),
    },
}


@pytest.mark.parametrize(("language", "screen"), [("en", "desktop"), ("ar", "phone")])
def test_a_flow_an_article_a_person_and_back(new_tab, live_server, site, worker, language, screen):
    def look(stage):
        assert chat.root.locator("#scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
        if folder := os.environ.get("SCREENSHOTS"):
            tab.screenshot(path=f"{folder}/{language}-{screen}-{stage}.png", animations="disabled")

    script, organization = SCRIPTS[language], add_shop()
    waiting, with_person, with_bot = script["states"]
    channel = web_chat(organization)
    channel.config["allowed_origins"] = [site.url]
    channel.save()
    site.embed(live_server.url + channel.path, script["shop"], language)
    (tab := new_tab(**SCREENS[screen])).goto(site.url)
    chat = Chat.opened_in(tab)
    expect(chat.state).to_contain_text(with_bot)
    expect(chat.root.locator("html")).to_have_attribute("dir", "rtl" if language == "ar" else "ltr")

    chat.say(*script["return"])
    look("1-flow")
    for label in script["buttons"]:
        chat.button(label).click()
        expect(chat.button(label)).to_be_disabled()
    expect(chat.root.locator(".rating")).to_have_count(1)

    chat.say(*script["question"])
    expect(chat.root.get_by_role("link", name=script["source"])).to_be_in_viewport()
    expect(chat.replies.last).not_to_contain_text("https://")
    chat.root.locator(".rating button").nth(-2).click()
    look("2-article")

    chat.write(script["person"])
    expect(chat.state).to_contain_text(waiting)
    look("3-waiting")
    inbox = new_tab(MembershipFactory(organization=organization, role="agent"))
    inbox.goto(f"/admin/orgs/{organization.slug}/inbox/")
    inbox.locator(".queue a").click()
    inbox.get_by_label("Your message").fill(script["agent"])
    inbox.get_by_role("button", name="Send").click()
    expect(chat.replies.last).to_have_text(script["agent"])
    expect(chat.state).to_contain_text(with_person)
    chat.write(script["thanks"])
    expect(inbox.get_by_role("log")).to_contain_text(script["thanks"])
    look("4-person")
    assert chat.accessibility_faults() == []

    inbox.get_by_role("button", name="Release to the bot").click()
    expect(inbox.get_by_text("With the bot")).to_be_visible()
    tab.emulate_media(color_scheme="dark")
    tab.reload()
    expect(chat.state).to_contain_text(with_bot)
    chat.say(*script["order"])
    expect(chat.replies.last).to_be_in_viewport()
    look("5-back")
    chat.root.locator("#close").click()
    expect(launcher(tab)).to_be_focused()
