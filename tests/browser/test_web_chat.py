"""The web chat, as a page and as a widget on another site."""

import re
import time
from random import Random

import jwt
import pytest
from playwright.sync_api import expect

from executions.models import ChannelMessage, Conversation
from tests.browser.chatting import Chat, accessibility_faults, launcher
from tests.definitions import ask, end, flow
from tests.executions.channels.customers import add_channel

pytestmark = pytest.mark.usefixtures("worker")

SECRET = "a secret of the site's, which is long enough"
MARKUP = "<img src=x onerror=alert(1)> **bold** [a](https://a.example)"
CARDS = {"type": "choice", "options": ["debit", "credit"]}


@pytest.fixture
def chat_url(api, specialist, site, live_server):
    api.configure(answered_by="engine")
    steps = ask("pin", "card", sensitive=True), ask("card", "done", validation=CARDS)
    api.publish("unlock", flow("unlock", *steps, end("done", "Your **card** is unlocked.")))
    secrets = {"identity_secret": SECRET}
    channel = add_channel(specialist, secrets=secrets, allowed_origins=[site.url], color="#ffe600")
    return live_server.url + channel.path


def identity(user, seconds=600):
    return jwt.encode({"sub": user, "exp": int(time.time()) + seconds}, SECRET)


def taken():
    messages = ChannelMessage.across_organizations.filter(sender="customer").order_by("number")
    return list(messages.values_list("text", flat=True))


def test_the_page_holds_a_conversation_by_keyboard_in_two_tabs(new_tab, chat_url):
    tab, requests = new_tab(timezone_id="Asia/Dubai", locale="fr"), []
    tab.on("request", lambda request: request.resource_type == "fetch" and requests.append(request))
    tab.goto(chat_url)
    chat = Chat(tab)
    expect(chat.state).to_have_text("Vous discutez avec un robot")
    expect(chat.field).to_be_focused()
    (other_tab := tab.context.new_page()).goto(chat_url)
    tab.keyboard.press("Enter")
    tab.keyboard.type("unlock my card")
    chat.field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    tab.keyboard.press("Shift+Enter")
    expect(chat.field).to_have_value("unlock my card\n")
    assert requests == []

    tab.keyboard.press("Enter")
    expect(chat.replies.last).to_have_text("pin?")
    expect(chat.state).to_have_text("You are chatting with a bot")
    sent = requests[1].post_data_json
    assert (sent["time_zone"], "language" in sent) == ("Asia/Dubai", False)
    Chat(other_tab).say("493817", "card?")
    for each in (tab, other_tab):
        expect(Chat(each).own).to_have_text(["unlock my card", "••••"])
        assert "493817" not in Chat(each).stored() + each.content()

    chat.button("credit").press("Enter")
    expect(chat.field).to_be_focused()
    expect(chat.replies.last.locator("strong")).to_have_text("card")
    expect(Chat(other_tab).button("debit")).to_be_disabled()
    with tab.expect_response("**/ratings/"):
        chat.button("Not helpful").press("Space")
    chat.write(MARKUP)
    expect(chat.replies).to_have_count(5)
    tab.reload()
    expect(chat.own).to_have_text(["unlock my card", "••••", "credit", MARKUP])
    expect(chat.own.locator("*")).to_have_count(0)
    expect(tab.get_by_role("button", name="Not helpful", pressed=True)).to_have_count(1)
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        assert chat.accessibility_faults() == []

    chat.field.fill("x" * 20_001)
    chat.field.press("Enter")
    expect(chat.problem).to_contain_text("too long")
    chat.button("Start a new conversation").click()
    tab.get_by_role("dialog").get_by_role("button", name="Start a new").click()
    for each in (tab, other_tab):
        expect(Chat(each).own).to_have_count(0)
    assert "token" not in chat.stored()


