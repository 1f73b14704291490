"""Saving, changing and deleting tests. Names are unique, because an import matches by them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.locks import lock, locked_specialist
from skills.models import SavedTest, Specialist
from skills.roles import Actor
from skills.services import limits
from skills.services.catalog import Catalog
from skills.services.cleaning import same_json
from skills.services.errors import Invalid, StaleRevision
from skills.services.parsing import parse
from skills.services.saved_tests.playing import Stuck, play
from skills.services.saved_tests.spec import Script, read_test


def create_test(
    actor: Actor, specialist: Specialist, data: dict[str, Any], *, number_name: bool = False
) -> SavedTest:
    """With `number_name`, a name that is taken gets a number and is not refused."""
    given = read_test(data)
    with locked_specialist(actor, specialist) as specialist:
        taken = set(specialist.tests.values_list("name", flat=True))
        require_room_for_tests(len(taken) + 1)
        if given.name in taken and not number_name:
            raise _name_taken(given.name)
        return add_test(actor, specialist, _free_name(given.name, taken), given.written())


def replace_test(actor: Actor, test: SavedTest, data: dict[str, Any]) -> SavedTest:
    given = read_test(data)
    with _locked_test(actor, test) as test:
        _rename(actor, test, given.name)
        rewrite_test(actor, test, given.written())
        return test


def rename_test(actor: Actor, test: SavedTest, name: str) -> SavedTest:
    name = read_test({"name": name, "turns": [{"text": ""}]}).name
    with _locked_test(actor, test) as test:
        _rename(actor, test, name)
        return test


def accept_behaviour(actor: Actor, test: SavedTest, catalog: Catalog) -> SavedTest:
    """Expect from now on what this catalog does with the test's messages."""
    script = parse(Script, test.script)
    try:
        played = zip(script.written()["turns"], play(script, catalog, timezone.now()), strict=True)
        turns = [turn | {"expect": seen.as_expectation()} for turn, seen in played]
    except Stuck as stuck:
        raise Invalid.at("", f"{stuck} Save a new test in place of this one.") from None
    accepted = read_test({"name": test.name, "turns": turns}).written()
    with _locked_test(actor, test) as current:
        if current.script != test.script:
            raise StaleRevision("Someone has just changed this test. Look at it again.")
        rewrite_test(actor, current, accepted, "test.accept")
        return current


def delete_test(actor: Actor, test: SavedTest) -> None:
    with _locked_test(actor, test) as test:
        record(actor, "test.delete", test, test.specialist)
        test.delete()


def require_room_for_tests(total: int) -> None:
    if total > (most := limits.TESTS_PER_SPECIALIST):
        raise Invalid.at("", f"A specialist may have at most {most} saved tests.")


def add_test(actor: Actor, specialist: Specialist, name: str, script: dict[str, Any]) -> SavedTest:
    """The caller holds the specialist's lock."""
    test = SavedTest(
        organization_id=specialist.organization_id, specialist=specialist, name=name, script=script
    )
    test.save()
    record(actor, "test.create", test, specialist)
    return test


def rewrite_test(
    actor: Actor, test: SavedTest, script: dict[str, Any], action: str = "test.update"
) -> None:
    """The caller holds the specialist's lock."""
    if not same_json(script, test.script):
        test.script = script
        test.save(update_fields=["script"])
        record(actor, action, test, test.specialist)


@contextmanager
def _locked_test(actor: Actor, test: SavedTest) -> Iterator[SavedTest]:
    with locked_specialist(actor, test.specialist):
        yield lock(actor, test)


def _rename(actor: Actor, test: SavedTest, name: str) -> None:
    if name == test.name:
        return
    if test.specialist.tests.filter(name=name).exists():
        raise _name_taken(name)
    before, test.name = test.name, name
    test.save(update_fields=["name"])
    record(actor, "test.rename", test, test.specialist, before=before)


def _name_taken(name: str) -> Invalid:
    return Invalid.at("name", f'There is already a test named "{name}".')


def _free_name(name: str, taken: set[str]) -> str:
    numbered = (f"{name[: limits.NAME_CHARS - 6]} ({number})" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name
