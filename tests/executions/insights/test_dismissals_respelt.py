from importlib import import_module

from django.apps import apps

from executions.insights.dismissing import digest_of
from executions.models import Dismissal, Turn
from skills.semantic.fits import text_digest
from tests.definitions import guidance

migration = import_module("executions.migrations.0005_dismissals_respelt")


def test_what_was_dismissed_under_its_earlier_spelling_stays_dismissed(api):
    api.publish("refunds", guidance("refund"))
    for text in ("退貨！", "退货", "Счёт", "Hello", "kept"):
        api.say(text)
    owner = Turn.across_organizations.values("organization_id", "specialist_id")[0]
    for earlier in ("退貨", "退货", "счёт", "hello"):
        Dismissal.across_organizations.create(digest=text_digest(earlier), **owner)
    migration.respell(apps, None)
    stored = Dismissal.across_organizations.values_list("digest", flat=True)
    assert sorted(stored) == sorted(map(digest_of, ["退货", "счет", "hello"]))
    assert [group["texts"] for group in api.ok("get", "misses/")["results"]] == [["kept"]]
