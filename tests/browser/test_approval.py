from playwright.sync_api import expect

from tests.admin_client import SUPPORT
from tests.definitions import end, flow
from tests.factories import MembershipFactory


def test_one_person_asks_and_another_approves(new_tab, owner, api):
    api.publish("hours", flow("hours", end("done", "We open at nine."), name="Opening hours"))
    turn = {"text": "hours", "expect": {"reply_contains": ["nine"]}}
    api.ok("post", "tests/", {"name": "Opens at nine", "turns": [turn]})
    api.say("when are you open?")
    api.configure(require_approval=True)
    draft = flow("open", end("done", "We open at ten."), name="Opening hours")
    api.ok("put", "skills/hours/", {"definition": draft})

    admin = MembershipFactory(organization=owner.organization, role="admin", user__username="admin")
    author = new_tab(admin)
    author.goto(f"{SUPPORT}skills/hours/")
    author.get_by_role("button", name="Ask for approval").click()
    dialog = author.get_by_role("dialog")
    dialog.get_by_label("Note").fill("Winter hours")
    expect(dialog).to_contain_text("when are you open?")
    dialog.get_by_role("button", name="Ask for approval").click()
    expect(author.get_by_role("button", name="Withdraw")).to_be_visible()
    expect(author.get_by_role("button", name="Approve")).to_have_count(0)
    author.get_by_role("link", name="Open the skill").click()
    expect(author.get_by_role("link", name="See the review")).to_be_visible()

    reviewer = new_tab(owner)
    reviewer.goto(SUPPORT)
    reviewer.get_by_role("link", name="Reviews (1)").click()
    reviewer.get_by_role("link", name="Opening hours").click()
    for words in ("Winter hours", "ten", "Broken by this", "when are you open?"):
        expect(reviewer.get_by_role("main")).to_contain_text(words)
    reviewer.get_by_role("button", name="Approve and publish").click()
    reviewer.get_by_role("button", name="Approve anyway").click()
    expect(reviewer.get_by_text("Version 2 is live.")).to_be_visible()
    assert api.say("open")["reply"] == "We open at ten."

    author.goto(f"{SUPPORT}settings/")
    author.get_by_label("Require approval").uncheck()
    author.get_by_role("button", name="Save").click()
    expect(author.get_by_text("Only an owner can turn approval off.").first).to_be_visible()
