from uuid import uuid4

import pytest
from django.db import connection
from django.db.models import F

from executions.channels.web.throttling import drop_whole_allowances
from executions.models import Allowance, Channel, ChannelMessage
from skills.services import limits
from tests.executions.channels.customers import add_channel
from tests.executions.channels.web.visitors import SHOP, Browser, refusal

ROUTES = [("post", "visitors/"), ("post", "messages/"), ("get", "messages/"), ("post", "ratings/")]
ALLOW = "Access-Control-Allow-Origin"


def test_only_allowed_origins_and_our_own_are_answered(visitor):
    for method, route in [*ROUTES, *(("options", route) for _, route in ROUTES)]:
        for origin in (SHOP, "http://testserver", "https://testserver"):
            response = visitor.request(method, route, Origin=origin)
            assert response.status_code in (200, 201, 204, 400)
            assert (response[ALLOW], response["Cache-Control"]) == (origin, "no-store")
            assert "Access-Control-Allow-Credentials" not in response and not response.cookies
        for origin in ("https://rival.example", "null", "", "http://testserver:81"):
            response = visitor.request(method, route, Origin=origin)
            assert refusal(response) == (403, "origin_not_allowed")
            assert ALLOW not in response


def test_a_preflight_needs_no_token(channel):
    response = Browser(channel).request("options", "messages/", Origin=SHOP)
    assert response.status_code == 204
    assert response["Access-Control-Allow-Headers"] == "Authorization, Content-Type"


def test_a_page_can_read_that_its_chat_is_switched_off(channel, visitor):
    channel.enabled = False
    channel.save()
    assert visitor.request("options", "messages/", Origin=SHOP).status_code == 204
    for method, route in ROUTES:
        response = visitor.request(method, route, Origin=SHOP)
        assert (*refusal(response), response[ALLOW]) == (404, "not_found", SHOP)


def test_only_a_web_chat_has_these_routes(specialist):
    for id in (uuid4(), add_channel(specialist, "whatsapp").id):
        response = Browser(Channel(id=id, kind="web")).request("post", "visitors/")
        assert refusal(response) == (404, "not_found")


def test_a_host_that_is_not_ours_is_refused(visitor):
    response = visitor.request("get", "messages/", Host="rival.example")
    assert refusal(response) == (400, "invalid")


def test_another_method_is_refused(visitor):
    response = visitor.request("delete", "messages/")
    assert (*refusal(response), response["Allow"]) == (405, "method_not_allowed", "GET, POST")


@pytest.mark.parametrize(
    "fields",
    [{"text": " "}, {"text": "x" * 20_001}, {"message_id": ""}, {"choice": {}}, {"language": 1}],
)
def test_a_bad_message_is_not_stored(visitor, fields):
    assert refusal(visitor.post(**fields)) == (400, "invalid")
    assert not ChannelMessage.across_organizations.exists()


def test_the_longest_message_fits_however_it_is_escaped(visitor):
    visitor.writes("😀" * limits.MESSAGE_CHARS)


@pytest.mark.parametrize("size", [limits.CHAT_REQUEST_BYTES, limits.REQUEST_BYTES])
def test_an_oversized_body_is_refused(visitor, size):
    assert refusal(visitor.post("x" * size)) == (413, "too_large")


def test_an_upload_is_refused_before_it_is_read(channel, client):
    response = client.post(f"{channel.path}visitors/", CONTENT_LENGTH=str(50 * 2**20))
    assert refusal(response) == (413, "too_large")


def test_a_charset_that_the_caller_names_is_ignored(visitor):
    odd = {"Content-Type": "text/plain; charset=utf-16"}
    assert visitor.request("get", "messages/", {"after": "0"}, **odd).status_code == 200


def statuses(*visitors):
    return [each.post().status_code for each in visitors]


def test_a_flood_is_refused_by_default_until_its_wait_is_over(visitor):
    responses = [visitor.post() for _ in range(40)]
    taken = [each.status_code for each in responses].count(202)
    assert 30 <= taken == ChannelMessage.across_organizations.count() < 40
    refused = next(each for each in responses if each.status_code != 202)
    assert refusal(refused) == (429, "throttled")
    Allowance.objects.update(refilled_at=F("refilled_at") - int(refused["Retry-After"]) - 1)
    assert statuses(visitor) == [202]


def test_a_refused_message_uses_up_nothing_of_anyone_elses(specialist):
    most = {"messages_per_visitor": 1, "messages_per_address": 3, "messages_per_channel": 4}
    channel = add_channel(specialist, **most)
    one, two, three, four, five, six = (
        Browser(channel, Browser(channel, REMOTE_ADDR=f"198.51.100.{n}").arrives().token, **where)
        for n, where in enumerate([{}] * 4 + [{"REMOTE_ADDR": "192.0.2.1"}] * 2)
    )
    assert statuses(one, one, one, one, two, three) == [202, 429, 429, 429, 202, 202]
    assert "This address" in four.post().json()["detail"]
    assert statuses(five) == [202]
    assert "This channel" in six.post().json()["detail"]
    assert statuses(Browser(add_channel(specialist, **most)).arrives()) == [202]


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("2001:db8::1", "2001:db8::2:1", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_an_address_is_one_subscriber(specialist, first, second, is_same):
    channel = add_channel(specialist, messages_per_address=1)
    token = Browser(channel).arrives().token
    sent = statuses(*(Browser(channel, token, REMOTE_ADDR=each) for each in (first, second)))
    assert sent == [202, 429 if is_same else 202]


@pytest.mark.parametrize("is_behind_proxy", [True, False])
def test_only_our_own_proxy_says_what_the_address_is(specialist, settings, is_behind_proxy):
    if is_behind_proxy:
        settings.AXES_CLIENT_IP_CALLABLE = "skillengine.proxy.client_address"
    channel = add_channel(specialist, messages_per_address=1)
    token = Browser(channel).arrives().token
    chains = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]
    sent = statuses(*(Browser(channel, token, HTTP_X_FORWARDED_FOR=each) for each in chains))
    assert sent == [202, 202 if is_behind_proxy else 429, 429]


def test_tokens_and_polls_are_limited_without_a_write(specialist, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_POLLS_PER_MINUTE", 2)
    visitor = Browser(add_channel(specialist, messages_per_address=1)).arrives()
    assert refusal(visitor.request("post", "visitors/")) == (429, "throttled")
    assert [visitor.request("get", "messages/").status_code for _ in range(3)] == [200, 200, 429]
    assert not Allowance.objects.exists()


def test_an_allowance_names_nobody_and_goes_once_it_is_whole(channel):
    Browser(channel, REMOTE_ADDR="192.0.2.77").arrives().writes("hi")
    Allowance.objects.update(refilled_at=F("refilled_at") + 30)
    drop_whole_allowances()
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM executions_allowance")
        assert len(rows := cursor.fetchall()) == 3 and "192.0.2" not in str(rows)
    Allowance.objects.update(refilled_at=F("refilled_at") - 60)
    drop_whole_allowances()
    assert not Allowance.objects.exists()


def test_a_clock_that_went_back_shuts_nobody_out(visitor):
    visitor.writes("hi")
    Allowance.objects.update(refilled_at=F("refilled_at") + 3600)
    assert statuses(visitor) == [202]
