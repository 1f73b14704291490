"""Keeps a publish from breaking a saved test that passes now."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.locks import locked_specialist
from skills.catalog.live import catalog_of
from skills.evaluation.saved_tests import TestResult, results_of
from skills.models import SavedTest, Specialist
from skills.roles import Actor
from skills.services.catalog import Catalog
from skills.services.errors import TestsFailing, Unavailable

_ATTEMPTS = 5
_MOST_NAMED = 20


class WouldBreakTests(TestsFailing):
    def __init__(self, broken: list[TestResult]) -> None:
        super().__init__(f"{breakage(broken)} Use force to publish anyway.")
        self.broken = broken


def breakage(broken: list[TestResult]) -> str:
    tests = "a saved test that passes" if len(broken) == 1 else "saved tests that pass"
    return f"This would break {tests} now: {quoted(result.name for result in broken)}."


@dataclass(frozen=True)
class Proposal:
    """What a publish would do."""

    slugs: Collection[str]  # of the skills that it writes
    catalog: Callable[[Specialist], Catalog]  # afterwards; it may fit, and it may refuse
    scripts: Mapping[str, Any] | None = None  # by name, the tests that it rewrites


@contextmanager
def guarded(
    actor: Actor,
    specialist: Specialist,
    proposal: Proposal | None,
    *,
    force: bool,
    with_organization: bool = False,
) -> Iterator[Specialist]:
    """The specialist's lock, held only once the tests have run on what is there under it."""
    checked, broken = None, list[TestResult]()
    for _ in range(_ATTEMPTS):
        with locked_specialist(actor, specialist, with_organization=with_organization) as current:
            tests = list(current.tests.order_by("name", "id")) if proposal else []
            basis = _basis(current, proposal, tests) if proposal and tests else None
            if basis is None or basis == checked:
                yield current
                if basis and broken:
                    names = quoted(result.name for result in broken)
                    record(actor, "test.override", current, current, tests=names)
                return
        assert proposal
        checked, broken = basis, broken_by(proposal, current, tests)
        if broken and not force:
            raise WouldBreakTests(broken)
    raise Unavailable("The skills kept changing while the saved tests ran. Try again.")


def broken_by(
    proposal: Proposal, specialist: Specialist, tests: list[SavedTest]
) -> list[TestResult]:
    """A test that the publish rewrites is judged in its new form."""
    if not tests:
        return []
    now, rewritten = timezone.now(), [copy(test) for test in tests]
    for test in rewritten:
        test.script = (proposal.scripts or {}).get(test.name, test.script)
    after = results_of(rewritten, proposal.catalog(specialist), now)
    failing = {result.id: result for result in after if not result.passed}
    before = results_of((t for t in tests if t.id in failing), catalog_of(specialist), now)
    return [failing[result.id] for result in before if result.passed]


def _basis(specialist: Specialist, proposal: Proposal, tests: list[SavedTest]) -> object:
    """Differs after any write that could change the verdict."""
    skills = specialist.skills.filter(archived_at=None).order_by("pk")
    rows = skills.values_list("slug", "pk", "revision", "enabled", "published")
    written = [row for row in rows if row[0] in proposal.slugs]
    return specialist.generation, written, [(test.pk, test.script) for test in tests]


def quoted(names: Iterable[str]) -> str:
    each = [f'"{name}"' for name in names]
    listed, more = ", ".join(each[:_MOST_NAMED]), len(each) - _MOST_NAMED
    return f"{listed} and {more} more" if more > 0 else listed
