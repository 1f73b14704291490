"""An agent's shift, from an empty queue to a closed conversation."""

from playwright.sync_api import expect

from tests.browser.conftest import serious_accessibility_faults
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory


def look_again(tab):
    """As coming back to the tab does, which saves the test a pause."""
    tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def lose_the_answer_to_the_first_reply(tab):
    lost = []

    def handle(route):
        if lost or "do=reply" not in (route.request.post_data or ""):
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    tab.route("**/inbox/*/", handle)


def test_an_agent_answers_while_the_page_keeps_up(new_tab, specialist, provoked_errors):
    provoked_errors += ["Failed to load resource", "htmx:afterRequest", "htmx:sendError"]
    tab = new_tab(MembershipFactory(organization=specialist.organization, role="agent"))
    customer = Customer(add_channel(specialist))
    lose_the_answer_to_the_first_reply(tab)
    tab.goto("/admin/")
    expect(tab.get_by_text("Nobody is waiting")).to_be_visible()

    customer.says("I want to talk to a human")
    expect(tab).to_have_title("(1) Inbox · Skill Engine")
    assert serious_accessibility_faults(tab) == []
    for number in range(12):
        customer.says(f"<b>مرحبا</b> {number}")
    tab.locator(".queue a").click()
    tab.get_by_role("button", name="Take", exact=True).dblclick()
    box, log = tab.get_by_label("Your message"), tab.get_by_role("log")
    expect(box).to_be_focused()

    # A new message moves neither the draft, the focus nor a transcript that is being read.
    tab.keyboard.type("One mom")
    log.evaluate("log => log.scrollTop = 20")
    customer.says("<i>hello?</i>")
    look_again(tab)
    expect(log).to_contain_text("<i>hello?</i>")
    tab.keyboard.type("ent")
    expect(box).to_have_value("One moment")
    assert log.evaluate("log => log.scrollTop") == 20

    # The answer to the first try is lost, and the second is a double click.
    tab.keyboard.press("Enter")
    expect(tab.locator(".toasts")).to_contain_text("cannot be reached")
    tab.get_by_role("button", name="Send").dblclick()
    expect(box).to_have_value("")
    expect(log.get_by_text("One moment")).to_be_in_viewport()
    assert customer.transcript.count(("agent", "One moment")) == 1

    tab.get_by_label("Private note").check()
    box.fill("Asked billing")
    box.press("Enter")
    expect(log.locator(".note")).to_contain_text("Asked billing")
    assert serious_accessibility_faults(tab) == []

    tab.get_by_role("button", name="Close").click()
    expect(tab).to_have_title("Inbox · Skill Engine")
    assert customer.conversation.state == "closed"
