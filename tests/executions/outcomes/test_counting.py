"""The job gives what a plain recount would, whatever happens to it."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch

import pytest

from executions.inbox import actions
from executions.models import Conversation, Episode, Tally, Thread, Turn
from executions.outcomes import counting
from executions.outcomes.changes import specialists_with_changes
from executions.runtime import store
from skills.jobs.worker import run_due
from tests.executions.channels.customers import add_channel
from tests.executions.outcomes.helpers import count, outcomes, rate, report, visitor_of
from tests.executions.privacy.helpers import NAME, erase, paused_before, raw_database, sweep

MEANINGS = {
    "hours": "resolved",
    "refund": "answered",
    "what is the capital of Peru": "unhelped",
    "talk to a human": "handed_over",
    "thanks": None,
}
DAY = timedelta(days=1)


def naive_recount(logs, now):
    """From what the test did, and from nothing that the product stored."""
    days = defaultdict(Counter)
    for log in logs.values():
        talks = []
        for entry in log:
            talk = talks[-1] if talks else []
            is_turn = entry["said"] in MEANINGS
            is_near = talk and (is_waiting(talk) or entry["at"] - last_at(talk) < DAY)
            if is_near and not (is_turn and entry["at"] - talk[0]["at"] >= 7 * DAY):
                talk.append(entry)
            elif is_turn:
                talks.append([entry])
        for talk in talks:
            counts = days[talk[0]["at"].date().isoformat()]
            counts[naive_outcome(talk, now)] += 1
            counts["unanswered"] += is_waiting(talk)
            counts["helpful"] += sum(entry.get("rating") is True for entry in talk)
            counts["unhelpful"] += sum(entry.get("rating") is False for entry in talk)
    return {day: +counts for day, counts in days.items()}


def last_at(talk):
    return max(entry["at"] for entry in talk)


def is_waiting(talk):
    people = [each for each in talk if MEANINGS.get(each["said"], "handed_over") == "handed_over"]
    is_queued = bool(people) and people[0]["said"] in MEANINGS and "visitor" in people[0]
    return is_queued and all(each["said"] != "agent's reply" for each in people)


def naive_outcome(talk, now):
    meanings = [MEANINGS.get(entry["said"], "handed_over") for entry in talk]
    if "handed_over" in meanings:
        return "handed_over"
    if now - last_at(talk) < timedelta(minutes=30):
        return "open"
    if not any(meanings):
        return "left"
    last = max(place for place, meaning in enumerate(meanings) if meaning)
    if (rating := talk[last].get("rating")) is not None:
        return "resolved" if rating else "unhelped"
    is_thanked = meanings[last] == "answered" and last < len(talk) - 1
    return "resolved" if is_thanked else meanings[last]


def counted(api):
    found = {}
    for day in report(api, days=366)["days"]:
        figures = day["figures"]
        others = {name: figures[name] for name in ("unanswered", "helpful", "unhelpful")}
        if counts := +Counter(figures["outcomes"] | others):
            found[day["day"]] = counts
    return found


@pytest.mark.parametrize("seed", range(4))
def test_any_history_counts_as_a_naive_recount(shop, specialist, owner, clock, monkeypatch, seed):
    dice, logs = random.Random(seed), defaultdict(list)
    monkeypatch.setattr(counting, "BATCH_ROWS", [1, 3, 500][seed % 3])
    shop.configure(escalation_rules=[{"moves": ["human"]}], opening_hours=None)
    visitor = visitor_of(add_channel(specialist))

    def text():
        return dice.choices(list(MEANINGS), [3, 4, 2, 1, 2])[0]

    def host_sends(lateness=0):
        thread, said = dice.choice("ab"), text()
        clock.pass_(seconds=-lateness)
        logs[thread].append({"at": clock.time, "said": said})
        shop.say(said, thread)
        clock.pass_(seconds=lateness)

    def visitor_writes():
        said, at = text(), clock.time
        last = visitor.says(said)[-1]
        said = said if last["from"] == "bot" else "for an agent"
        logs["web"].append({"at": at, "said": said, "visitor": last})

    def visitor_rates():
        if rateable := [e for e in logs["web"] if e.get("visitor", {}).get("can_be_rated")]:
            entry = dice.choice(rateable)
            entry["rating"] = dice.choice([True, False, None])
            rate(visitor, entry["visitor"], entry["rating"])

    def agent_acts():
        if conversation := Conversation.across_organizations.first():
            if conversation.state == "waiting" or dice.random() < 0.3:
                logs["web"].append({"at": clock.time, "said": "agent's reply"})
                actions.reply(owner.actor, conversation, "Hello.")
            if dice.random() < 0.7:
                actions.close(owner.actor, conversation)

    def thread_is_erased():
        erase(shop, "b")
        logs.pop("b", None)

    def job_is_killed():
        with patch.object(counting, "_drop_erased", side_effect=SystemExit), suppress(SystemExit):
            count()

    happenings = {
        host_sends: 4,
        lambda: (count(), host_sends(lateness=50)): 1,
        visitor_writes: 4,
        visitor_rates: 2,
        agent_acts: 2,
        thread_is_erased: 0.3,
        job_is_killed: 1,
        lambda: counting.count_batch(specialist): 2,
    }
    for happen in dice.choices(list(happenings), list(happenings.values()), k=40):
        happen()
        clock.pass_(minutes=dice.choices([1, 17, 700, 1_500], [8, 3, 2, 2])[0], seconds=1)
    assert counted(shop) == naive_recount(logs, clock.time) != {}
    clock.pass_(hours=1)
    assert counted(shop) == naive_recount(logs, clock.time)
    assert not specialists_with_changes()


def test_a_turn_that_is_stored_long_after_it_began_is_counted(shop, clock):
    def after_an_hour(*arguments, **options):
        clock.pass_(hours=1)
        count()
        return write(*arguments, **options)

    shop.say("hours", "earlier")
    write = store.write
    with patch.object(store, "write", after_an_hour):
        shop.say("hours")
    assert outcomes(shop) == {"resolved": 2}


def test_history_from_before_the_first_count_is_counted_in_pieces(shop, clock, monkeypatch):
    monkeypatch.setattr(counting, "BATCH_ROWS", 2)
    monkeypatch.setattr("executions.jobs._COUNTING_SECONDS", 0)
    for thread in "abc":
        shop.say("order", thread), shop.say("17", thread)
    Turn.across_organizations.filter(thread__name="c").update(trace="damaged")
    clock.pass_(days=3)
    sweep()
    assert not shop.ok("get", "outcomes/")["is_up_to_date"]
    run_due()
    found = shop.ok("get", "outcomes/")
    assert (found["is_up_to_date"], found["total"]["conversations"]) == (True, 3)


def test_workers_at_once_count_a_conversation_once(transactional_db, shop, specialist, meanwhile):
    shop.say("hours")
    with paused_before(counting, "judge") as has_arrived:
        slow = meanwhile(counting.count_for, specialist, 10)
        has_arrived()
        shop.say("talk to a human")
        count()
    assert slow.result()
    assert outcomes(shop) == {"handed_over": 1}


def test_an_erasure_during_a_count_is_not_undone(shop):
    def judge_and_erase(*arguments):
        episodes = list(judge(*arguments))
        erase(shop)
        return episodes

    shop.say("hours", NAME)
    judge = counting.judge
    with patch.object(counting, "judge", judge_and_erase):
        count()
    assert (outcomes(shop), Episode.across_organizations.count()) == ({}, 0)


def test_an_erased_conversation_leaves_the_figures(transactional_db, shop):
    shop.say("refund for Zebediah", NAME), shop.say("hours")
    count()
    erase(shop)
    assert not any(word.encode() in raw_database() for word in (NAME, "Zebediah"))
    assert outcomes(shop) == {"open": 1}
    assert Episode.across_organizations.count() == 1


def test_retention_leaves_only_the_days_counts(shop, clock):
    shop.configure(retention_days=1)
    shop.say("hours", NAME)
    clock.pass_(days=2)
    sweep()
    assert not (Thread.across_organizations.exists() or Episode.across_organizations.exists())
    assert outcomes(shop) == {"resolved": 1}
    assert Tally.across_organizations.count() == 1


def test_a_conversation_keeps_its_outcome_when_retention_takes_its_first_turns(shop, clock):
    shop.configure(retention_days=1)
    shop.say("talk to a human")
    clock.pass_(hours=20)
    shop.say("hours")
    clock.pass_(hours=10)
    sweep()
    shop.say("refund")
    assert outcomes(shop) == {"handed_over": 1, "open": 1}
