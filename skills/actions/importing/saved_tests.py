"""The saved tests in an import, matched by name."""

from dataclasses import dataclass

from skills.actions.importing.losses import Loss
from skills.actions.saved_tests import add_test, require_room_for_tests, rewrite_test
from skills.import_export.skill_set import PortableTest, SkillSet
from skills.models import SavedTest, Specialist
from skills.roles import Actor
from skills.services.validation.cleaning import same_json


@dataclass(frozen=True)
class ChangedTest:
    before: SavedTest | None
    after: PortableTest
    loss: Loss | None


def changed_tests(specialist: Specialist, skill_set: SkillSet) -> list[ChangedTest]:
    """Those that are new or differ."""
    if not skill_set.tests:
        return []
    stored = {test.name: test for test in specialist.tests.all()}
    require_room_for_tests(len(stored.keys() | {test.name for test in skill_set.tests}))
    return [
        _change(stored.get(test.name), test)
        for test in skill_set.tests
        if test.name not in stored or not same_json(test.script, stored[test.name].script)
    ]


def _change(before: SavedTest | None, after: PortableTest) -> ChangedTest:
    is_lost = before is not None and not before.is_imported
    return ChangedTest(before, after, Loss("test", after.name, after.source) if is_lost else None)


def save_tests(actor: Actor, specialist: Specialist, changes: list[ChangedTest]) -> None:
    """The caller holds the specialist's lock."""
    for change in changes:
        if change.before:
            rewrite_test(actor, change.before, change.after.script)
        else:
            add_test(actor, specialist, change.after.name, change.after.script)
