"""A transfer step ends the run and hands the customer to a person."""

from skills.services.definition.steps import TransferStep
from skills.services.events import HandedOver, Transfer
from skills.services.flow.active_run import ActiveRun, Next
from skills.services.steps.base import StepHandler


class TransferHandler(StepHandler[TransferStep]):
    def enter(self, active: ActiveRun) -> Next:
        reason = (
            active.turn_context.fill(self.step.transfer_reason, active.run, for_agents=True)
            or active.run.skill.definition.name
        )
        words = active.fill(self.step.messages)
        active.say(words if words.strip() else active.turn_context.phrase("handing_over"))
        active.end("transferred")
        priority, team = self.step.transfer_priority, self.step.team
        transfer = Transfer(code="transferred", reason=reason, priority=priority, team=team)
        active.events.append(HandedOver(transfer=transfer))
        return None
