"""Every page in the URL table, at a phone's width, with long and Arabic names in the data."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.apps import apps
from django.urls import get_resolver, reverse

from executions.admin.article_misses import query_naming
from executions.inbox import actions as inbox
from skills.actions.invitations import invite
from skills.actions.keys import create_key
from skills.actions.publishing.publisher import publish
from skills.admin.sites import site as admin
from skills.models import Organization
from skills.models.tenancy import TenantModel
from tests.definitions import ask, call, end, flow, guidance
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory

LONG = "Rücksendungsbearbeitungsabteilungsleitung" + "x" * 20
NAME = f"إرجاع المنتجات واستبدالها {LONG}"
SLUG = "returns_and_exchanges_for_international_customers"
UNANSWERED = "weather" * 9
QUERIES = {
    "new_channel": ["?kind=web", "?kind=whatsapp", "?kind=chatwoot"],
    "choose_article": [f"?{query_naming([UNANSWERED])}"],
}
OUTSIDE_THE_TABLE = ["/admin/password_change/", "/admin/password_change/done/", "/admin/orgs/no/"]

_OPEN_DIALOG = "address => htmx.ajax('GET', address, '#dialog')"
_FAULTS = """async options => {
    const faults = [], name = node => node.outerHTML.slice(0, 150);
    for (const box of [document.documentElement, ...document.querySelectorAll("dialog[open]")]) {
        if (box.scrollWidth <= box.clientWidth) continue;
        const edge = box.getBoundingClientRect().right + 1;
        const out = [...box.querySelectorAll("*")].find(
            node => node.checkVisibility() && node.getBoundingClientRect().right > edge);
        faults.push(`overflow: ${name(out ?? box)}`);
    }
    for (const cell of document.querySelectorAll("td.main"))
        if (cell.clientWidth && cell.clientWidth < 150) faults.push(`squeezed: ${name(cell)}`);
    const {violations} = await axe.run({resultTypes: ["violations"], ...options});
    return [...faults, ...violations.map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 150)}`)];
}"""


@pytest.fixture
def busy_organization(api, owner, specialist, mock):
    """A row of every kind, so that no list is empty."""
    Organization.objects.update(name=NAME)
    MembershipFactory(organization=owner.organization, user__username=f"{LONG}@example.com")
    create_key(owner.actor, "runtime", NAME, specialist=specialist, days=30)
    invite(owner.actor, "x" * 60 + "@example.com", "admin")
    api.configure(name=NAME)
    api.add_tool(SLUG, url=f"{mock.url}/{LONG}")
    model = {"name": SLUG, "provider": "openai", "model": LONG, "base_url": mock.url}
    api.ok("post", "../../models/", model)
    sizes = {"type": "choice", "options": [NAME, "Small"]}
    steps = ask("size", "found", name=NAME, validation=sizes), call("found", SLUG, "done")
    api.publish(SLUG, flow("إرجاع", *steps, end("done", "R-123 هو رقم الإرجاع"), name=NAME))
    api.ok("post", f"skills/{SLUG}/unpublish/")
    publish(owner.actor, specialist.skills.get(), note=NAME)
    api.publish("refunds", guidance("refund", trigger={"examples": [LONG]}, name=NAME))
    api.ok("put", f"skills/{SLUG}/", {"definition": flow(LONG, end("done", NAME), name=NAME)})
    api.ok("post", f"skills/{SLUG}/reviews/", {"note": NAME})
    api.ok("post", "tests/", {"name": NAME, "turns": [{"text": LONG}]})
    api.ok("post", "articles/", {"title": NAME, "text": f"{NAME} warranty"})
    channel = add_channel(specialist)
    channel.name = NAME
    channel.save()
    Customer(channel, NAME).says(f"talk to a human {LONG}")  # who waits in the inbox
    customer = Customer(channel, LONG)
    for text in ("إرجاع", LONG, "Small", "warranty", UNANSWERED, "talk to a human"):
        customer.says(text, language="ar")
    customer.conversation.messages.filter(can_be_rated=True).update(helpful=True)
    inbox.reply(owner.actor, customer.conversation, NAME)
    inbox.reply(owner.actor, customer.conversation, NAME, private=True)


def pages(client, organization):
    """The name, address and HTML of each. A page with an id is tried with a row of each kind."""
    models = [model for model in apps.get_models() if issubclass(model, TenantModel)]
    rows = {model.__name__.lower(): model.objects.of(organization.id).first() for model in models}
    parts = dict.fromkeys(("skill", "tool", "model"), SLUG)
    parts |= {"org": "acme", "specialist": "support", "number": 1}
    assert get_resolver().url_patterns
    for page in admin.pages:
        wanted = page.pattern.converters
        ids = [row.pk for row in rows.values() if row] if "id" in wanted else [None]
        for query in QUERIES.get(page.name, [""]):
            for id_ in ids:
                known = {name: (parts | {"id": id_})[name] for name in wanted}
                address = reverse(f"admin:{page.name}", kwargs=known) + query
                if (response := client.get(address)).status_code != 404:
                    break
            assert response.status_code in (200, 204, 302, 405), f"Give {page.name} data to show."
            if response.status_code == 200:
                yield page.name, address, response.text


@pytest.mark.slow
def test_no_page_overflows_and_axe_finds_nothing(
    new_tab, owner, operator, organization, busy_organization, failed_requests
):
    """With the variable SCREENSHOTS, each page is also saved in that folder."""
    tab = new_tab(owner, viewport={"width": 360, "height": 740})
    tab.add_init_script(Axe().axe_script)
    faults, found = {}, list(pages(operator, organization))

    def check(name):
        if folder := os.environ.get("SCREENSHOTS"):
            # Hiding the caret takes an inline style, which the page's policy refuses.
            tab.screenshot(path=f"{folder}/{name}.png", full_page=True, caret="initial")
        seen = tab.evaluate(_FAULTS, {})
        tab.emulate_media(color_scheme="dark")
        seen += tab.evaluate(_FAULTS, {"runOnly": ["color-contrast"]})
        tab.emulate_media(color_scheme="light")
        faults.setdefault(name, []).extend(dict.fromkeys(seen))

    whole = [(name, address) for name, address, html in found if html.startswith("<!DOCTYPE")]
    for name, address in [*((each.split("/")[-2], each) for each in OUTSIDE_THE_TABLE), *whole]:
        tab.goto(address)
        tab.wait_for_function("() => !document.querySelector('.htmx-request')")
        check(name)
    tab.goto(dict(whole)["conversation"])  # which has the styles that the dialogs need
    for name, address, html in found:
        if 'id="dialog-title"' in html and not html.startswith("<!DOCTYPE"):
            tab.evaluate(_OPEN_DIALOG, address)
            check(name)
    tab.context.clear_cookies()
    tab.goto("/admin/login/")
    check("login")
    assert {"skills", "editor", "conversation", "publish", "audit"} <= set(faults)
    assert not any(faults.values()), "\n".join(f"{n}: {f}" for n in faults for f in faults[n])
