import json
import time
from datetime import datetime, timedelta

import jwt
import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from executions.models import Conversation
from skills.encryption import seal
from skills.services import limits
from tests.definitions import end, flow
from tests.executions.channels.customers import add_channel
from tests.executions.channels.web.visitors import SECRET, Browser, identity, refusal, statements

REFUSED = 401, "unauthenticated"


def poll(visitor):
    return visitor.request("get", "messages/")


@pytest.fixture
def later(monkeypatch):
    now = timezone.now()
    return lambda **time: monkeypatch.setattr(timezone, "now", lambda: now + timedelta(**time))


@pytest.fixture
def greeting(api):
    api.publish("who", flow("who", end("done", "[{{context.name}}] [{{context.sub}}]")))


def test_giving_a_token_stores_nothing(channel):
    with statements() as verbs:
        Browser(channel).arrives().arrives(identity=identity())
    assert verbs == ["SELECT", "SELECT"]


def test_a_customer_is_the_same_on_any_device_and_their_claims_are_the_context(channel, greeting):
    phone = Browser(channel).arrives(identity=identity(name="ليلى", sub=42))
    assert phone.says("who")[-1]["text"] == "[ليلى] [42]"
    assert len(Browser(channel).arrives(identity=identity(sub="42")).reads()) == 2
    assert Browser(channel).arrives(identity=identity(sub="43")).reads() == []
    assert Browser(channel).arrives().reads() == []


def test_the_longest_sub_finds_its_conversation(channel):
    customer = Browser(channel).arrives(identity=identity(sub="é" * limits.IDENTITY_SUB_CHARS))
    assert customer.says("hello")[0]["text"] == "hello"


def test_no_sub_names_an_anonymous_visitor(channel, visitor):
    visitor.says("hello")
    name = Conversation.across_organizations.get().customer
    for sub in (name, name.partition(":")[2]):
        assert Browser(channel).arrives(identity=identity(sub=sub)).reads() == []


@pytest.mark.parametrize("key", ["context", "classification", "layers", "thread", "region", "sub"])
def test_a_visitor_sets_nothing_else(visitor, key):
    for response in (visitor.post(**{key: {}}), visitor.request("post", "visitors/", {key: {}})):
        assert refusal(response) == (400, "invalid")
        assert response.json()["errors"][0]["path"] == key


def signed(payload):
    return jwt.PyJWS().encode(payload.encode(), SECRET)


BAD_IDENTITIES = {
    "another secret": lambda: identity("x" * 32),
    "another algorithm": lambda: identity(algorithm="HS512"),
    "no algorithm": lambda: identity(None, "none"),
    "no sub": lambda: identity(sub=None),
    "a blank sub": lambda: identity(sub=" "),
    "a long sub": lambda: identity(sub="x" * (limits.IDENTITY_SUB_CHARS + 1)),
    "a sub that cleaning would make another's": lambda: identity(sub="42\0"),
    "a sub that is no name": lambda: identity(sub=True),
    "no exp": lambda: identity(exp=None),
    "expired": lambda: identity(exp=int(time.time()) - 1),
    "milliseconds": lambda: identity(exp=int(time.time() * 1000)),
    "for ever": lambda: signed('{"sub": "42", "exp": Infinity}'),
    "an exp that is no time": lambda: signed('{"sub": "42", "exp": [1]}'),
    "not yet": lambda: identity(nbf=int(time.time()) + 600),
    "for another service": lambda: identity(aud="billing"),
    "nested deeply": lambda: identity(deep=json.loads("[" * 40 + "]" * 40)),
    "a header nested deeply": lambda: "W1tb" * 900 + ".e30.AA",
    "not a JWT": lambda: "مرحبا",
    "empty": lambda: "",
}


def test_a_bad_identity_is_refused(channel):
    for name, make in BAD_IDENTITIES.items():
        response = Browser(channel).request("post", "visitors/", {"identity": make()})
        assert refusal(response) == (401, "invalid_identity"), name


def test_a_chat_with_no_secret_takes_no_identity(specialist):
    response = Browser(add_channel(specialist)).request(
        "post", "visitors/", {"identity": identity()}
    )
    assert refusal(response) == (401, "invalid_identity")
    assert "identity_secret" in response.json()["detail"]


def test_a_site_whose_clock_is_ahead_is_believed(channel):
    assert Browser(channel).arrives(identity=identity(iat=int(time.time()) + 30)).token


def test_a_token_is_good_for_its_own_channel_alone(api, specialist, channel):
    twin = add_channel(specialist, secrets={"identity_secret": SECRET})
    for body in ({}, {"identity": identity()}):
        assert refusal(poll(Browser(twin, Browser(channel).arrives(**body).token))) == REFUSED
    for token in (None, api.key, identity(), "é.é"):
        assert refusal(response := poll(Browser(channel, token))) == REFUSED
        assert response["WWW-Authenticate"] == "Bearer"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.integers(0, 200), st.integers(0, 2), st.text("aZ0-_.=", max_size=2))
def test_no_changed_token_is_taken(visitor, at, dropped, added):
    changed = visitor.token[:at] + added + visitor.token[at + dropped :]
    expected = 200 if changed == visitor.token else 401
    assert poll(Browser(visitor.channel, changed)).status_code == expected


def test_an_anonymous_token_lasts_thirty_days_from_the_last_message(visitor, later):
    later(days=29)
    renewed = Browser(visitor.channel, visitor.post().json()["token"])
    later(days=31)
    assert refusal(poll(visitor)) == REFUSED
    assert renewed.polls()["reply_due"]


def test_a_customers_token_ends_with_their_identity(channel, later):
    exp = int(time.time()) + 600
    accepted = Browser(channel).arrives(identity=identity(exp=exp)).post().json()
    assert datetime.fromisoformat(accepted["expires_at"]).timestamp() == exp
    later(seconds=601)
    assert refusal(poll(Browser(channel, accepted["token"]))) == REFUSED


@pytest.mark.parametrize("secret", ["y" * 32, ""])
def test_changing_the_secret_signs_out_customers_only(channel, visitor, secret):
    customer = Browser(channel).arrives(identity=identity())
    customer.writes("hello")
    channel.sealed_secrets = seal({"identity_secret": secret})
    channel.save()
    assert refusal(poll(customer)) == REFUSED
    assert visitor.reads() == []
    if secret:
        assert customer.arrives(identity=identity(secret)).polls()["reply_due"]


def test_tokens_outlive_a_rotation_of_the_secret_key(channel, settings):
    customer = Browser(channel).arrives(identity=identity())
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "new" * 20
    assert customer.reads() == []
