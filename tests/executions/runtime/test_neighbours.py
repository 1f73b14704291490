"""What one organization's turns leave for another's, and for its own."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client

from executions.runtime import capacity
from skills.actions.publishing import publisher
from skills.catalog import live
from skills.models import Skill, plain_sql
from skills.semantic import fits
from skills.services.errors import Refusal
from tests.definitions import call, flow, guidance
from tests.factories import OrganizationFactory


@pytest.fixture
def exhaust():
    """Takes a share for as long as it is given, and says how often that was."""
    with ExitStack() as held:

        def take(share, *arguments):
            taken = 0
            with suppress(Refusal):
                while True:
                    held.enter_context(share(*arguments))
                    taken += 1
            return taken

        yield take


def test_a_neighbour_that_has_all_its_shares_leaves_others_theirs(api, tool, organization, exhaust):
    neighbour = OrganizationFactory().id
    assert exhaust(capacity.waiting, neighbour) == 24
    assert exhaust(capacity.calling, neighbour) == 40
    assert exhaust(capacity.calling_tool, neighbour, "lookup") == 24
    assert [exhaust(capacity.calling_model, neighbour, model) for model in "ab"] == [64, 16]

    api.publish("track", flow("track", call("look", "lookup")))
    api.say("track")
    assert len(tool.requests) == 1
    assert exhaust(capacity.waiting, organization.id) == 12
    assert exhaust(capacity.calling_model, organization.id, "c") == 40


def test_a_turns_second_tool_is_within_its_own_limit(api, tool, organization, exhaust):
    api.add_tool("second", url=f"{tool.url}/second")
    api.publish("track", flow("track", call("look", "lookup", "more"), call("more", "second")))
    exhaust(capacity.calling_tool, organization.id, "second")
    assert (api.say("track")["action"], len(tool.requests)) == ("transfer", 1)


@pytest.mark.django_db(transaction=True)
def test_the_turns_after_an_edit_compile_once_and_read_no_fit(api, specialist, monkeypatch):
    taught = guidance("refund")
    taught["trigger"]["examples"] = ["I want my money back", "Please pay me back"]
    api.publish("refunds", taught)
    assert live.catalog_at(specialist.organization_id, specialist.id, -1).meaning
    api.configure(persona="Kind")
    specialist.refresh_from_db()
    fits.loaded_fit.cache_clear()  # as if the fit were too large for it
    monkeypatch.setattr(fits, "read_fit", pytest.fail)

    others_wait, compiled, compile_ = threading.Semaphore(0), [], live._compile

    def compile_when_all_have_come(*arguments):
        compiled.append(all(others_wait.acquire(timeout=10) for _ in range(3)))
        return compile_(*arguments)

    def catalog(_):
        try:
            return live.catalog_of(specialist)
        finally:
            connection.close()

    monkeypatch.setattr(live, "_compile", compile_when_all_have_come)
    monkeypatch.setattr(live, "release_connection", others_wait.release)
    with ThreadPoolExecutor(4) as pool:
        catalogs = list(pool.map(catalog, range(4)))
    assert compiled == [True]
    assert all(each.settings.persona == "Kind" and each.meaning for each in catalogs)


def test_the_wait_to_write_on_sqlite_ends(monkeypatch):
    monkeypatch.setattr(plain_sql, "_WRITE_QUEUE_SECONDS", 0.01)
    with plain_sql._sqlite_writer, pytest.raises(OperationalError, match="locked"):
        plain_sql._in_the_write_queue().__enter__()


def test_an_import_that_is_saved_in_batches_is_published_at_one_moment(api, monkeypatch):
    monkeypatch.setattr(publisher, "_BATCH", 1)
    skills = [{"slug": slug, "definition": guidance(slug)} for slug in ("one", "two")]
    file = SimpleUploadedFile("a.json", json.dumps({"format": 1, "skills": skills}).encode())
    client = Client(headers={"Authorization": f"Bearer {api.key}"})
    assert client.post(f"{api.url}import/?publish=true", {"file": file}).status_code == 200
    first, second = Skill.across_organizations.values_list("published_at", flat=True)
    assert first and first == second
