"""A form that creates something does so once, and each click lands in the same place."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.contrib.sessions.models import Session

from executions.models import Thread
from skills.admin import once
from skills.encryption import WrongSecretKey, unseal
from skills.models import (
    ApiKey,
    Invitation,
    Membership,
    SavedTest,
    Skill,
    Specialist,
    Submission,
    Tool,
)
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import guidance
from tests.factories import MembershipFactory
from tests.server import serve
from tests.skills.admin.pages import form_in

KEYS = f"{ACME}keys/"
KEY = re.compile(r"se_[\w-]{48}")


def filled(client, page, **typed):
    return form_in(client.get(page).text, "submission") | typed


def button_on(page_html, address):
    """The address that the button posts to, and what it sends."""
    url, values = re.search(rf'hx-post="([^"]*{address})" hx-vals="([^"]*)"', page_html).groups()
    return url, json.loads(html.unescape(values))


@pytest.mark.parametrize(
    ("page", "typed", "model"),
    [
        (f"{ACME}new-specialist/", {"name": "Sales"}, Specialist),
        (f"{SUPPORT}new-skill/", {"name": "Returns"}, Skill),
        (f"{SUPPORT}new-skill/", {"starter": "feedback"}, Skill),
        (f"{ACME}new-tool/", {"name": "orders", "url": "https://shop.example/"}, Tool),
        (f"{ACME}members/", {"email": "kim@example.com"}, Invitation),
        (KEYS, {"name": "Website"}, ApiKey),
    ],
)
def test_a_form_that_is_sent_twice_creates_one(operator, specialist, page, typed, model):
    before, form = model.across_organizations.count(), filled(operator, page, **typed)
    first, second = operator.post(page, form), operator.post(page, form)
    assert (first.status_code, second.status_code, first.url) == (302, 302, second.url)
    assert model.across_organizations.count() == before + 1
    assert len(operator.get(second.url).context["messages"]) == (model in (Tool, Invitation))


def test_buttons_that_create_do_so_once(operator, api):
    api.publish("refunds", guidance("refund"))
    api.say("refund")
    conversation = f"{ACME}conversations/{Thread.across_organizations.get().id}/"
    for page, address in ((SUPPORT, "duplicate/"), (conversation, "save-test/")):
        url, values = button_on(operator.get(page).text, address)
        landed = {
            operator.post(url, values, headers={"HX-Request": "true"})["HX-Redirect"] for _ in "12"
        }
        assert len(landed) == 1
    assert (Skill.across_organizations.count(), SavedTest.across_organizations.count()) == (2, 1)


def test_a_miss_becomes_one_skill(operator, api):
    api.say("do you sell gift cards")
    form = filled(operator, f"{SUPPORT}misses/", do="new")
    assert len({operator.post(f"{SUPPORT}misses/", form).url for _ in "12"}) == 1
    assert Skill.across_organizations.count() == 1


def test_a_fresh_form_or_a_changed_one_creates_another(operator):
    form = filled(operator, KEYS, name="Website")
    for sent in (form, form | {"name": "App"}, filled(operator, KEYS, name="Website")):
        operator.post(KEYS, sent)
    assert ApiKey.across_organizations.count() == 3


def test_the_second_click_shows_the_key_that_the_first_took_with_it(operator):
    form = filled(operator, KEYS, name="Website")
    first, second = (KEY.search(operator.post(KEYS, form, follow=True).text)[0] for _ in "12")
    assert first == second
    assert not KEY.search(operator.get(KEYS).text)
    assert not any("secret" in name for name in Session.objects.get().get_decoded())
    with pytest.raises(WrongSecretKey):
        unseal(Submission.objects.get().sealed_answer)


def test_an_answer_is_given_to_nobody_else(operator, organization):
    form = filled(operator, KEYS, name="Website")
    mine = KEY.search(operator.post(KEYS, form, follow=True).text)[0]
    other = logged_in(MembershipFactory(organization=organization, role="owner"))
    assert mine not in other.post(KEYS, form, follow=True).text


def test_a_refused_form_can_be_sent_again(operator, owner):
    form = filled(operator, KEYS, name="Website")
    for role, status in (("admin", 403), ("owner", 302)):
        Membership.across_organizations.update(role=role)
        assert operator.post(KEYS, form).status_code == status
    assert ApiKey.across_organizations.count() == 1


def test_a_form_whose_worker_died_is_not_acted_on_again(operator, monkeypatch):
    form = filled(operator, KEYS, name="Website")
    operator.post(KEYS, form)
    Submission.objects.update(sealed_answer="")
    monkeypatch.setattr(once, "_PATIENCE_SECONDS", 0.1)
    assert "sent already" in operator.post(KEYS, form).text
    assert ApiKey.across_organizations.count() == 1


@pytest.mark.django_db(transaction=True)
def test_clicks_that_reach_different_workers_at_once_create_one(operator):
    def click(_):
        return httpx.post(server.url + KEYS, data=form, cookies=browser.cookies, timeout=60)

    cookies = {"sessionid": operator.cookies["sessionid"].value}
    with serve(workers=2) as server, httpx.Client(base_url=server.url, cookies=cookies) as browser:
        for made in (1, 2, 3):
            form = filled(browser, KEYS, name="Website")
            with ThreadPoolExecutor(6) as clicks:
                landed = {each.headers["Location"] for each in clicks.map(click, range(6))}
            assert (landed, ApiKey.across_organizations.count()) == ({KEYS}, made)
            assert KEY.search(browser.get(KEYS).text)
