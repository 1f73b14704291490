from importlib import import_module

from django.apps import apps

from skills.models import Specialist
from skills.services.settings import SpecialistSettings
from tests.factories import SpecialistFactory

migration = import_module("skills.migrations.0011_human_move")
RELEASED = {
    "keywords": migration.PHRASES,
    "intents": [],
    "conditions": [],
    "reason": "The customer asked for a person",
    "priority": "MEDIUM",
    "messages": None,
}


def upgraded(organization, stored):
    specialist = SpecialistFactory(organization=organization, stored_settings=stored)
    migration.convert_untouched_rules(apps, None)
    return Specialist.objects.of(organization.id).get(id=specialist.id).stored_settings


def test_the_untouched_rule_becomes_the_default_in_its_place(organization):
    own = {"keywords": ["lawyer"]}
    [default] = SpecialistSettings().model_dump(mode="json")["escalation_rules"]
    stored = upgraded(organization, {"region": "AE", "escalation_rules": [own, RELEASED]})
    assert stored == {"region": "AE", "escalation_rules": [own, default]}


def test_edited_deleted_and_damaged_rules_stay(organization):
    edited = [
        RELEASED | {"priority": "HIGH"},
        RELEASED | {"keywords": [*migration.PHRASES, "boss"]},
    ]
    for rules in (edited, [], ["damaged"], None):
        assert upgraded(organization, {"escalation_rules": rules}) == {"escalation_rules": rules}
    assert upgraded(organization, {}) == {}
    assert upgraded(organization, []) == []
