"""What `sweep` deletes, alone and beside turns and other sweeps."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.utils import timezone

from executions.insights.dismissing import dismiss
from executions.models import Dismissal, Erasure, MessageVector, SentCall, Thread, Turn
from executions.privacy import retention
from executions.runtime import store
from skills.models import Job, Specialist, Submission, batches
from skills.roles import Actor
from skills.semantic.fits import text_digest
from tests.api_client import Api
from tests.executions.privacy.helpers import NAME, age, paused_before, send, stored, sweep
from tests.executions.runtime.order_flow import ORDER_FLOW, executions, turns
from tests.factories import SpecialistFactory
from tests.skills.semantic.samples import HOURS, REFUND, taught

concurrent = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def small_batches(api, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    api.configure(retention_days=30)


def test_what_is_older_goes_and_the_rest_stays(api, tool, organization):
    keeping = Api(SpecialistFactory(organization=organization, slug="sales"))
    api.publish("order", ORDER_FLOW | {"timeout_minutes": 100_000})
    keeping.say("kept for good")
    for thread in ("old", "returning", "older"):
        api.say("order", thread)
        api.say("1", thread)
    api.say("order", "under way")
    api.say("order", "finished late")
    age(2)
    api.say("2", "finished late")
    api.say("hello again", "returning")
    age(29)

    deleted = ["Turns deleted: 8", "Runs deleted: 3", "Threads deleted: 2"]
    assert sweep() == ["Runs ended: 0", *deleted]
    assert [turn["text"] for turn in turns(api)] == ["kept for good", "2", "hello again"]
    assert {run["thread"] for run in executions(api)} == {"under way", "finished late"}
    assert api.say("3", "under way")["reply"] == "Order 3 is shipped."
    assert sweep() == ["Runs ended: 0"]


def test_turns_of_one_instant_all_go(api):
    for _ in range(5):
        api.say("hello")
    Turn.across_organizations.update(created_at=Turn.across_organizations.first().created_at)
    age(31)
    sweep()
    assert stored() == (0, 0, 0)


def test_a_message_id_whose_turn_is_gone_is_a_new_message(api):
    first = api.say("hello", NAME, message_id="m")
    age(31)
    sweep()
    again = send(api, "other words", message_id="m")
    assert again.json()["id"] != first["id"] and "Idempotent-Replay" not in again


@pytest.mark.parametrize("days", [0, -1, 1.5, "30", 10**9])
def test_the_setting_is_a_number_of_days(api, days):
    response = api.request("patch", "", {"retention_days": days})
    assert response.json()["errors"][0]["path"] == "retention_days"
    assert api.configure(retention_days=None)["retention_days"] is None


def test_damaged_settings_delete_nothing_and_fail_the_job(api, specialist):
    api.say("hello")
    age(31)
    Specialist.across_organizations.update(stored_settings={"retention_days": 1, "region": 3})
    with pytest.raises(CommandError, match="Jobs failed: 1"):
        sweep()
    assert stored() == (1, 0, 1)
    assert list(specialist.jobs.values_list("kind", "error")) == [("retention", "Invalid")]


def test_the_clean_up_deletes_only_what_is_old(api):
    now = timezone.now()
    for name, hours in (("old", 24 * 8), ("new", 0)):
        at = now - timedelta(hours=hours)
        for row in (Erasure(fingerprint=name), SentCall(fingerprint=name), Submission(digest=name)):
            row.save()
            type(row).objects.filter(pk=row.pk).update(created_at=at)
        Session.objects.create(session_key=name, expire_date=at + timedelta(hours=1))
        Job.objects.create(kind=name, status="given_up", due_at=at, failed_at=at)
    sweep()
    names = {Erasure: "fingerprint", SentCall: "fingerprint", Submission: "digest", Session: "pk"}
    for model, field in (names | {Job: "kind"}).items():
        assert list(model.objects.values_list(field, flat=True)) == ["new"]


def test_vectors_and_dismissals_go_when_nothing_needs_them(use_model, api, specialist):
    use_model("english")
    api.configure(prompt_assembler_enabled=True)
    api.publish("refund", taught(HOURS))
    api.publish("refund", taught(REFUND))
    api.say("my neighbour keeps bees")
    age(31)
    api.say("the weather is fine")
    api.ok("post", "tests/", {"name": "Saved", "turns": [{"text": "from a saved test"}]})
    api.ok("get", "skills/refund/impact/")
    dismiss(Actor.command(specialist.organization_id), specialist, ["my neighbour keeps bees"])
    for vectors in (specialist.vectors, MessageVector.across_organizations):
        for copy in vectors.all():
            copy.pk, copy.encoder = None, "an earlier model"
            copy.save()
    assert Dismissal.across_organizations.exists()

    sweep()

    authored = specialist.vectors.values_list("digest", flat=True)
    assert sorted(authored) == sorted(map(text_digest, [*REFUND, "from a saved test"]))
    assert MessageVector.across_organizations.get().turn.text == "the weather is fine"
    assert not Dismissal.across_organizations.exists()


@concurrent
def test_a_message_whose_thread_is_swept_under_it_starts_afresh(api, meanwhile):
    api.say("hello", NAME)
    age(31)
    with paused_before(store, "write") as imported:
        arriving = meanwhile(send, api, "hello again")
        imported()
        assert "Threads deleted: 1" in sweep()
    assert (arriving.result().status_code, stored()) == (200, (1, 0, 1))


@concurrent
def test_a_thread_that_wakes_after_sweep_chose_it_stays(api, meanwhile):
    api.say("hello", NAME)
    age(31)
    Turn.across_organizations.all().delete()
    thread = Thread.across_organizations.get()
    with paused_before(retention, "delete") as imported:
        sweeping = meanwhile(sweep)
        imported()
        api.say("hello again", NAME)
    assert sweeping.result() == ["Runs ended: 0"]
    assert Turn.across_organizations.get().thread == thread


@concurrent
def test_a_turn_in_a_tool_call_finishes(api, tool, meanwhile):
    api.publish("order", ORDER_FLOW)
    api.say("order", NAME)
    release = tool.hold()
    calling = meanwhile(send, api, "1")
    tool.wait_for_requests(1)
    age(31)
    sweep()
    release.set()
    assert calling.result().json()["reply"] == "Order 1 is shipped."


@concurrent
def test_sweeps_at_once_delete_each_row_once(api, meanwhile):
    for number in range(20):
        api.say("hello", str(number % 10))
    age(31)
    lines = [line for each in [meanwhile(sweep) for _ in range(3)] for line in each.result()]
    assert sum(int(line.split()[-1]) for line in lines if line.startswith("Turns")) == 20
    sweep()
    assert stored() == (0, 0, 0)
