"""Where a skill stands, as the API and the admin show it."""

from dataclasses import dataclass, replace

from skills.catalog.example_warnings import example_warnings
from skills.catalog.live import catalog_of
from skills.models import Skill, Specialist
from skills.services.checks import check
from skills.services.checks.calls import CallGraph
from skills.services.checks.languages import language_warnings
from skills.services.errors import Invalid, Problem

_ASSEMBLER_OFF = Problem(
    "instructions",
    "Guidance is not consulted while the specialist's prompt_assembler_enabled is off.",
    "guidance_off",
)


@dataclass(frozen=True)
class Status:
    errors: list[Problem]  # the draft's; they block publishing
    warnings: list[Problem]
    has_unpublished_changes: bool
    broken: bool  # the published version no longer parses, so it is not served


class Statuses:
    """The statuses of one specialist's skills. With `published` selected, each costs no query.

    It reads the catalog, so make it outside any write transaction.
    """

    def __init__(self, specialist: Specialist) -> None:
        self._settings = specialist.settings
        self._catalog = catalog_of(specialist)
        self._calls = CallGraph.of(self._catalog)

    def of(self, skill: Skill, *, with_model: bool = False) -> Status:
        def owners_of(term: str) -> list[str]:
            return [slug for slug in self._catalog.owners_of(term) if slug != skill.slug]

        report = check(skill.draft, self._settings, owners_of=owners_of)
        draft, version = report.definition, skill.published
        warnings, broken = list(report.warnings), False
        if with_model and draft and draft.trigger.examples:
            warnings += example_warnings(skill, draft.trigger.examples)
        if draft and draft.questions:
            warnings += [replace(each, path="steps") for each in language_warnings(self._settings)]
        if version:
            try:
                if version.read().kind == "guidance" and not self._settings.uses_guidance:
                    warnings.append(_ASSEMBLER_OFF)
            except Invalid as error:
                broken = True
                damage = f"Version {version.number} is damaged, and is not served: {error}"
                warnings.append(Problem("", damage))
        unchanged = bool(draft and version and version.holds(draft))
        errors = report.errors + (self._calls.problems(skill.slug, draft) if draft else [])
        return Status(errors, warnings, not unchanged, broken)


def status_of(skill: Skill) -> Status:
    return Statuses(skill.specialist).of(skill, with_model=True)
