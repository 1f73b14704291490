"""The saved tests in an import, matched by name."""

from collections.abc import Mapping
from typing import Any

from skills.actions.saved_tests import add_test, require_room_for_tests, rewrite_test
from skills.exchange.parcel import Parcel
from skills.models import Specialist
from skills.roles import Actor
from skills.services.cleaning import same_json


def changed_tests(specialist: Specialist, parcel: Parcel) -> dict[str, Any]:
    """By name, the scripts that are new or differ."""
    if not parcel.tests:
        return {}
    stored = dict(specialist.tests.values_list("name", "script"))
    require_room_for_tests(len(stored.keys() | {test.name for test in parcel.tests}))
    arrived = {test.name: test.script for test in parcel.tests}
    return {name: new for name, new in arrived.items() if not same_json(new, stored.get(name))}


def save_tests(actor: Actor, specialist: Specialist, scripts: Mapping[str, Any]) -> None:
    """The caller holds the specialist's lock."""
    stored = {test.name: test for test in specialist.tests.filter(name__in=scripts)}
    for name, script in scripts.items():
        if name in stored:
            rewrite_test(actor, stored[name], script)
        else:
            add_test(actor, specialist, name, script)
