from typing import get_args

import pytest

from executions.insights.explaining import Reason
from tests.admin_client import ACME, logged_in
from tests.definitions import EMAIL, ask, flow, guidance, when

PARCELS = ["where is my parcel", "has my parcel shipped", "track the parcel"]


@pytest.fixture(autouse=True)
def skills(api):
    api.publish("refunds", guidance("refund", trigger={"counter_examples": ["no refund"]}))
    api.publish(
        "vip", guidance("lounge", trigger={"conditions": [when("context.plan", "eq", "gold")]})
    )
    api.publish("parcels", guidance(trigger={"examples": PARCELS}))
    api.publish("join", flow("join", ask("email", validation=EMAIL), priority=-1))
    api.publish("lock", flow("lock", ask("a"), title="Lock a card"))
    api.ok("post", "skills/", {"slug": "draft", "definition": guidance("refund")})


def why(api, turn, skill):
    return api.ok("get", f"../../turns/{turn['id']}/explain/", {"skill": skill})


CASES = [
    ({}, ["refund"], "refunds", "chosen", "guidance was given"),
    ({}, ["join"], "join", "chosen", "version 1"),
    ({}, ["join", "a@example.com"], "join", "chosen", "in progress"),
    ({}, ["join", "refund"], "refunds", "chosen", "guidance was given"),
    ({"guidance_carry_turns": 1}, ["refund", "and?"], "refunds", "chosen", "earlier message"),
    ({}, ["refund"], "draft", "not_live", "not published"),
    ({"prompt_assembler_enabled": False}, ["refund"], "refunds", "assembler_off", "switched off"),
    ({}, ["refund, talk to a human"], "refunds", "escalated", "the specialist"),
    ({}, ["join", "talk to a human"], "join", "escalated", "rule 1"),
    ({}, ["join", "refund@example.com"], "refunds", "flow_in_progress", '"join"'),
    ({}, ["join", "refund"], "join", "flow_in_progress", "another skill"),
    ({}, ["hello"], "refunds", "no_trigger", "no examples"),
    ({"match_by_meaning": "off"}, ["track the parcel"], "parcels", "no_trigger", "was off"),
    ({}, ["lounge"], "vip", "condition_failed", 'context.plan had to be "gold"'),
    ({}, ["hello"], "vip", "no_trigger", "keywords"),
    ({}, ["No refund!"], "refunds", "counter_example", "counter-examples"),
    ({}, ["hello"], "parcels", "below_threshold", "likeness"),
    ({}, ["join for a refund"], "refunds", "outranked", "priority is -1, against 0"),
    ({"prompt_budget_chars": 50}, ["refund"], "refunds", "over_budget", "no room"),
    ({}, ["don't lock my card"], "lock", "asked", "the opposite"),
    ({}, ["I don't want to join"], "join", "negated", "not to do"),
]


def test_every_reason_has_a_case():
    assert {case[3] for case in CASES} == set(get_args(Reason))


@pytest.mark.parametrize(("settings", "texts", "skill", "reason", "words"), CASES)
def test_a_reason_stays_whatever_is_changed_since(api, settings, texts, skill, reason, words):
    api.configure(**settings)
    *_, turn = [api.say(text) for text in texts]
    then = why(api, turn, skill)
    assert then["reason"] == reason
    assert words in then["detail"]

    api.configure(prompt_assembler_enabled=bool(settings), match_by_meaning="lenient")
    api.publish(skill, guidance(texts[-1], priority=9))
    assert why(api, turn, skill) == then
    api.ok("delete", f"skills/{skill}/")
    assert why(api, turn, skill) == then


def test_a_skill_that_was_switched_off_for_a_while(api):
    turns = []
    for enabled in (True, False, True):
        api.ok("put", "skills/refunds/toggle/", {"enabled": enabled})
        turns.append(api.say("refund"))
    assert [why(api, turn, "refunds")["reason"] for turn in turns] == [
        "chosen",
        "not_live",
        "chosen",
    ]


def test_the_skill_must_be_named_and_known(api):
    address = f"../../turns/{api.say('hello')['id']}/explain/"
    assert api.request("get", address).status_code == 400
    assert api.request("get", address, {"skill": "unknown"}).status_code == 404


def test_a_wrong_match_becomes_a_counter_example_from_its_transcript(api, owner):
    turn, operator = api.say("I got my refund, thanks"), logged_in(owner)
    address = f"{ACME}turns/{turn['id']}/why/"
    assert "add as a counter-example" in operator.get(address).text
    assert "add as an example" in operator.get(address, {"skill": "parcels"}).text
    for _ in range(2):
        operator.post(address, {"skill": "refunds", "side": "counter_examples"})
    published = api.ok("post", "skills/refunds/publish/")["definition"]
    assert published["trigger"]["counter_examples"] == ["no refund", "I got my refund, thanks"]
    assert api.say("I got my refund, thanks")["abstain"]
