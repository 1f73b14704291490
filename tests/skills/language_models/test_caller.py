"""Which connections a call may use, the day's count, and what operators are told."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from skills import metrics
from skills.language_models import prepare, usage
from skills.models import ModelUsage
from skills.services.brain.calls import ModelCall
from skills.services.settings import SpecialistSettings
from tests.admin_client import ACME, SUPPORT
from tests.factories import SpecialistFactory
from tests.mock_tool import Answer
from tests.server import ROOT


def caller_for(specialist, **settings):
    return prepare(specialist.organization_id, specialist.id, SpecialistSettings(**settings))


def test_seconds_cover_the_model_and_its_fallback(server, specialist):
    server.connect(specialist, timeout_seconds=5)
    server.connect(specialist, "spare", timeout_seconds=2)
    assert caller_for(specialist, model="main", fallback_model="spare").seconds == 7
    assert caller_for(specialist, model="main", fallback_model="main").seconds == 5
    assert caller_for(specialist, model="gone", fallback_model="spare").seconds == 2
    resources = {caller_for(specialist, model=name).resource for name in ("main", "spare", "main")}
    assert len(resources) == 2


def test_another_organizations_connection_is_not_found(server, specialist, outsider):
    server.connect(specialist)
    caller = caller_for(SpecialistFactory(organization=outsider.organization), model="main")
    result = caller.call(ModelCall("generate", "", "hi"), [])
    assert (caller.seconds, result.error) == (0, 'There is no model connection "main".')
    assert server.requests == []


def test_a_call_that_works_uses_no_database(server, specialist, django_assert_num_queries):
    server.connect(specialist)
    caller = caller_for(specialist, model="main")
    with django_assert_num_queries(0):
        assert caller.call(ModelCall("generate", "", "hi"), []).answer


def test_the_daily_limit(language_model, api, ask, operator, organization, caplog):
    api.configure(daily_model_calls=2)
    assert ask().answer
    assert "has been reached" not in operator.get(ACME).text
    results = [ask() for _ in range(3)]

    assert [bool(each.answer) for each in results] == [True, False, False]
    assert "daily limit of 2" in results[-1].error
    assert len(language_model.requests) == 2
    assert caplog.text.count("daily limit") == 1
    for address in (ACME, SUPPORT):
        assert "limit of 2 model calls has been reached" in operator.get(address).text
    other = SpecialistFactory(organization=organization)
    assert caller_for(other, model="main", daily_model_calls=1).seconds

    api.configure(daily_model_calls=3)
    assert "has been reached" not in operator.get(ACME).text
    assert [bool(ask().answer) for _ in range(2)] == [True, False]

    ModelUsage.across_organizations.update(day=usage.today() - timedelta(1))
    assert "has been reached" not in operator.get(ACME).text
    assert [bool(ask().answer) for _ in range(4)] == [True, True, True, False]


def test_a_limit_of_none_at_all(language_model, specialist):
    assert [caller_for(specialist, model="main", daily_model_calls=0).seconds for _ in "ab"] == [
        0,
        0,
    ]


@pytest.mark.django_db(transaction=True)
def test_threads_share_the_count(specialist):
    def spend(_):
        try:
            return usage.spend(specialist.organization_id, specialist.id, 10)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(spend, range(30))) == 10


def test_a_model_that_keeps_failing_is_noticed_until_it_answers(language_model, ask, operator):
    language_model.script(*[Answer(status=401)] * 3, "Back.")
    ask(), ask()
    assert "failed" not in operator.get(SUPPORT).text
    ask()
    for address in (ACME, SUPPORT):
        assert "did not accept the API key. Customers get plainer" in operator.get(address).text
    assert "Failing" in operator.get(f"{ACME}models/").text
    ask()
    assert "API key." not in operator.get(SUPPORT).text


def test_calls_and_tokens_are_counted(language_model, api, ask, monkeypatch):
    monkeypatch.setattr(metrics, "_instruments", None)
    metrics.start()
    api.configure(daily_model_calls=2)
    language_model.script("Yes.", Answer(status=500))
    ask(), ask(), ask()
    exposed = metrics.exposition().decode()
    for outcome in ("ok", "failed", "over_daily_limit"):
        assert f'skillengine_model_calls_total{{outcome="{outcome}"}} 1.0' in exposed
    assert 'skillengine_model_tokens_total{direction="input"} 11.0' in exposed
    assert "skillengine_model_seconds_count 2.0" in exposed


def test_a_worker_imports_no_sdk_until_it_uses_a_model():
    program = """
import sys, django
django.setup()
import skillengine.urls, skills.templatetags.pages
from skills.language_models import prepare
from skills.services.settings import SpecialistSettings
assert prepare(None, None, SpecialistSettings()).seconds == 0
assert not {"openai", "anthropic"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
