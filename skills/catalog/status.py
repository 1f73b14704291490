"""Where a skill stands, as the API and the admin show it."""

from dataclasses import dataclass, replace
from functools import cached_property

from skills.catalog.example_warnings import example_warnings
from skills.catalog.live import catalog_of
from skills.catalog.surroundings import surroundings_of
from skills.catalog.usage import settings_for_authors
from skills.models import Skill, Specialist
from skills.services.checks import Report, check
from skills.services.checks.calls import CallGraph
from skills.services.checks.languages import language_warnings
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.shapes.sources import Surroundings

_ASSEMBLER_OFF = Problem(
    "instructions",
    "Guidance is not consulted while the specialist's prompt_assembler_enabled is off.",
    "guidance_off",
)
_NO_TRIGGER = Problem(
    "trigger.keywords",
    "No message starts this flow. Give it keywords or examples, unless another flow or your "
    "own bot is to start it.",
    "no_trigger",
)


@dataclass(frozen=True)
class Status:
    errors: list[Problem]  # the draft's; they block publishing
    warnings: list[Problem]
    has_unpublished_changes: bool
    broken: bool  # the published version no longer parses, so it is not served


class Statuses:
    """The statuses of one specialist's skills. With `published` selected, each costs no query
    but the first that calls a tool or a flow.

    It reads the catalog, so make it outside any write transaction.
    """

    def __init__(self, specialist: Specialist) -> None:
        self._specialist, self._settings = specialist, settings_for_authors(specialist)
        self._catalog = catalog_of(specialist)
        self._calls = CallGraph.of(self._catalog)

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings_of(self._specialist, self._catalog)

    def report(self, skill: Skill) -> Report:
        """The checks of its draft, with those that concern the other skills and the tools."""

        def owners_of(term: str) -> list[str]:
            return [slug for slug in self._catalog.owners_of(term) if slug != skill.slug]

        report = check(
            skill.draft, self._settings, owners_of=owners_of, surroundings=lambda: self.surroundings
        )
        if (draft := report.definition) is None:
            return report
        errors = report.errors + self._calls.problems(skill.slug, draft)
        unstarted = [_NO_TRIGGER] if self.nothing_starts(skill.slug, draft) else []
        return Report(draft, errors, unstarted + report.warnings)

    def nothing_starts(self, slug: str, definition: Definition) -> bool:
        """Whether it is a flow that no message and no live flow leads to."""
        is_untriggered = definition.kind == "flow" and not definition.trigger.can_match
        return is_untriggered and self._calls.why_needed(slug) is None

    def of(self, skill: Skill, *, with_model: bool = False) -> Status:
        report = self.report(skill)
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
        return Status(report.errors, warnings, not unchanged, broken)


def status_of(skill: Skill) -> Status:
    return Statuses(skill.specialist).of(skill, with_model=True)
