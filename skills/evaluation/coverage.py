"""How much of a flow's draft the saved tests go through."""

from collections.abc import Iterator
from contextlib import suppress

from django.utils import timezone

from skills.catalog.live import catalog_of
from skills.evaluation.saved_tests import catalog_with_drafts
from skills.models import SavedTest, Skill
from skills.services.catalog import SkillVersion
from skills.services.checks import check
from skills.services.errors import Invalid, Unavailable
from skills.services.saved_tests.coverage import Coverage, coverage_of
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse


def draft_coverage(skill: Skill) -> Coverage | None:
    """None for guidance, and for a draft that cannot be run."""
    specialist = skill.specialist
    report = check(skill.draft, specialist.settings)
    if report.errors or report.definition is None or report.definition.kind != "flow":
        return None
    flow = SkillVersion(str(skill.id), skill.slug, 0, "", report.definition)
    if not (tests := list(specialist.tests.all())):
        return Coverage(flow)
    try:
        catalog = catalog_with_drafts(specialist, [skill.slug])
    except (Invalid, Unavailable):
        return None
    return coverage_of(flow, _scripts(tests), catalog, catalog_of(specialist), timezone.now())


def _scripts(tests: list[SavedTest]) -> Iterator[Script]:
    for test in tests:
        with suppress(Invalid):
            yield parse(Script, test.script)
