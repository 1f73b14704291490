"""Runs a specialist's saved tests. It calls no tool and stores nothing."""

from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel

from skills.catalog import catalog_of
from skills.models import SavedTest, Specialist
from skills.services.catalog import Catalog
from skills.services.checks import check
from skills.services.errors import Invalid, Unavailable
from skills.services.parsing import parse
from skills.services.saved_tests.judging import Failure, failures_of
from skills.services.saved_tests.spec import Script
from skills.trial_catalog import as_if_published


class TestResult(BaseModel):
    id: UUID
    name: str
    passed: bool
    failures: list[Failure]


class TestReport(BaseModel):
    passed: int
    failed: int
    results: list[TestResult]


def run_tests(specialist: Specialist, catalog: Catalog) -> TestReport:
    return report_on(specialist.tests.order_by("name", "id"), catalog, timezone.now())


def report_on(tests: Iterable[SavedTest], catalog: Catalog, now: datetime) -> TestReport:
    if catalog.failed:
        raise Unavailable("The specialist could not be loaded. Try again.")
    results = [_result(test, catalog, now) for test in tests]
    passed = sum(result.passed for result in results)
    return TestReport(passed=passed, failed=len(results) - passed, results=results)


def catalog_with_drafts(specialist: Specialist, slugs: Collection[str]) -> Catalog:
    """What is live, with these skills' drafts in it. It may fit, so hold no lock."""
    current = specialist.skills.filter(archived_at=None).select_related("published")
    skills, drafts = {skill.slug: skill for skill in current.filter(slug__in=slugs)}, {}
    for slug in dict.fromkeys(slugs):
        if slug not in skills:
            raise Invalid.at("drafts", f'There is no skill "{slug}".')
        report = check(skills[slug].draft, specialist.settings)
        if report.errors or report.definition is None:
            raise Invalid.at("drafts", f'The draft of "{slug}" has an error: {report.errors[0]}')
        drafts[skills[slug]] = report.definition
    if not drafts:
        return catalog_of(specialist)
    return as_if_published(specialist, drafts, timezone.now())


def _result(test: SavedTest, catalog: Catalog, now: datetime) -> TestResult:
    try:
        failures = failures_of(parse(Script, test.script), catalog, now)
    except Invalid:
        failures = [Failure.of(1, "a test that can be read", "a damaged one")]
    return TestResult(id=test.id, name=test.name, passed=not failures, failures=failures)
