"""An end step says a last message, if it has one, and finishes the run."""

from skills.services.definition.steps import EndStep
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.steps.base import StepHandler


class EndHandler(StepHandler[EndStep]):
    def enter(self, active: ActiveRun) -> Next:
        active.say(active.fill(self.step.messages))
        return active.end("finished")
