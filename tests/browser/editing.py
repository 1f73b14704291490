"""Opening a draft in the editor, and reading back what it stored."""

from playwright.sync_api import expect

from skills.actions.skills import create_skill
from skills.models import Skill
from tests.admin_client import SUPPORT

EDITOR = f"{SUPPORT}skills/draft/"


def edit(tab, owner, specialist, draft):
    create_skill(owner.actor, specialist, "draft", draft, allow_errors=True)
    tab.goto(EDITOR)


def stored():
    return Skill.across_organizations.get(slug="draft").draft


def saved(tab):
    expect(tab.locator("#save-status")).to_have_text("Saved")
    return stored()


def box(within, label):
    return within.get_by_label(label, exact=True).and_(within.locator("[data-key]"))


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def item(within, name):
    return within.get_by_role("group", name=name, exact=True)


def card(tab, number):
    """The step's card, opened."""
    found = item(tab, f"Step {number}")
    if found.locator(".step-toggle").get_attribute("aria-expanded") == "false":
        found.locator(".step-toggle").click()
    return found


def unfold_all(tab):
    tab.evaluate("""() => {
        for (let next; next = document.querySelector('.step-toggle[aria-expanded=false]'); )
            next.click();
        for (const fold of document.querySelectorAll('#form .fold')) fold.open = true;
    }""")
