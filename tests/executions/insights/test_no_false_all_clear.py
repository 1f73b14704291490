"""The evidence neither hides a change nor promises what publishing cannot give."""

import pytest

from executions.insights.dismissing import digest_of
from executions.insights.funnel import funnel_of
from skills.models import Version
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.definitions import EMAIL, ask, end, flow, guidance, when

PANEL, MISSES = f"{SUPPORT}skills/mine/impact/", f"{SUPPORT}misses/"


@pytest.fixture
def operator(owner):
    return logged_in(owner)


def draft(api, definition):
    api.ok("put", "skills/mine/", {"definition": definition})


def test_the_impact_lists_what_a_rule_would_hand_over(api, operator):
    api.publish("mine", guidance("refund"))
    for text in ("refund or I sue", "refund", "money"):
        api.say(text, thread=text)
    strict = guidance("refund", "money", escalation_rules=[{"keywords": ["sue"], "reason": "Law"}])
    draft(api, strict)
    move = {"text": "refund or I sue", "count": 1, "before": "mine", "after": "mine"}
    assert api.ok("get", "skills/mine/impact/")["handed_over"] == [move]
    page = operator.get(PANEL).text
    assert "to <bdi>a person" in page
    assert 'name="text" value="money"' in page  # a gain from no skill can be countered
    api.publish("mine", strict)
    draft(api, guidance("refund"))
    found = api.ok("get", "skills/mine/impact/")
    assert (found["handed_over"], found["no_longer_handed_over"]) == ([], [move])


def test_a_publish_is_blamed_once_and_only_for_what_it_breaks(api, operator):
    api.publish("mine", guidance("refund"))
    for name, text in (("Guards", "refund"), ("Stale", "parcel")):
        turns = [{"text": text, "expect": {"skill": "mine"}}]
        api.ok("post", "tests/", {"name": name, "turns": turns})
    draft(api, guidance("money"))
    page = operator.get(PANEL).text
    assert "would break 1 saved test:" in page and "Stale" not in page
    revision = api.ok("get", "skills/mine/")["revision"]
    refused = operator.post(f"{SUPPORT}skills/mine/publish/", {"revision": revision}).text
    assert refused.count("saved test") == 1 and "impact/?refused" in refused
    assert "saved test" not in operator.get(f"{PANEL}?refused").text


def test_the_funnel_books_a_failure_where_it_happened_and_shows_intercepted_answers(api, operator):
    sizes = {"type": "choice", "options": ["Small", "Large"]}
    size = ask("size", "email", validation=sizes, max_attempts=1, on_failure_step_id="email")
    email = ask("email", "done", validation=EMAIL, max_attempts=1, on_failure_step_id="sorry")
    api.publish("mine", flow("paint", size, email, end("done"), end("sorry")))
    api.publish("refunds", guidance("refund", name="Refunds"))
    api.publish("join", flow("join", ask("name")))
    conversations = [["small", "zzz"], ["huge", "a@example.com"], ["refund", "join"]]
    for thread, texts in enumerate(conversations):
        for text in ("paint", *texts):
            api.say(text, str(thread))
    stages = funnel_of(Version.across_organizations.get(skill__slug="mine")).stages
    assert (stages["email"].endings, stages["sorry"].endings) == ({"attempts_exhausted": 1}, {})
    assert stages["size"].setbacks == {"attempts_exhausted": 1}
    assert stages["done"].endings == {"finished": 1}
    taken = {(each.text, each.taken_by) for each in stages["size"].intercepted}
    assert taken == {("refund", "refunds"), ("join", "join")}
    assert "went to <bdi>“Refunds”" in operator.get(f"{SUPPORT}skills/mine/funnel/").text


def add(operator, *texts):
    form = {"do": "add", "skill": "mine", "message": [digest_of(text) for text in texts]}
    return operator.post(MISSES, form, follow=True)


def test_misses_promise_only_what_publishing_gives(api, operator):
    api.publish("mine", guidance("refund"))
    texts = ["👍", "12345", "••••", "word " * 300, "refreshing drinks"]
    for text in texts:
        api.say(text)
    assert " selected" not in operator.get(MISSES).text.partition("miss-group")[2]
    assert add(operator, *texts[:4]).status_code == 400
    assert "Left out 4 of the messages" in add(operator, *texts).text
    assert api.ok("get", "skills/mine/")["definition"]["trigger"]["examples"] == texts[4:]

    draft(api, guidance("refund", trigger={"conditions": [when("context.plan", "eq", "gold")]}))
    assert "conditions do not hold for 1" in add(operator, texts[4]).text
    api.ok("put", "skills/mine/toggle/", {"enabled": False})
    assert "until you also switch it on" in add(operator, texts[4]).text


def test_misses_suggest_a_close_skill_unless_its_condition_keeps_it_out(api, operator):
    gold = {"conditions": [when("context.plan", "eq", "gold")]}
    api.publish("mine", guidance("refund", name="Refunds"))
    api.publish("lounge", guidance("lounge", name="Lounge", trigger=gold))
    for text in ("refnd", "refun", "lounge"):
        api.say(text)
    page = operator.get(MISSES).text
    assert "selected>Refunds" in page and "selected>Lounge" not in page
    assert "A condition keeps" in page


def test_why_not_offers_no_counter_example_for_a_skill_that_was_not_used(api, operator):
    api.publish("mine", flow("refund", end("done"), priority=1))
    api.publish("second", flow("refund", end("done"), priority=9))
    address = f"{ACME}turns/{api.say('refund')['id']}/why/"
    assert "It should not match" in operator.get(address).text
    outranked = operator.get(address, {"skill": "second"}).text
    assert "Another skill came first" in outranked and "It should" not in outranked
    api.ok("delete", "skills/mine/")
    assert "It should" not in operator.get(address).text
