import re
from html import unescape

import pytest
from django.utils import timezone

from executions.models import Channel
from tests.executions.channels.customers import Customer, add_channel
from tests.skills.admin.pages import form_in

PAGES = "/admin/orgs/acme/specialists/support/"
CHATWOOT = {
    "base_url": "https://desk.example",
    "access_token": "hush",
    "webhook_secret": "hush" * 6,
}


def submit(operator, address, **typed):
    return operator.post(address, form_in(operator.get(address).text, "name") | typed, follow=True)


def stored():
    return Channel.across_organizations.get()


def page():
    return f"{PAGES}channels/{stored().id}/"


def copyable(response):
    return [unescape(text) for text in re.findall(r'copyable">\s*<code>(.*?)<', response.text)]


@pytest.fixture(autouse=True)
def _specialist(specialist):
    pass


def test_a_web_chat_is_added_and_gives_its_address_and_script_tag(operator, settings):
    typed = {"allowed_origins": "Shop.example/help,\r\nlocalhost:3000", "greeting_en": "Hi\r\n<b>"}
    added = submit(operator, f"{PAGES}new-channel/", **typed)
    address = f"http://testserver{stored().path}"
    assert copyable(added) == [address, f'<script src="{address}widget.js" async></script>']
    assert stored().config["allowed_origins"] == ["https://shop.example", "http://localhost:3000"]
    assert (stored().enabled, stored().config["greeting"]) == (True, {"en": "Hi\n<b>"})
    assert "<b>" not in added.text

    settings.SKILLENGINE_PUBLIC_URL = "https://bot.example"
    assert copyable(operator.get(page()))[0] == f"https://bot.example{stored().path}"
    refused = submit(operator, page(), allowed_origins="a.example ftp://b.example")
    assert "“ftp://b.example”: This must be" in refused.text


def test_a_save_keeps_what_a_colleague_changed_meanwhile(operator, api, specialist):
    add_channel(specialist, greeting={"en": "Hi", "ar": "أهلا"})
    form = form_in(operator.get(page()).text, "name")
    api.ok("patch", f"channels/{stored().id}/", {"name": "Theirs", "config": {"title": "Shop"}})
    operator.post(page(), form | {"greeting_en": "Hello", "enabled": []})
    assert (stored().name, stored().enabled, stored().config["title"]) == ("Theirs", False, "Shop")
    assert stored().config["greeting"] == {"en": "Hello", "ar": "أهلا"}


def test_an_identity_secret_is_shown_once(operator, specialist):
    add_channel(specialist)
    shown = operator.post(f"{page()}secret/", follow=True)
    assert copyable(shown)[0] == (secret := stored().secrets["identity_secret"])
    assert secret not in operator.get(page()).text
    operator.post(f"{page()}secret/", {"remove": "1"})
    assert stored().secrets == {}


def test_whatsapp_gets_a_verify_token(operator):
    typed = {"phone_number_id": "123", "access_token": "hush", "app_secret": "hush"}
    added = submit(operator, f"{PAGES}new-channel/?kind=whatsapp", **typed)
    token = stored().secrets["verify_token"]
    assert set(copyable(added)) == {token, f"http://testserver/hooks/{stored().id}/"}
    assert "hush" not in added.text and "only public https" in added.text


def test_chatwoots_secrets_stay_until_its_address_changes(operator):
    submit(operator, f"{PAGES}new-channel/?kind=chatwoot", **CHATWOOT)
    submit(operator, page(), teams="billing = 3\r\n\r\nsales=4")
    assert stored().config["teams"] == {"billing": 3, "sales": 4}
    assert stored().secrets["access_token"] == "hush"
    assert "is not a team" in submit(operator, page(), teams="billing").text
    assert "Give it again" in submit(operator, page(), base_url="https://other.example").text
    assert stored().config["base_url"] == "https://desk.example"


def test_an_error_shows_until_the_next_delivery(operator, specialist):
    add_channel(specialist)
    Channel.across_organizations.update(last_error="Bad <token>", last_error_at=timezone.now())
    assert "Failing" in operator.get(f"{PAGES}channels/").text
    Channel.across_organizations.update(last_delivered_at=timezone.now())
    assert "Failing" not in operator.get(f"{PAGES}channels/").text
    assert "Bad &lt;token&gt;" in operator.get(page()).text


def test_deleting_says_what_goes_with_it(operator, specialist):
    Customer(add_channel(specialist)).says("I want to talk to a human")
    text = operator.get(page()).text
    assert "Its 1 conversation and 2 messages go" in text and "1 customer is waiting" in text
    assert "No channels yet" in operator.post(f"{page()}delete/", follow=True).text


@pytest.mark.parametrize(("secret", "warns"), [("s3cret", True), ("x" * 16, False)])
def test_a_short_identity_secret_is_taken_and_warned_of(api, operator, secret, warns):
    api.ok("post", "channels/", {"kind": "web", "config": {"identity_secret": secret}})
    assert ("so short" in operator.get(page()).text) == warns
