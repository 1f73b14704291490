"""What the state machine and the checks ask of every type of step."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from skills.services.definition import Definition, Step
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.flow.inputs import Input
from skills.services.settings import SpecialistSettings
from skills.services.validation.findings import Findings

S = TypeVar("S", bound=Step)


class StepHandler(ABC, Generic[S]):
    def __init__(self, step: S) -> None:
        self.step = step

    @abstractmethod
    def enter(self, active: ActiveRun) -> Next:
        """Carry the step out. Return `active.go_to(...)` to go on, or None to wait."""

    def resume(self, active: ActiveRun, given: Input) -> Next:
        """Take what the step was waiting for. Only a type that waits needs this."""
        return cannot_resume(active)

    def check(
        self, path: str, definition: Definition, settings: SpecialistSettings, findings: Findings
    ) -> None:
        """Report the type's own problems. Exits, texts, paths and keys are checked for it."""


def cannot_resume(active: ActiveRun) -> Next:
    return active.end("broken_definition", "The step that the run waited at cannot be read.")
