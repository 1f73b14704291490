"""A turn that is waiting, stored encrypted so that another worker can finish it."""

import dataclasses
from contextlib import suppress
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from executions.runtime.idempotency import IdempotencyKey
from skills.catalog.live import pinned_version
from skills.encryption import WrongSecretKey, seal, unseal
from skills.services.assembler import Guidance
from skills.services.brain.writing import Writing
from skills.services.catalog import Catalog
from skills.services.events import Event
from skills.services.flow.run import Run
from skills.services.flow.secret_memory import MessageSecrets
from skills.services.flow.thread import Memory, ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome, Wait


class EarlierRun(BaseModel):
    """A run that the turn moved before the one that waits. If it has ended, no read gives it."""

    skill_id: UUID
    version_id: UUID
    last_active: datetime
    other_fields: dict[str, Any]

    @classmethod
    def of(cls, run: Run) -> Self:
        fields = {each.name: getattr(run, each.name) for each in dataclasses.fields(run)}
        skill, last_active = fields.pop("skill"), fields.pop("last_active")
        ids = {"skill_id": skill.id, "version_id": skill.version_id}
        return cls(**ids, last_active=last_active, other_fields=fields)

    def run(self, catalog: Catalog, organization_id: UUID) -> Run:
        skill = pinned_version(catalog, organization_id, self.skill_id, self.version_id)
        return Run(skill=skill, last_active=self.last_active, **self.other_fields)


class Checkpoint(BaseModel):
    """The open runs and the memory are stored with the thread, in the same transaction."""

    # The aliases are the keys that 0.1.0 stored.
    model_config = ConfigDict(frozen=True, validate_by_name=True)

    turn_id: UUID
    idempotency_key: IdempotencyKey = Field(validation_alias="delivery")
    message: Message
    language: str
    is_private: bool
    secrets: MessageSecrets | None = None
    events: list[Event]
    earlier_runs: list[EarlierRun] = []
    wait: Wait = Field(validation_alias="call")
    guidance: Guidance | None = None
    writing: Writing | None = None
    earlier: Memory | None = None  # as the turn found it, which a plain reply goes by
    resumes: int  # how often this wait has been taken over

    @classmethod
    def of(cls, outcome: Outcome, idempotency_key: IdempotencyKey, resumes: int) -> Self:
        assert outcome.wait
        turn_context = outcome.turn_context
        return cls(
            turn_id=turn_context.turn_id,
            idempotency_key=idempotency_key,
            message=turn_context.message,
            language=turn_context.language,
            is_private=turn_context.is_private,
            secrets=turn_context.secrets,
            events=outcome.events,
            earlier_runs=[
                EarlierRun.of(run) for run in outcome.runs if run is not outcome.open_run
            ],
            wait=outcome.wait,
            guidance=outcome.guidance,
            writing=outcome.writing,
            earlier=outcome.earlier if outcome.writing else None,
            resumes=resumes,
        )

    @classmethod
    def unsealed(cls, token: str | None) -> Self | None:
        """None also if its secret key is gone. The run then fails at the step where it waited."""
        with suppress(WrongSecretKey):
            return cls.model_validate(unseal(token)) if token else None
        return None

    def sealed(self) -> str:
        return seal(self.model_dump(mode="json"))

    def outcome(
        self, catalog: Catalog, state: ThreadState, now: datetime, organization_id: UUID
    ) -> Outcome:
        secrets = self.secrets or MessageSecrets(self.is_private)
        turn_context = TurnContext.of(
            catalog, state, self.turn_id, self.message, self.language, now, secrets
        )
        earlier = [each.run(catalog, organization_id) for each in self.earlier_runs]
        return dataclasses.replace(
            Outcome.begin(turn_context, state),
            events=self.events,
            runs=(*earlier, state.run) if state.run else tuple(earlier),
            wait=self.wait,
            guidance=self.guidance,
            writing=self.writing,
            earlier=self.earlier or state.memory,
            memory=state.memory,
        )
