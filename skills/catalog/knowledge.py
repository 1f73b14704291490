"""Gives a catalog its articles."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import UUID

from skills.models import Specialist
from skills.models.article import stored_index
from skills.semantic.encoders import encoder_with_id
from skills.semantic.indexing import read_index
from skills.services.catalog import Catalog
from skills.services.knowledge import Found, Knowledge
from skills.services.matcher.meaning.encoder import CachedEncoder, Encoder
from skills.services.matcher.meaning.values import without_values

if TYPE_CHECKING:
    from skills.services.knowledge.index import Index


@dataclass(frozen=True)
class LoadedIndex:
    id: UUID | None = None
    index: "Index | None" = None


class NotIndexedYet:
    """The articles of a specialist whose first index is being made, or whose index is damaged."""

    def search(self, text: str, language: str) -> Found:
        return Found()


def knowledge_of(specialist: Specialist, last: LoadedIndex) -> tuple[Knowledge | None, LoadedIndex]:
    """The index is read only if it is another than `last`."""
    live = set(map(str, specialist.articles.filter(enabled=True).values_list("id", flat=True)))
    if not live:
        return None, LoadedIndex()
    is_current = last.index and last.id in stored_index(specialist).values_list("id", flat=True)
    loaded = last if is_current else LoadedIndex(*read_index(specialist))
    if loaded.index is None:
        return NotIndexedYet(), loaded
    from skills.services.knowledge.search import ArticleSearch  # loads numpy and scipy

    model = encoder_with_id(loaded.index.encoder)
    return ArticleSearch(loaded.index, _for_messages(model) if model else None, live), loaded


def with_knowledge(catalog: Catalog, knowledge: Knowledge | None) -> Catalog:
    """Skills, articles and moves share one encoder, so that a message is encoded once."""
    if knowledge is None or isinstance(knowledge, NotIndexedYet):
        return replace(catalog, knowledge=knowledge)
    from skills.services.knowledge.search import ArticleSearch

    assert isinstance(knowledge, ArticleSearch)
    search = knowledge.with_encoder(catalog.encoder)
    return replace(catalog, knowledge=search, encoder=catalog.encoder or search.encoder)


def _for_messages(model: Encoder) -> Encoder:
    vector_of = lru_cache(maxsize=32)(lambda text: model.encode(without_values(text, ())))
    return CachedEncoder(model, vector_of)