def test_what_was_typed_outlasts_a_lost_connection(new_tab, chat_url, failed_requests):
    tab, sent = new_tab(), []
    tab.goto(chat_url)
    chat = Chat(tab)

    def lose_the_answer(route):
        if route.request.method == "POST":
            sent.append(route.request.post_data_json["message_id"])
            route.fetch()
        route.abort()

    tab.route("**/messages/*", lose_the_answer)
    for text in ("unlock", "493817", "debit"):
        chat.write(text)
    expect(chat.problem).to_contain_text("No connection")
    expect(tab.get_by_text("Not sent yet")).to_have_count(3)
    tab.reload()
    expect(chat.own).to_have_text(["unlock", "493817", "debit"])
    tab.unroute_all(behavior="wait")
    tab.evaluate("dispatchEvent(new Event('online'))")
    expect(chat.replies.last).to_have_text("Your card is unlocked.")
    assert len(sent) > 1 == len(set(sent))
    assert taken() == ["unlock", "••••", "debit"]
    expect(chat.own).to_have_text(taken())
    expect(chat.problem).to_have_count(1)
    expect(chat.problem).to_be_empty()
    assert "493817" not in chat.stored()

    tab.route("**/messages/", lambda route: route.fulfill(status=413), times=1)
    chat.write("refused")
    chat.say("unlock", "pin?")
    chat.button("Edit").click()
    expect(chat.field).to_have_value("refused")

    Conversation.across_organizations.all().delete()
    tab.evaluate("dispatchEvent(new Event('online'))")
    expect(chat.own).to_have_count(0)


