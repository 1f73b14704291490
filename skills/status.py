"""Where a skill stands, as the API and the admin show it."""

from collections.abc import Iterable
from dataclasses import dataclass

from skills.catalog import catalog_of
from skills.models import Skill, Specialist
from skills.services.checks import check
from skills.services.errors import Invalid, Problem


@dataclass(frozen=True)
class Status:
    errors: list[Problem]  # the draft's; they block publishing
    warnings: list[Problem]
    has_unpublished_changes: bool
    broken: bool  # the published version no longer parses, so it is not served


class Statuses:
    """The statuses of one specialist's skills; with `published` selected, for no query each.

    It reads the catalog, so make it outside any write transaction.
    """

    def __init__(self, specialist: Specialist) -> None:
        self._settings = specialist.settings
        self._catalog = catalog_of(specialist)

    def of(self, skill: Skill) -> Status:
        def owners_of(term: str) -> list[str]:
            return [slug for slug in self._catalog.owners_of(term) if slug != skill.slug]

        report = check(skill.draft, self._settings, owners_of=owners_of)
        draft, published = report.definition, skill.published
        unchanged = bool(draft and published and published.holds(draft))
        damage = [] if unchanged else list(_damage(skill))
        return Status(report.errors, [*damage, *report.warnings], not unchanged, bool(damage))


def status_of(skill: Skill) -> Status:
    return Statuses(skill.specialist).of(skill)


def _damage(skill: Skill) -> Iterable[Problem]:
    if skill.published:
        try:
            skill.published.read()
        except Invalid as error:
            yield Problem(
                "",
                f"Published version {skill.published.number} is damaged and is not served: "
                f"{error} Publish again, or roll back.",
            )
