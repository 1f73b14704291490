"""Every page under /admin/, for everyone who must not see or change it."""

import pytest
from django.test import Client
from django.urls import URLResolver, reverse

from executions.admin import site
from skills.models import ApiKey, Membership, Organization, Skill, Specialist, Tool
from tests.admin.conftest import act, everything, logged_in, url
from tests.api_client import make_key
from tests.factories import PASSWORD, MembershipFactory, UserFactory

OWNERS_ONLY = (Membership, ApiKey)
WITHOUT_ROWS = {"login", "logout", "password_change", "password_change_done", "jsi18n"}


def pages(rows):
    """(model, kind, address) for each route in the URLconf. An unknown kind fails."""
    models = {f"{model._meta.app_label}_{model._meta.model_name}": model for model in rows}
    for entry in site.get_urls():
        if isinstance(entry, URLResolver):
            for route in entry.url_patterns:
                prefix, _, kind = route.name.rpartition("_")
                model = models[prefix]
                args = {"changelist": [], "add": [], "change": [rows[model].pk]}[kind]
                yield model, kind, url(model, kind, *args)
        elif entry.name == "app_list":
            for app in ("skills", "executions"):
                yield None, "index", reverse("admin:app_list", args=[app])
        elif entry.name and entry.name not in WITHOUT_ROWS:
            yield None, entry.name, reverse(f"admin:{entry.name}")


def list_actions():
    for model, page in site._registry.items():
        yield from ((model, action.__name__) for action in page.actions)


def any_form(rows):
    """Input that each form would accept from acme's owner."""
    return {
        "organization": rows[Organization].pk,
        "specialist": rows[Specialist].pk,
        "username": "new",
        "password": PASSWORD,
        "role": "admin",
        "slug": "new",
        "revision": rows[Skill].revision,
        "draft": "{}",
        "settings": '{"slug": "new"}',
        "tool": '{"name": "new", "url": "https://tool.example/"}',
    }


@pytest.mark.parametrize("superuser", [False, True])
def test_an_outsider_sees_and_changes_nothing(rows, outsider, superuser):
    outsider.user.is_superuser = outsider.user.is_staff = superuser
    outsider.user.save()
    client = logged_in(outsider.user)
    # A second organization, or Django would hide the filters and their choices.
    MembershipFactory(user=outsider.user, role="owner")
    before = everything()
    for model, kind, address in pages(rows):
        got = client.get(address)
        assert got.status_code == (404 if kind == "change" else 200), address
        for private in ("private", "acme", *(str(row.pk) for row in rows.values())):
            assert private not in got.text, address
        if model:
            posted = client.post(address, {**any_form(rows), "_selected_action": rows[model].pk})
            assert posted.status_code == 404, address
    for model, action in list_actions():
        assert act(client, action, rows[model]).status_code == 404
    for model in rows:
        for query in ({"q": "private"}, {"organization__id__exact": rows[Organization].pk}):
            found = client.get(url(model), query).context
            assert not found or rows[model] not in found["cl"].result_list
    assert everything() == before


@pytest.mark.parametrize("owner_elsewhere", [False, True])
def test_a_member_only_reads(rows, teammate, owner_elsewhere):
    if owner_elsewhere:
        MembershipFactory(user=teammate.user, role="owner")
    client, before = logged_in(teammate.user), everything()
    for model, kind, address in pages(rows):
        restricted = kind == "add" or model in OWNERS_ONLY
        allowed = not restricted or (owner_elsewhere and kind != "change")
        got = client.get(address)
        assert got.status_code == (200 if allowed else 403), address
        if restricted:
            assert "acme" not in got.text and str(rows[Specialist].pk) not in got.text, address
        if model:
            posted = client.post(address, {**any_form(rows), "_selected_action": rows[model].pk})
            assert posted.status_code == 403, address
    for model, action in list_actions():
        assert act(client, action, rows[model]).status_code == 403
    assert everything() == before


def test_select_all_cannot_reach_rows_where_the_role_is_too_low(rows, teammate):
    elsewhere = MembershipFactory(user=teammate.user, role="owner").organization
    mine = Tool(organization=elsewhere, name="mine")
    mine.save()
    before = everything()
    assert act(logged_in(teammate.user), "delete", mine, select_across=1).status_code == 403
    assert everything() == before


def test_an_admin_authors_but_manages_no_members_or_keys(rows, organization):
    client = logged_in(MembershipFactory(organization=organization, role="admin").user)
    for model, _, address in pages(rows):
        assert client.get(address).status_code == (403 if model in OWNERS_ONLY else 200)
    assert "Disabled: 1 of 1." in act(client, "disable", rows[Skill]).text


@pytest.mark.parametrize("caller", ["runtime key", "admin key", "superuser"])
def test_without_a_membership_every_page_leads_to_the_login(rows, organization, caller):
    if caller == "superuser":
        client = logged_in(UserFactory(is_superuser=True, is_staff=True))
    else:
        key = make_key(organization, caller.split()[0])
        client = Client(headers={"Authorization": f"Bearer {key}"})
    before = everything()
    for _, _, address in pages(rows):
        for response in (client.get(address), client.post(address, any_form(rows))):
            assert response.url.startswith("/admin/login/"), address
    for model, action in list_actions():
        assert act(client, action, rows[model]).request["PATH_INFO"] == "/admin/login/"
    assert everything() == before


def test_only_members_log_in(client, teammate):
    def log_in(user):
        form = {"username": user.username, "password": PASSWORD, "next": "/"}
        return client.post("/admin/login/", form, follow=True)

    assert "not a member" in log_in(UserFactory(is_superuser=True, is_staff=True)).text
    assert log_in(teammate.user).request["PATH_INFO"] == "/admin/"


def test_secrets_never_appear_and_cannot_be_filtered_on(rows, browser):
    tool, key = rows[Tool], rows[ApiKey]
    secrets = [tool.signing_secret, tool.sealed_signing_secret, tool.sealed_headers, key.digest]
    for _, _, address in pages(rows):
        text = browser.get(address).text
        assert not any(secret in text for secret in [*secrets, "header-value", "md5$"]), address
    assert browser.get(url(ApiKey), {"digest__startswith": "a"}).status_code == 400
    assert browser.get(url(Membership), {"user__password__gt": "a"}).status_code == 400


def test_history_is_read_only_even_for_an_owner(rows, browser):
    before = everything()
    for model, row in rows.items():
        if model not in (Membership, Specialist, Skill, Tool):
            assert browser.post(url(model, "change", row.pk)).status_code == 403
        assert browser.post(f"{url(model)}{row.pk}/delete/", {"post": "yes"}).status_code == 404
    assert everything() == before
