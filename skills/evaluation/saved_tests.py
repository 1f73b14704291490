"""Runs a specialist's saved tests. It calls no tool and stores nothing."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel, Field

from skills.catalog.live import catalog_of
from skills.catalog.trial import as_if_published
from skills.evaluation.failing_tests import Cause, causes_of
from skills.models import SavedTest, Specialist
from skills.services.catalog import Catalog
from skills.services.checks import check
from skills.services.errors import Invalid
from skills.services.saved_tests.judging import Failure, failures_of
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse

_GUARDS_NOTHING = "It fails on what is live, so it guards nothing until it is mended or accepted."
_NOTICES: dict[Cause, str] = {
    "upgrade": (
        f"{_GUARDS_NOTHING} If it passed before Skill Engine was upgraded, the upgrade broke it: "
        "no change made here explains it."
    ),
    "upgrade_or_change": (
        f"{_GUARDS_NOTHING} Since it was saved, Skill Engine has been upgraded, and skills or "
        "settings have been changed. Either may have broken it."
    ),
    "other": _GUARDS_NOTHING,
}


class TestResult(BaseModel):
    id: UUID
    name: str
    passed: bool
    failures: list[Failure]
    guards: Annotated[
        bool, Field(description="False if it fails on what is live, and so stops no publish.")
    ] = True
    fails_since_upgrade: Annotated[
        bool,
        Field(description="It is older than the last upgrade, and no other change explains it."),
    ] = False
    notice: Annotated[str, Field(description="If it guards nothing, that and why.")] = ""


class TestReport(BaseModel):
    passed: int
    failed: int
    results: list[TestResult]


def run_tests(specialist: Specialist, catalog: Catalog, live: Catalog | None = None) -> TestReport:
    return report_on(specialist, list(specialist.tests.order_by("name", "id")), catalog, live)


def report_on(
    specialist: Specialist, tests: list[SavedTest], catalog: Catalog, live: Catalog | None = None
) -> TestReport:
    """The results on `catalog`. Each also says whether its test guards what is live.

    `live` is for a caller that has the live catalog with stored vectors in it.
    """
    now, live = timezone.now(), live or catalog_of(specialist)
    results = results_of(tests, catalog, now)
    on_live = results if catalog is live else results_of(tests, live, now)
    failing = [test for test, result in zip(tests, on_live, strict=True) if not result.passed]
    causes = causes_of(specialist, failing)
    for result in results:
        if cause := causes.get(result.id):
            result.guards, result.fails_since_upgrade = False, cause == "upgrade"
            result.notice = _NOTICES[cause]
    passed = sum(result.passed for result in results)
    return TestReport(passed=passed, failed=len(results) - passed, results=results)


def results_of(tests: Iterable[SavedTest], catalog: Catalog, now: datetime) -> list[TestResult]:
    catalog.require_loaded()
    return [_result(test, catalog, now) for test in tests]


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
