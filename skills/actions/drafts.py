"""What saving and publishing both ask of a draft."""

from skills.catalog.surroundings import surroundings_of
from skills.models import Skill
from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.errors import Invalid, StaleRevision


def checked(skill: Skill) -> Definition:
    """The draft's definition, or `Invalid` with all its errors."""
    specialist = skill.specialist
    report = check(
        skill.draft, specialist.settings, surroundings=lambda: surroundings_of(specialist)
    )
    if report.errors or report.definition is None:
        raise Invalid(report.errors)
    return report.definition


def require_revision(skill: Skill, revision: int | None) -> None:
    if revision is not None and revision != skill.revision:
        raise StaleRevision(
            f"The draft is at revision {skill.revision}, not {revision}. "
            "Read it again, so that nobody's changes are lost."
        )
