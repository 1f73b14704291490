"""A turn that is waiting, stored encrypted so that another worker can finish it."""

from contextlib import suppress
from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from executions.runtime.idempotency import IdempotencyKey
from skills.encryption import WrongSecretKey, seal, unseal
from skills.services.assembler import Guidance
from skills.services.catalog import Catalog
from skills.services.events import Event
from skills.services.flow.secret_memory import MessageSecrets
from skills.services.flow.thread import ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome, Wait


class Checkpoint(BaseModel):
    """The turn's run and memory are stored with the thread, in the same transaction."""

    # The aliases are the keys that 0.1.0 stored.
    model_config = ConfigDict(frozen=True, validate_by_name=True)

    turn_id: UUID
    idempotency_key: IdempotencyKey = Field(validation_alias="delivery")
    message: Message
    language: str
    is_private: bool
    secrets: MessageSecrets | None = None
    events: list[Event]
    wait: Wait = Field(validation_alias="call")
    guidance: Guidance | None = None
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
            wait=outcome.wait,
            guidance=outcome.guidance,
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

    def outcome(self, catalog: Catalog, state: ThreadState, now: datetime) -> Outcome:
        secrets = self.secrets or MessageSecrets(self.is_private)
        turn_context = TurnContext(
            self.turn_id, self.message, self.language, now, catalog.settings, catalog.tools, secrets
        )
        runs = (state.run,) if state.run else ()
        return Outcome(
            turn_context, self.events, runs, self.wait, self.guidance, state.memory, state.memory
        )
