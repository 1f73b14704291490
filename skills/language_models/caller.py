"""A specialist's model, and then its fallback. Whatever goes wrong comes back as a result."""

import logging
from collections.abc import Hashable
from dataclasses import dataclass, field
from uuid import UUID

from skills.language_models import providers, usage
from skills.language_models.attempting import attempt
from skills.models import ModelConnection
from skills.services.brain.calls import HistoryMessage, ModelCall, ModelResult
from skills.services.settings import SpecialistSettings

logger = logging.getLogger("skills.language_models")


@dataclass(frozen=True)
class Caller:
    """Good for one call, which `prepare` has counted."""

    connections: list[ModelConnection] = field(default_factory=list)  # in the order to try them
    refusal: str | None = None  # why there are none

    @property
    def seconds(self) -> float:
        """The most that the call takes, or 0 if it fails at once."""
        return sum(each.timeout_seconds for each in self.connections)

    @property
    def resource(self) -> Hashable:
        """What it occupies. Waits for one resource share a part of the worker's threads."""
        return "model", self.connections[0].id if self.connections else None

    def call(self, call: ModelCall, history: list[HistoryMessage]) -> ModelResult:
        """Never raises, and uses the database only once the waiting is over."""
        history = history[-call.history_length :] if call.history_length else []
        answer, attempts = None, []
        for connection in self.connections:
            outcome = attempt(connection, call, history)
            attempts.append(outcome.attempt)
            if answer := outcome.answer:
                break
        for connection, made in zip(self.connections, attempts, strict=False):
            usage.record_health(connection, made.error)
        error = attempts[-1].error if attempts else self.refusal
        return ModelResult(answer, attempts, history, error)


def prepare(organization_id: UUID, specialist_id: UUID, settings: SpecialistSettings) -> Caller:
    """Read the connections, and count one call against the day's limit."""
    names = list(dict.fromkeys(filter(None, [settings.model, settings.fallback_model])))
    if not names:
        return Caller(refusal="The specialist has no model.")
    rows = ModelConnection.objects.of(organization_id).filter(name__in=names)
    if not (connections := sorted(rows, key=lambda each: names.index(each.name))):
        logger.warning("Organization %s has no model connection %s.", organization_id, names[0])
        return Caller(refusal=f'There is no model connection "{names[0]}".')
    if not usage.spend(organization_id, specialist_id, settings.daily_model_calls):
        limit = f"{settings.daily_model_calls:,}"
        return Caller(refusal=f"The specialist has reached its daily limit of {limit} model calls.")
    for each in connections:
        providers.load(each.provider)  # a first import takes seconds, which `seconds` leaves out
    return Caller(connections)