def test_the_widget_works_on_a_hostile_site_without_storage(new_tab, chat_url, site):
    engine = chat_url.split("/chat/")[0]
    site.policy = f"default-src 'nonce-site'; img-src *; script-src {engine}; frame-src {engine}"
    styles = "main ~ *, button, iframe, div { display: none !important; font-size: 90px }"
    site.embed(chat_url, f'<h1>Shop</h1><style nonce="site">{styles}</style>')
    tab = new_tab()
    tab.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
            Object.defineProperty(window, name, {get() { throw new Error("blocked") }})"""
    )
    tab.goto(site.url)
    expect(launcher(tab)).to_have_accessible_name("Open the chat")
    assert len(tab.frames) == 1
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    chat = Chat.framed_in(tab)
    expect(chat.field).to_be_focused()
    chat.say("unlock", "pin?")
    assert tab.locator("iframe").evaluate("frame => frame.contentDocument") is None
    assert accessibility_faults(tab) == []

    held = []
    tab.route("**/messages/?after=*", lambda route: held.append(route))
    chat.write("493817")
    expect(chat.root.get_by_role("img", name="The bot is typing")).to_be_visible()
    chat.field.press("Escape")
    expect(launcher(tab)).to_be_focused()
    expect(tab.locator("iframe")).to_be_hidden()
    tab.unroute_all()  # which lets the held poll go on
    expect(launcher(tab)).to_have_accessible_name("Open the chat: new messages")
    tab.evaluate("document.dispatchEvent(new Event('skillengine:open'))")
    expect(chat.button("debit")).to_be_enabled()


def test_another_site_gets_no_chat(new_tab, chat_url, site, provoked_errors):
    provoked_errors += ["allowed origins", "frame-ancestors"]
    site.embed(chat_url, f'<iframe src="{chat_url}"></iframe>')
    tab, logged = new_tab(), []
    tab.on("console", lambda line: logged.append(line.text))
    tab.goto(site.url.replace("127.0.0.1", "localhost"))
    expect(launcher(tab)).to_have_count(0)
    assert tab.frames[1].locator("#chat").count() == 0
    assert any("allowed origins" in line for line in logged)


def test_the_next_user_sees_nothing_of_the_last(new_tab, chat_url, site, failed_requests):
    def sign_in(signed):
        tab.locator("script").evaluate("(tag, signed) => tag.dataset.identity = signed", signed)

    site.embed(chat_url)
    (tab := new_tab()).goto(site.url)
    chat = Chat.opened_in(tab)
    chat.say("unlock for a stranger", "pin?")
    sign_in(identity("ann"))
    expect(chat.own).to_have_count(0)
    chat.say("unlock for ann", "pin?")
    assert "token" not in chat.stored()

    sign_in(identity("ann", seconds=-600))
    chat.write("493817")
    expect(chat.problem).to_contain_text("sign-in")
    site.embed(chat_url, identity=identity("bob"))
    tab.reload()
    chat.say("unlock for bob", "pin?")
    expect(chat.own).to_have_text(["unlock for bob"])
    assert "493817" not in chat.stored()
    chat.field.fill("a draft of bob's")
    sign_in("")
    expect(chat.own).to_have_count(0)
    expect(chat.field).to_have_value("")

    site.embed(chat_url, identity=identity("ann"))
    (other_device := new_tab()).goto(site.url)
    left_open = Chat.opened_in(other_device)
    expect(left_open.own).to_have_text(["unlock for ann"])
    site.embed(chat_url, identity="")
    other_device.context.new_page().goto(site.url)
    expect(left_open.own).to_have_count(0)
    launcher(other_device).dblclick()
    left_open.say("unlock for the next", "pin?")
    expect(left_open.own).to_have_text(["unlock for the next"])


A = '<a href="{}" target="_blank" rel="noopener noreferrer"{}>{}</a>'
URL = "https://a.example/x_(y)_z"
MARKDOWN = {
    "**a** *b* _c_ `*d*` ~~e~~": (
        '<p><strong>a</strong> <em>b</em> <em>c</em> <code dir="auto">*d*</code> <s>e</s></p>'
    ),
    "***a*** **b *c***": "<p><strong><em>a</em></strong> <strong>b <em>c</em></strong></p>",
    "请按**确认**键": "<p>请按<strong>确认</strong>键</p>",
    r"2*3*4, a_b_c, **** 4242, \*a\*": "<p>2*3*4, a_b_c, **** 4242, *a*</p>",
    "<b onclick=x>a</b>": "<p>&lt;b onclick=x&gt;a&lt;/b&gt;</p>",
    "[a](javascript:alert(1)) [b](data:text/html,x) [c](/admin/) [d](//a.example)": (
        "<p><span>a</span> <span>b</span> <span>c</span> <span>d</span></p>"
    ),
    f"![a]({URL})": f"<p>{A.format(URL, '', 'a')}</p>",
    f"(See {URL}).": "<p>(See {}).</p>".format(A.format(URL, ' dir="ltr"', URL)),
    "# A\nb\nc\n\n> d": "<p><strong>A</strong></p><p>b\nc</p><blockquote><p>d</p></blockquote>",
    "2. a\n   - b\n\n5) c\nd": (
        '<ol><li value="2"><p>a</p><ul><li><p>b</p></li></ul></li><li value="5"><p>c</p></li></ol>'
        "<p>d</p>"
    ),
    "```\n**a**\n```": '<pre dir="ltr">**a**</pre>',
    "| a | b |\n|---|--:|\n| 1 | 2 |": (
        '<div class="table" tabindex="0"><table><tr><th>a</th><th>b</th></tr>'
        "<tr><td>1</td><td>2</td></tr></table></div>"
    ),
}
_RENDERED = """async (texts) => {
    const { markdown } = await import("/static/executions/chat/markdown.js");
    const box = document.createElement("div");
    return texts.map((text) => (box.replaceChildren(...markdown(text)), box.innerHTML));
}"""
_DELAYS = """async (cases) => {
    const { pollDelay } = await import("/static/executions/chat/pace.js");
    return cases.map(pollDelay);
}"""


def test_markdown_and_the_pace_of_polling(new_tab, chat_url):
    (tab := new_tab()).goto(chat_url)
    assert tab.evaluate(_RENDERED, list(MARKDOWN)) == list(MARKDOWN.values())

    random = Random(17)
    pieces = [*'*_`[]()<>|-#\\!"\n ', "\n\n", "- ", "1. ", "```", "\u2028", "javascript:", URL]
    texts = ["".join(random.choices(pieces, k=40)) for _ in range(500)]
    texts += [piece * (50_000 // len(piece)) for piece in ("> ", "- ", "**a ", "[", "[a](")]
    rendered = "".join(tab.evaluate(_RENDERED, texts))
    assert {address[:8] for address in re.findall('<a href="([^"]*)', rendered)} == {"https://"}

    moments = [(True, False, 0), (False, True, 0), (False, False, 0), (False, False, 1e6)]
    cases = [
        {"isReplyDue": due, "hasPerson": person, "isWatched": watched, "quietFor": quiet}
        for watched in (True, False)
        for due, person, quiet in moments
    ]
    assert tab.evaluate(_DELAYS, cases) == [150, 3e3, 5e3, 60e3, 3e3, 10e3, 60e3, 300e3]
