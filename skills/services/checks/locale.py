"""Dates and phone numbers differ by place, so a skill that reads them needs to be told where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from skills.services.definition import Definition, EscalationRule, QuestionStep
from skills.services.definition.rules import paths_in
from skills.services.flow import paths
from skills.services.settings import SpecialistSettings
from skills.services.validation.findings import Findings

_SETTING_NAMES = {"region": "country (region)", "time_zone": "time zone (time_zone)"}
_NEEDED_TO_READ = {
    "phone": ("phone numbers", ["region"]),
    "date": ("dates", ["region", "time_zone"]),
}


@dataclass(frozen=True)
class Need:
    """The part of a definition at `path` reads `what`, for which it needs a setting."""

    path: str
    what: str
    setting: str

    @property
    def setting_name(self) -> str:
        return _SETTING_NAMES[self.setting]

    @property
    def advice(self) -> str:
        return (
            f"Reading {self.what} needs the specialist's {self.setting_name}. "
            "Set it in the specialist's settings."
        )


def check_own_needs(settings: SpecialistSettings, findings: Findings) -> None:
    """The specialist's own escalation rules and opening hours read the clock too."""
    if settings.time_zone is None:
        needs = list(_needs_for_clock(_paths_in_rules(settings.escalation_rules)))
        if settings.opening_hours is not None:
            needs.append(Need("opening_hours", "opening hours", "time_zone"))
        for need in needs:
            findings.error(need.path, need.advice)


def unmet_needs(definition: Definition, settings: SpecialistSettings) -> list[Need]:
    if settings.region and settings.time_zone:
        return []
    needs = [*_needs_for_answers(definition), *_needs_for_clock(_paths_read(definition))]
    return [need for need in dict.fromkeys(needs) if getattr(settings, need.setting) is None]


def _needs_for_answers(definition: Definition) -> Iterator[Need]:
    for index, step in enumerate(definition.steps):
        if isinstance(step, QuestionStep) and step.input_validation.type in _NEEDED_TO_READ:
            what, settings = _NEEDED_TO_READ[step.input_validation.type]
            for setting in settings:
                yield Need(f"steps.{index}.input_validation.type", what, setting)


def _needs_for_clock(paths_read: Iterable[tuple[str, str]]) -> Iterator[Need]:
    for place, path in paths_read:
        match paths.split(path, "context"):
            case ["today", *_]:
                yield Need(place, "today's date", "time_zone")
            case ["now", "time" | "weekday"]:
                yield Need(place, "the present time", "time_zone")


def _paths_read(definition: Definition) -> Iterator[tuple[str, str]]:
    """Every path that the skill looks up, after the place that names it."""
    yield from paths_in(definition.trigger.conditions, "trigger").items()
    yield from _paths_in_rules(definition.escalation_rules)
    for index, step in enumerate(definition.steps):
        yield from ((f"steps.{index}.{field}", path) for field, path in step.paths_looked_up())


def _paths_in_rules(rules: Sequence[EscalationRule]) -> Iterator[tuple[str, str]]:
    for index, rule in enumerate(rules):
        yield from paths_in(rule.conditions, f"escalation_rules.{index}").items()
