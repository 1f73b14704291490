import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from executions.insights.dismissing import digest_of
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import EMAIL, ask, flow, guidance
from tests.skills.semantic.samples import HOURS, taught

PAGE = f"{SUPPORT}misses/"
MARKUP = "<script>alert(1)</script>"
TOPICS = [
    ["where is my parcel", "where is my parcel now", "my parcel is late", "track my parcel"],
    ["do you sell gift cards", "can I buy a gift card", "gift card balance"],
    ["أين طلبي", "أين طلبي الآن"],
    ["كم سعر التوصيل", "ما هو سعر التوصيل"],
    ["我要退款", "我要申请退款"],
    ["你们几点开门", "周日几点开门"],
    ["🙂"],
]


def misses(api):
    return api.ok("get", "misses/")["results"]


def act(operator, do, *texts, **fields):
    return operator.post(PAGE, {"do": do, "message": [digest_of(t) for t in texts], **fields})


def test_like_messages_are_grouped_largest_first(model, api):
    for text in (text for topic in TOPICS for text in topic):
        api.say(text)
    groups = misses(api)
    assert sorted(sorted(group["texts"]) for group in groups) == sorted(map(sorted, TOPICS))
    assert [group["count"] for group in groups] == [4, 3, 2, 2, 2, 2, 1]
    assert misses(api) == groups


@pytest.mark.parametrize("texts", [["🙂"], ["🙂", "?!"], ["a" * 20_000, "?"]])
def test_messages_without_words_stand_alone(api, texts):
    api.publish("refunds", guidance("refund"))
    for text in texts:
        api.say(text)
    assert [group["texts"] for group in misses(api)] == [[text] for text in sorted(texts)]


def test_the_nearest_skill_is_named(api):
    api.configure(match_by_meaning="strict")
    api.publish("refunds", guidance("refund"))
    api.publish("hours", taught(HOURS))
    for text in ("refun please", "Refun please!", "sunday brunch recipes with eggs"):
        api.say(text)
    assert misses(api) == [
        {"texts": ["Refun please!"], "count": 2, "nearest_skill": "refunds"},
        {"texts": ["sunday brunch recipes with eggs"], "count": 1, "nearest_skill": "hours"},
    ]


def test_answers_and_what_guidance_would_take_are_no_misses(api):
    api.configure(prompt_assembler_enabled=False)
    api.publish("refunds", guidance("refund"))
    api.publish("join", flow("join", ask("email", validation=EMAIL)))
    for text in ("refund", "join", "banana"):
        api.say(text)
    assert misses(api) == []


def test_the_list_is_paged(api):
    for text in ("apple", "apple", "zebra"):
        api.say(text)
    first = api.ok("get", "misses/", {"page_size": 1})
    second = api.ok("get", first["next"].partition(api.url)[2])
    assert (second["results"][0]["texts"], second["next"]) == (["zebra"], None)
    assert api.ok("get", second["previous"].partition(api.url)[2]) == first


def test_an_added_group_awaits_publishing_and_then_leaves(api, operator):
    api.publish("parcels", guidance("shipping"))
    for text in TOPICS[0]:
        api.say(text)
    assert "Awaits publishing" not in operator.get(PAGE).text
    act(operator, "add", *TOPICS[0], skill="parcels")
    assert "Awaits publishing" in operator.get(PAGE).text
    api.ok("post", "skills/parcels/publish/")
    assert misses(api) == []


def test_a_new_skill_starts_from_the_ticked_messages(api, operator, specialist):
    for text in TOPICS[2]:
        api.say(text)
    assert operator.get(act(operator, "new", TOPICS[2][0]).url).status_code == 200
    assert specialist.skills.get().draft["trigger"]["examples"] == TOPICS[2][:1]


def test_dismissing_is_audited_and_can_be_undone(api, operator):
    api.say(MARKUP)
    assert MARKUP not in operator.get(PAGE).text
    act(operator, "dismiss", MARKUP)
    api.say(MARKUP.upper())
    assert misses(api) == []
    assert "&lt;SCRIPT" in operator.get(f"{PAGE}?dismissed").text
    act(operator, "bring_back", MARKUP)
    assert misses(api)[0]["count"] == 2
    log = operator.get(f"{ACME}audit/").text
    assert "dismissed 1 of" in log
    assert "brought back 1 of" in log


def test_bad_requests_are_refused(api, operator, teammate):
    long, member = "a" * 1001, logged_in(teammate)
    api.say(long)
    assert 'name="do"' not in member.get(PAGE).text
    assert act(member, "dismiss", long).status_code == 403
    assert act(operator, "add", long, skill="none").status_code == 404
    for asked in (["dismiss"], ["dismiss", "unheard"], ["?", long], ["add", long], ["new", long]):
        assert act(operator, *asked).status_code == 400


def test_queries_do_not_grow_with_groups(api, operator):
    counts = []
    for topics in (TOPICS[:1], TOPICS):
        for topic in topics:
            api.say(topic[0])
        with CaptureQueriesContext(connection) as queries:
            operator.get(PAGE)
        counts.append(len(queries))
    assert counts[0] == counts[1]
