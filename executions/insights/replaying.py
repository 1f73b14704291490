"""Stored messages, and what a catalog makes of them now."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4

from django.db.models import QuerySet

from executions.insights.vectors import message_vectors
from executions.models import Turn
from skills.models import Specialist
from skills.models.bounds import count_within
from skills.semantic.choosing import encoder_of
from skills.semantic.encoders import encoder_with_id
from skills.semantic.fits import vectors_of
from skills.services import turn
from skills.services.catalog import Catalog
from skills.services.choosing.phrasing import negation_in
from skills.services.matcher.meaning.encoder import CachedEncoder, Encoder
from skills.services.matcher.meaning.values import without_values
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.validation.cleaning import to_json

if TYPE_CHECKING:
    from skills.services.matcher.meaning.encoder import Floats

TURNS_READ = 10_000
MESSAGES_REPLAYED = 2_000
# Large messages reach these sooner, and then fewer are covered.
BYTES_READ = 10_000_000
CHARS_REPLAYED = 300_000
_SENT_ALONG = ("language", "region", "classification", "context")

StoredMessage = tuple[UUID, str, str]  # a turn's id, text and `sent_along`


@dataclass
class RecentMessage:
    text: str
    sent_along: str  # as JSON, which may take twenty times the memory once it is parsed
    turn_id: UUID  # the latest that has it
    count: int = 0

    def message(self) -> Message:
        """It was checked when it came, and masking may since have changed its length."""
        return Message.model_construct(text=self.text, **json.loads(self.sent_along))

    @cached_property
    def texts_matched(self) -> tuple[str, ...]:
        negation = negation_in(self.text)
        return self.text, *(negation.texts if negation else ())


def turns_of(specialist: Specialist) -> QuerySet[Turn]:
    return Turn.objects.of(specialist.organization_id).filter(specialist=specialist)


def recent_messages(turns: QuerySet[Turn]) -> list[RecentMessage]:
    """The latest distinct messages, each with how often the latest turns have it."""
    latest = turns.order_by("-created_at").values_list("id", "text", "request")[:TURNS_READ]
    rows = read_some(latest, "text", "request")
    return distinct_messages((id_, text, sent_along(request)) for id_, text, request in rows)


def read_some(rows: QuerySet[Any, Any], *large_columns: str) -> Iterator[Any]:
    """The first rows, up to `BYTES_READ`. Each is parsed only when it is reached."""
    return rows[: count_within(rows, BYTES_READ, *large_columns)].iterator(500)


def sent_along(request: dict[str, Any]) -> str:
    return to_json({name: request[name] for name in _SENT_ALONG if name in request})


def distinct_messages(latest_first: Iterable[StoredMessage]) -> list[RecentMessage]:
    recent: dict[tuple[str, str], RecentMessage] = {}
    chars = 0
    for turn_id, text, sent in latest_first:
        key = text, sent
        if key not in recent and len(recent) < MESSAGES_REPLAYED and chars < CHARS_REPLAYED:
            recent[key] = RecentMessage(text, sent, turn_id)
            chars += len(text)
        if key in recent:
            recent[key].count += 1
    return list(recent.values())


@dataclass(frozen=True)
class Replay:
    specialist: Specialist
    recent: list[RecentMessage]
    now: datetime
    _vectors_by_model: dict[Encoder | None, Mapping[str, "Floats"]] = field(default_factory=dict)

    def through(self, catalog: Catalog) -> Iterable[tuple[str, Outcome]]:
        """What `evaluate` gives for each message."""
        catalog = self.with_stored_vectors(catalog)
        return (turn.evaluate(catalog, each.message(), self.now, uuid4()) for each in self.recent)

    def with_stored_vectors(self, catalog: Catalog) -> Catalog:
        """So that no text is encoded twice."""
        if catalog.encoder and (model := encoder_with_id(catalog.encoder.id)):
            from skills.services.matcher.meaning.matcher import MeaningMatcher  # loads numpy

            if isinstance(meaning := catalog.meaning, MeaningMatcher):
                encoder = self._remembering(model, meaning.as_encoded)
                meaning = meaning.with_encoder(encoder)
                catalog = replace(catalog, meaning=meaning, encoder=meaning.encoder)
        return self._for_articles(catalog) if catalog.knowledge else catalog

    @property
    def vectors(self) -> Mapping[str, "Floats"]:
        """Of the messages as they were typed."""
        return self._as_typed(encoder_of(self.specialist))

    def _for_articles(self, catalog: Catalog) -> Catalog:
        from skills.services.knowledge.search import ArticleSearch  # loads numpy

        search, skills_encoder = catalog.knowledge, getattr(catalog.meaning, "encoder", None)
        if not (isinstance(search, ArticleSearch) and search.encoder):
            return catalog
        if skills_encoder and skills_encoder.id == search.encoder.id:
            return replace(catalog, knowledge=search.with_encoder(skills_encoder))
        if (model := encoder_with_id(search.encoder.id)) is None:
            return catalog
        stored = self._remembering(model, lambda text: without_values(text, ()))
        encoder = CachedEncoder(model, lambda text: stored.encode(without_values(text, ())))
        knowledge = search.with_encoder(encoder)
        return replace(catalog, knowledge=knowledge, encoder=skills_encoder or encoder)

    def _as_typed(self, model: Encoder | None) -> Mapping[str, "Floats"]:
        """A draft may need another model than the live skills do."""
        if model not in self._vectors_by_model:
            turn_ids = {each.text: each.turn_id for each in reversed(self.recent)}
            self._vectors_by_model[model] = message_vectors(self.specialist, model, turn_ids)
        return self._vectors_by_model[model]

    def _remembering(self, model: Encoder, as_encoded: Callable[[str], str]) -> Encoder:
        typed = self._as_typed(model)
        # What is made of a message is still the customer's, so its vector goes with their turn.
        mended = {
            text: each.turn_id
            for each in reversed(self.recent)
            for text in map(as_encoded, each.texts_matched)
            if text not in typed
        }
        at_hand = {**typed, **message_vectors(self.specialist, model, mended)}

        def vector_of(text: str) -> "Floats":
            if text in at_hand:
                return at_hand[text]
            return vectors_of(self.specialist, model, [text])[text]  # a saved test's

        return CachedEncoder(model, vector_of)
