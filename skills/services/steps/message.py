"""A message step says something and goes on."""

from skills.services.definition.steps import MessageStep
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.steps.base import StepHandler


class MessageHandler(StepHandler[MessageStep]):
    def enter(self, active: ActiveRun) -> Next:
        active.say(active.fill(self.step.messages))
        return active.go_to(self.step.next_step_id)
