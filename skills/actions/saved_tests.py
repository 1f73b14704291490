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
from skills.services.definition.limiting import require_within_limits
from skills.services.errors import Invalid, StaleRevision
from skills.services.saved_tests.accepting import acceptance_of
from skills.services.saved_tests.spec import NamedScript, Script, read_test
from skills.services.validation.cleaning import same_json
from skills.services.validation.parsing import parse

_NOT_AS_SHOWN = "The test, or what happens in it, has changed since you opened it."


def create_test(
    actor: Actor, specialist: Specialist, data: dict[str, Any], *, number_name: bool = False
) -> SavedTest:
    """With `number_name`, a name that is taken gets a number and is not refused."""
    require_within_limits(NamedScript, data)
    given = read_test(data)
    with locked_specialist(actor, specialist) as specialist:
        taken = set(specialist.tests.values_list("name", flat=True))
        require_room_for_tests(len(taken) + 1)
        if given.name in taken and not number_name:
            raise _name_taken(given.name)
        return add_test(actor, specialist, _free_name(given.name, taken), given.written())


def replace_test(actor: Actor, test: SavedTest, data: dict[str, Any]) -> SavedTest:
    require_within_limits(NamedScript, data, test.script)
    given = read_test(data)
    with _locked_test(actor, test) as test:
        _rename(actor, test, given.name)
        rewrite_test(actor, test, given.written())
        return test


def rename_test(actor: Actor, test: SavedTest, name: str, *, was: str | None = None) -> SavedTest:
    """`was` is the name that the caller saw."""
    name = read_test({"name": name, "turns": [{"text": ""}]}).name
    with _locked_test(actor, test) as test:
        if was is not None and name != test.name and was.split() != test.name.split():
            raise StaleRevision(
                f"Someone has renamed this test to “{test.name}” since you opened it."
            )
        _rename(actor, test, name)
        return test


def accept_behaviour(
    actor: Actor, test: SavedTest, catalog: Catalog, fingerprint: str
) -> SavedTest:
    """Expect what this catalog does. `fingerprint` is that of the acceptance that was shown."""
    acceptance = acceptance_of(parse(Script, test.script), catalog, timezone.now())
    if acceptance.fingerprint != fingerprint:
        raise StaleRevision(_NOT_AS_SHOWN)
    if acceptance.stuck:
        raise Invalid.at("", f"{acceptance.stuck} Save a new test in place of this one.")
    accepted = read_test({"name": test.name, "turns": acceptance.turns}).written()
    with _locked_test(actor, test) as current:
        if not same_json(current.script, test.script):
            raise StaleRevision(_NOT_AS_SHOWN)
        rewrite_test(actor, current, accepted, "test.accept")
        return current


def delete_test(actor: Actor, test: SavedTest, *, fingerprint: str | None = None) -> None:
    """`fingerprint` is the test's, as the caller saw it."""
    with _locked_test(actor, test) as test:
        if fingerprint not in (None, test.fingerprint):
            raise StaleRevision("Someone has changed this test since you opened it.")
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
        test.script, test.is_imported = script, False
        test.save(update_fields=["script", "is_imported"])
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
    before, test.name, test.is_imported = test.name, name, False
    test.save(update_fields=["name", "is_imported"])
    record(actor, "test.rename", test, test.specialist, before=before)


def _name_taken(name: str) -> Invalid:
    return Invalid.at("name", f'There is already a test named "{name}".')


def _free_name(name: str, taken: set[str]) -> str:
    numbered = (f"{name[: limits.NAME_CHARS - 6]} ({number})" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name
