"""What one conversation is, and how it ended."""

from datetime import timedelta

import pytest

from executions.inbox import actions
from executions.models import Conversation, Turn
from skills.services import limits
from tests.definitions import end, flow
from tests.executions.channels.customers import Customer, add_channel
from tests.executions.outcomes.helpers import outcomes, rate, report, visitor_of

PERSON, UNKNOWN = "talk to a human", "what is the capital of Peru"


@pytest.mark.parametrize(
    ("texts", "outcome", "loser"),
    [
        (["order", "17"], "resolved", None),
        (["hello", "hours", "thanks", "bye"], "resolved", None),
        (["refund", "thanks"], "resolved", None),
        ([UNKNOWN, "hours"], "resolved", None),
        (["refund"], "answered", None),
        (["refund", "ok"], "answered", None),
        (["hello"], "left", None),
        (["order"], "left", "order"),
        (["order", "refund"], "left", "order"),
        (["order", "thanks"], "left", "order"),
        (["order", "cancel", "thanks"], "unhelped", "order"),
        (["hours", UNKNOWN], "unhelped", None),
        ([UNKNOWN, "thanks"], "unhelped", None),
        ([UNKNOWN, UNKNOWN, "no"], "unhelped", None),
        (["refund", PERSON, "hours"], "handed_over", "refunds"),
    ],
)
def test_the_last_request_decides(shop, clock, texts, outcome, loser):
    for text in texts:
        shop.say(text)
    assert outcomes(shop) == {"handed_over" if PERSON in texts else "open": 1}
    clock.pass_(minutes=30)
    assert outcomes(shop) == {outcome: 1}
    assert [each["slug"] for each in report(shop)["losing_skills"]] == ([loser] if loser else [])


def test_a_hosts_guidance_is_an_answer_and_a_miss_is_none(shop, clock):
    shop.configure(answered_by="host")
    for thread, texts in enumerate([["refund"], ["refund", "thanks"], [UNKNOWN]]):
        for text in texts:
            shop.say(text, f"t{thread}")
    clock.pass_(hours=1)
    assert outcomes(shop) == {"answered": 1, "resolved": 1, "unhelped": 1}


def test_a_flow_that_ends_with_an_apology_has_not_helped(shop, failing_flow, clock):
    assert shop.say("track")["execution"]["end_reason"] == "finished"
    clock.pass_(hours=1)
    assert outcomes(shop) == {"unhelped": 1}


def test_hand_overs_are_counted_by_their_first_reason(shop, specialist, owner):
    step = {"id": "t", "type": "transfer", "transfer_reason": "Complaint"}
    shop.publish("complain", flow("complain", step))
    scripts = [[PERSON], [UNKNOWN, UNKNOWN, "yes"], ["complain", PERSON], ["order", *"xxxxx"]]
    for thread, texts in enumerate(scripts):
        for text in texts:
            if shop.say(text, f"t{thread}")["action"] == "transfer" and text == "x":
                break
    shop.ok("post", "hand-over/", {"thread": "host", "reason": "A VIP"})
    (customer := Customer(add_channel(specialist))).says("refund")
    actions.reply(owner.actor, customer.conversation, "Let me help.")
    found = report(shop)
    assert found["total"]["hand_overs"] == {
        "asked": 2, "step": 1, "attempts": 1, "host": 1, "agent": 1
    }  # fmt: skip
    assert {each["slug"] for each in found["losing_skills"]} == {"order", "refunds"}
    assert (found["total"]["without_person_share"], found["total"]["unanswered"]) == (0, 0)


def test_a_day_of_silence_begins_another_conversation(shop, clock):
    shop.say("order")
    clock.pass_(hours=23)
    assert outcomes(shop) == {"left": 1}
    shop.say("17")
    clock.pass_(hours=24)
    assert outcomes(shop) == {"resolved": 1}
    shop.say("refund")
    assert outcomes(shop) == {"resolved": 1, "open": 1}


def test_a_conversation_that_never_pauses_is_cut(shop, clock, monkeypatch):
    for _ in range(9):
        shop.say("hours")
        clock.pass_(hours=23)
    assert outcomes(shop) == {"resolved": 2}
    monkeypatch.setattr(limits, "CONVERSATION_TURNS", 2)
    for _ in range(5):
        shop.say("hours", "busy")
    assert outcomes(shop) == {"resolved": 2, "open": 3}


def test_a_rating_decides_however_late_and_can_be_taken_back(shop, specialist, clock):
    visitor = visitor_of(add_channel(specialist))
    answer = visitor.says("refund")[-1]
    clock.pass_(days=3)
    for helpful, outcome in [(True, "resolved"), (False, "unhelped"), (None, "answered")]:
        rate(visitor, answer, helpful)
        assert outcomes(shop) == {outcome: 1}
        total = report(shop)["total"]
        assert (total["helpful"], total["unhelpful"]) == (helpful is True, helpful is False)


def test_a_wait_over_a_weekend_is_one_conversation(shop, specialist, owner, clock):
    (customer := Customer(add_channel(specialist))).says(PERSON)
    clock.pass_(hours=30)
    customer.says("anyone there?")
    actions.reply(owner.actor, customer.conversation, "A note ends no wait.", private=True)
    assert report(shop)["total"]["unanswered"] == 1
    clock.pass_(hours=30)
    actions.reply(owner.actor, Conversation.across_organizations.get(), "Good morning.")
    total = report(shop)["total"]
    assert (total["conversations"], total["unanswered"], total["waits"]) == (1, 0, 1)
    assert total["median_wait_seconds"] == 3 * 86_400


def test_a_models_tokens_are_added_up(api, language_model):
    api.configure(answered_by="engine")
    api.say(UNKNOWN)
    (called, *_) = traces = [
        attempt
        for trace in Turn.across_organizations.values_list("trace", flat=True)
        for event in trace
        for attempt in event.get("attempts", [])
    ]
    total = report(api)["total"]
    assert total["input_tokens"] == called["input_tokens"] * len(traces) > 0
    assert total["output_tokens"] == called["output_tokens"] * len(traces) > 0


def test_days_are_the_specialists_and_carry_its_publishes(shop, clock):
    shop.configure(time_zone="Pacific/Kiritimati")  # 14 hours ahead
    clock.time = clock.time.replace(hour=9, minute=50) + timedelta(days=2)
    shop.say("hours", "before midnight")
    clock.pass_(minutes=20)
    shop.say("hours", "after")
    shop.publish("hours", flow("hours", end("open", "Ten to six.")))
    shop.ok("post", "skills/hours/publish/", {"version": 1})
    yesterday, today = report(shop, days=2)["days"]
    assert [day["figures"]["conversations"] for day in (yesterday, today)] == [1, 1]
    assert (yesterday["publishes"], [each["version"] for each in today["publishes"]]) == (
        [],
        [2, 1],
    )


@pytest.mark.parametrize("days", ["0", "367", "x", "", "1.5"])
def test_the_route_refuses_a_bad_number_of_days(api, days):
    response = api.request("get", "outcomes/", {"days": days})
    assert response.status_code in (400, 422)
    assert "from 1 to 366" in response.text
