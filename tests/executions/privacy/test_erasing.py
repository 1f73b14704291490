"""What an erasure deletes, and what it leaves."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from executions.insights.dismissing import digest_of, dismiss
from executions.models import Dismissal, Erasure, Execution, MessageVector, Thread
from skills.models import AuditEntry
from skills.roles import Actor
from skills.semantic.fits import text_digest
from tests.admin_client import ACME, logged_in
from tests.api_client import Api
from tests.definitions import guidance
from tests.executions.privacy.helpers import NAME, erase, raw_database, stored, sweep
from tests.executions.runtime.order_flow import ORDER_FLOW, turns
from tests.factories import SpecialistFactory
from tests.skills.semantic.samples import REFUND, taught


def page_of(name):
    return f"{ACME}conversations/{Thread.across_organizations.get(name=name).id}/"


@pytest.mark.django_db(transaction=True)
def test_nothing_of_the_thread_is_left_in_the_database(use_model, api, tool, operator, specialist):
    use_model("english")
    api.configure(prompt_assembler_enabled=True)
    api.publish("order", ORDER_FLOW)
    api.publish("refund", taught(REFUND))
    examples = set(specialist.vectors.values_list("pk", "digest"))
    missed = "my neighbour Quillfeather keeps bees"
    for text in ("order", "parcel-7741", missed, REFUND[0], "a long story " * 300, "order"):
        api.say(text, NAME, message_id=f"wamid-{len(turns(api))}", context={"city": "Zanzibar"})
        api.say("the weather is fine", "another")
    run = Execution.across_organizations.get(status="in_progress")
    operator.post(f"{ACME}runs/{run.id}/abandon/")
    api.ok("get", "skills/refund/impact/")
    dismiss(Actor.command(specialist.organization_id), specialist, [missed])
    vector = bytes(MessageVector.across_organizations.get(digest=text_digest(missed)).data)
    words = [NAME, "parcel-7741", "Quillfeather", "Zanzibar", "wamid-", "a long story"]
    traces = [each.encode() for each in (*words, text_digest(missed), digest_of(missed))]
    traces += [vector[:64]] if connection.vendor == "sqlite" else []
    before = raw_database()
    assert all(trace in before for trace in traces)

    erase(api)

    after = raw_database()
    assert [trace for trace in traces if trace in after] == []
    assert stored() == (1, 0, 6)
    assert set(specialist.vectors.values_list("pk", "digest")) == examples
    kept = MessageVector.across_organizations.values_list("digest", flat=True)
    assert list(kept) == [text_digest("the weather is fine")]


def test_the_next_message_starts_an_empty_thread(api, tool):
    api.publish("order", ORDER_FLOW)
    first = api.say("order", NAME, message_id="m")
    erase(api)
    again = api.say("order", NAME, message_id="m")
    assert again["execution"]["id"] != first["execution"]["id"]
    assert stored() == (1, 1, 1)


def test_an_unknown_thread_is_no_error_and_another_specialists_stays(api, organization):
    Api(SpecialistFactory(organization=organization, slug="sales")).say("hello", NAME)
    erase(api)
    assert stored() == (1, 0, 1)
    assert not AuditEntry.across_organizations.filter(action="thread.erase").exists()


def test_a_dismissal_goes_with_the_last_thread_that_has_its_text(api, specialist):
    api.configure(prompt_assembler_enabled=True)
    api.publish("refund", guidance("refund"))
    api.say("Good morning!", NAME)
    api.say("good morning", "another")
    actor = Actor.command(specialist.organization_id)
    dismiss(actor, specialist, ["good morning"])
    erase(api)
    assert Dismissal.across_organizations.count() == 1
    erase(api, "another")
    assert not Dismissal.across_organizations.exists()
    dismiss(actor, specialist, ["good morning"])  # as a request that had read it before
    assert not Dismissal.across_organizations.exists()


def test_sweep_drops_an_erasures_mark_after_an_hour(api):
    erase(api)
    sweep()
    assert Erasure.objects.update(created_at=timezone.now() - timedelta(minutes=61)) == 1
    sweep()
    assert not Erasure.objects.exists()


def test_an_admin_erases_from_the_page_and_saved_tests_stay(api, operator, teammate):
    api.say("hello", NAME)
    member, url = logged_in(teammate), page_of(NAME)
    assert "erase/" not in member.get(url).text
    assert member.post(f"{url}erase/").status_code == 403
    assert f"{url}erase/" in operator.get(url).text
    operator.post(f"{url}save-test/")
    assert "The conversation is erased" in operator.post(f"{url}erase/", follow=True).text
    assert (stored(), operator.get(url).status_code) == ((0, 0, 0), 404)
    (test,) = api.ok("get", "tests/")["results"]
    assert test["turns"][0]["text"] not in operator.get(f"{ACME}audit/").text
    entry = AuditEntry.across_organizations.get(action="thread.erase")
    assert (entry.actor, entry.details) == ("owner", {"turns": 1})
    assert "erased a conversation with" in operator.get(f"{ACME}audit/").text


def test_erasing_names_and_deletes_the_copies_that_are_ticked(api, operator, specialist):
    examples = {"examples": ["Where is Zed's parcel?", "track it"]}
    api.publish("track", guidance("track", trigger=examples, name="Tracking"))
    for text in ("where is Zed's parcel", "yes"):
        api.say(text, NAME)
    for name, first in (("His", "where is Zed's parcel"), ("Hers", "hello")):
        api.ok("post", "tests/", {"name": name, "turns": [{"text": first}, {"text": "yes"}]})
    url, skill = f"{page_of(NAME)}erase/", specialist.skills.get()
    dialog = operator.get(url).text
    shown = [words in dialog for words in ("His", "Tracking", "parcel?", "Hers", "track it")]
    assert shown == [True, True, True, False, False]

    ticked = [skill.id, *specialist.tests.values_list("pk", flat=True)]
    assert "Publish “Tracking”" in operator.post(url, {"copy": ticked}, follow=True).text
    assert [test.name for test in specialist.tests.all()] == ["Hers"]
    assert specialist.skills.get().draft["trigger"]["examples"] == ["track it"]
    assert stored() == (0, 0, 0)


def test_upgrading_takes_threads_names_out_of_the_audit_log(specialist):
    entry = AuditEntry.across_organizations.create(
        organization=specialist.organization,
        action="run.abandon",
        subject_id=specialist.id,
        details={"skill": "order", "thread": NAME},
    )
    import_module("executions.migrations.0003_unname_threads_in_audit").unname_threads(apps, None)
    entry.refresh_from_db()
    assert entry.details == {"skill": "order"}
