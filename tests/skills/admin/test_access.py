"""Every page under /admin/, for everyone who must not see or change it."""

import re
from collections import Counter, defaultdict

import pytest
from django.apps import apps
from django.test import Client
from django.urls import get_resolver, reverse

from skills.admin.sites import site
from skills.models import ApiKey, AuditEntry, Membership
from skills.models.tenancy import TenantModel
from tests.admin_client import logged_in
from tests.api_client import Api, make_key
from tests.definitions import ask, flow
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory, SpecialistFactory

TENANT_MODELS = [model for model in apps.get_models() if issubclass(model, TenantModel)]
OWNERS_ONLY = {
    "members", "keys", "change_role", "remove_member", "revoke_key", "renew_invitation",
    "revoke_invitation", "hand_out_reset", "clear_second_step",
}  # fmt: skip
AUTHORS_ONLY = {
    "new_model", "new_skill", "new_specialist", "new_tool", "publish", "new_article",
    "import_articles", "article_from_misses", "choose_article", "add_misses_to_article",
    "new_channel", "erase_conversation",
}  # fmt: skip
INBOX = {"inbox", "inbox_count", "inbox_conversation"}
POST_ONLY = {
    "abandon_run", "accept_test", "archive_skill", "copy_to_draft", "delete_test", "delete_tool",
    "duplicate_skill", "restore_skill", "roll_back", "save_chat",
    "save_conversation", "test_chat", "test_tool", "toggle_skill", "unpublish", "use_guidance",
    "delete_model", "test_model", "delete_article", "take_back_articles", "toggle_article",
    "try_question", "use_articles", "channel_secret", "delete_channel", "retry_hand_overs",
    "dismiss_checklist", "rotate_tool_secret",
}  # fmt: skip
MEMBERS_MAY_POST = {"test_chat", "try_question"}
ANY_FORM = {"name": "new", "slug": "new", "role": "admin", "enabled": "false", "revision": 1}


@pytest.fixture
def addresses(api, owner, mock, organization, specialist):
    """Gives (page name, address) for every page; one with an id comes once for each row."""
    api.configure(name="private specialist")
    api.add_tool("private_tool", url="https://tool.example/private")
    model = {"name": "private_model", "provider": "openai", "model": "m", "base_url": mock.url}
    api.ok("post", "../../models/", model)
    api.publish("private-flow", flow("order", ask("private_question"), name="private flow"))
    api.say("my private order", thread="private-thread")
    api.ok("post", "tests/", {"name": "private test", "turns": [{"text": "private"}]})
    api.ok("post", "articles/", {"title": "private article", "text": "private"})
    Customer(add_channel(specialist), "private-customer").writes("private")
    ids = [row.pk for model in TENANT_MODELS for row in model.objects.of(organization.id)[:1]]
    parts = {"specialist": "support", "skill": "private-flow", "tool": "private_tool", "number": 1}

    def of(org):
        assert get_resolver().url_patterns and site.pages
        for page in site.pages:
            names = page.pattern.converters
            for id_ in ids if "id" in names else [None]:
                known = {**parts, "org": org, "model": "private_model", "id": id_}
                yield page.name, reverse(f"admin:{page.name}", kwargs={n: known[n] for n in names})

    return of


def everything():
    return [list(model.across_organizations.order_by("pk").values()) for model in TENANT_MODELS]


def forget_own_export(member):
    """The audit entry of an export is the one row that reading leaves."""
    AuditEntry.objects.of(member.organization_id).get(action="specialist.export").delete()


def test_only_djangos_login_pages_are_outside_the_base_class():
    others = {url.name for url in site.get_urls() if url not in site.pages}
    assert others == {"index", "login", "logout", "password_change", "password_change_done"}


def test_an_outsider_finds_nothing_even_as_a_superuser(addresses, outsider):
    outsider.user.is_superuser = outsider.user.is_staff = True
    outsider.user.save()
    client, before = logged_in(outsider), everything()
    for _, address in addresses("acme"):
        for response in (client.get(address), client.post(address, ANY_FORM)):
            assert (response.status_code, "private" in response.text) == (404, False), address
    assert everything() == before


def test_an_outsiders_own_pages_reach_no_row_of_another_organization(addresses, outsider):
    Api(SpecialistFactory(organization=outsider.organization, slug="support"))
    client, before = logged_in(outsider), everything()
    for _, address in addresses("rival"):
        names_a_row = "private" in address or address.count("-") >= 4
        response = client.get(address)
        assert "private" not in response.text.replace(address, ""), address
        if names_a_row:
            assert response.status_code in (404, 405), address
            assert client.post(address, ANY_FORM).status_code in (404, 405), address
    forget_own_export(outsider)
    assert everything() == before


def test_a_member_only_reads_even_if_an_owner_elsewhere(addresses, teammate):
    MembershipFactory(user=teammate.user, role="owner")
    client, before = logged_in(teammate), everything()
    got = defaultdict(Counter)
    for name, address in addresses("acme"):
        got[name][client.get(address).status_code] += 1
        posted = client.post(address, ANY_FORM).status_code
        assert posted == (200 if name in MEMBERS_MAY_POST else 403), address
    for name, statuses in got.items():
        is_forbidden = name in OWNERS_ONLY | AUTHORS_ONLY | INBOX
        expected = 403 if is_forbidden else 405 if name in POST_ONLY else 200
        # A page with an id is asked for a row of each table, and may find only its own.
        assert statuses.keys() - {404} == {expected}, name
        assert statuses[200] <= 1, name
    forget_own_export(teammate)
    assert everything() == before


def test_an_agent_has_the_inbox_and_nothing_else(addresses, organization):
    client = logged_in(MembershipFactory(organization=organization, role="agent"))
    before, opened = everything(), set()
    for name, address in addresses("acme"):
        response = client.get(address)
        if name in INBOX:
            opened |= {name} if response.status_code == 200 else set()
            links = set(re.findall(r'href="/admin/orgs/acme/([^"/]*)', response.text))
            assert links <= {"", "inbox"}, address
            continue
        if name == "home":
            assert response.url == "/admin/orgs/acme/inbox/"
        else:
            assert (response.status_code, "private" in response.text) == (403, False), address
        assert client.post(address, ANY_FORM).status_code == 403, address
    assert opened == INBOX
    assert everything() == before


def test_an_admin_manages_no_members_or_keys(addresses, organization):
    client = logged_in(MembershipFactory(organization=organization, role="admin"))
    before = [list(model.across_organizations.values()) for model in (Membership, ApiKey)]
    for name, address in addresses("acme"):
        if name in OWNERS_ONLY:
            assert client.get(address).status_code == 403, address
            assert client.post(address, ANY_FORM).status_code == 403, address
    assert [list(model.across_organizations.values()) for model in (Membership, ApiKey)] == before


@pytest.mark.parametrize("role", ["runtime", "admin"])
def test_a_key_is_no_login(addresses, organization, role):
    client = Client(headers={"Authorization": f"Bearer {make_key(organization, role)}"})
    before = everything()
    for _, address in addresses("acme"):
        for response in (client.get(address), client.post(address, ANY_FORM)):
            assert response.url.startswith("/admin/login/"), address
    assert everything() == before


@pytest.mark.parametrize("junk", ["", "\0", "9" * 40, "<b>"])
def test_no_page_breaks_on_junk(addresses, operator, junk):
    fields = dict.fromkeys([*ANY_FORM, "q", "page", "cursor", "skill", "specialist", "text"], junk)
    # Last what would take the skill or the tool away from under the other pages.
    for _, address in sorted(
        addresses("acme"),
        key=lambda page: page[0] in ("archive_skill", "delete_tool", "delete_model"),
    ):
        assert operator.get(address, fields).status_code < 500, address
        assert operator.post(address, fields).status_code < 500, address
