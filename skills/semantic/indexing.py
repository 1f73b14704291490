"""Makes, stores and loads the index of a specialist's articles."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from skills.jobs import child
from skills.models import Article, Specialist, StoredIndex
from skills.models.article import stored_index
from skills.models.plain_sql import note_transfer
from skills.semantic.choosing import are_articles_multilingual, encoder_for
from skills.semantic.fits import published_triggers
from skills.services.knowledge import Source
from skills.services.knowledge.rows import Document, Row, key_of, rows_of
from skills.services.matcher.meaning import rows as examples
from skills.services.matcher.meaning.encoder import Encoder, can_read
from skills.services.text.language import language_of
from skills.services.validation.digests import digest

if TYPE_CHECKING:
    from skills.services.knowledge.index import Index
    from skills.services.knowledge.vectors import Packed

logger = logging.getLogger(__name__)


_BATCH = 25
_PROGRESS_STEP = 10 * _BATCH  # to count, SQLite goes through the whole row, index and all
_OPENING_CHARS = 300  # enough to tell an article's language


@dataclass(frozen=True)
class Progress:
    done: int
    total: int

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total


@dataclass(frozen=True)
class Effort:
    """If more than `most` texts lack vectors, only the newest `otherwise` are encoded."""

    most: int
    otherwise: int


def progress_of(specialist: Specialist) -> Progress | None:
    """How many texts have been encoded, while some articles are found only by their words."""
    unfinished = stored_index(specialist).filter(encoded__lt=F("total"))
    counts = unfinished.values_list("encoded", "total").first()
    return Progress(*counts) if counts else None


def read_index(specialist: Specialist) -> tuple[UUID | None, "Index | None"]:
    """With the id of its row, which is new for each index. A damaged one is None."""
    from skills.services.knowledge.index import Index  # loads numpy and scipy

    index_id, data = stored_index(specialist).values_list("id", "data").first() or (None, b"")
    note_transfer(len(data))
    try:
        return index_id, Index.from_bytes(bytes(data)) if index_id else None
    except MemoryError:
        raise  # it says nothing about the index
    except Exception:  # the archive, its checksums and NumPy each have their own
        logger.exception("Index %s is damaged, and is made again", index_id)
        return index_id, None


def update_index(specialist: Specialist, effort: Effort) -> None:
    """Serve an index of the articles as they are. Call it outside transactions.

    Vectors are taken from the last index, so only texts that have changed are encoded.
    """
    vectors: dict[str, dict[bytes, Packed]] = {}  # by encoder; they outlast a lost race
    while not _try_to_update(specialist, effort, vectors):
        pass


def _try_to_update(
    specialist: Specialist, effort: Effort, by_encoder: dict[str, dict[bytes, "Packed"]]
) -> bool:
    """False if the articles or the index were changed meanwhile."""
    from skills.semantic import computing  # loads numpy and scipy

    last_id, last = read_index(specialist)
    articles = list(_enabled(specialist).order_by("-updated_at", "id"))
    current = _digest_of([(article.id, article.revision) for article in articles])
    if not articles:
        return last_id is None or _serve(specialist, last_id, current, None)
    documents = _documents(articles, specialist.settings.default_language)
    is_multilingual = are_articles_multilingual(documents)
    encoder = encoder_for(examples.rows_of(published_triggers(specialist)), is_multilingual)
    encoder_id = encoder.id if encoder else ""
    finished = stored_index(specialist).filter(
        digest=current, encoded=F("total"), wants_multilingual=is_multilingual
    )
    # A machine that has no model leaves the index of one that has: it holds what both need.
    if last and encoder_id in ("", last.encoder) and finished.exists():
        return True

    rows, vectors = list(rows_of(documents)), by_encoder.setdefault(encoder_id, {})
    if last and last.encoder == encoder_id:
        vectors |= last.vectors_by_key()
    texts = _readable(rows, encoder, vectors)
    try:
        _encode(specialist, encoder_id, texts, vectors, effort)
    finally:  # if the model fails, the articles are still found by their words
        made = StoredIndex(
            organization_id=specialist.organization_id,
            specialist=specialist,
            digest=current,
            encoder=encoder_id,
            wants_multilingual=is_multilingual,
            encoded=sum(key in vectors for key in texts),
            total=len(texts),
            data=child.call(computing.index, documents, rows, encoder_id, vectors),
        )
        is_served = _serve(specialist, last_id, current, made)
        note_transfer(len(made.data))
    return is_served


def _enabled(specialist: Specialist) -> QuerySet[Article]:
    return specialist.articles.filter(enabled=True)


def _digest_of(revisions: Sequence[tuple[UUID, int]]) -> str:
    return digest(sorted(f"{article_id}:{revision}" for article_id, revision in revisions))


def _documents(articles: Sequence[Article], default_language: str) -> list[Document]:
    def language(article: Article) -> str:
        opening = f"{article.title}\n{article.text[:_OPENING_CHARS]}"
        return language_of(opening, None, default_language, [], is_in_flow=False)

    return [
        Document(
            Source(str(article.id), article.title, article.url or None),
            article.text,
            article.language or language(article),
            article.questions,
        )
        for article in articles
    ]


def _readable(
    rows: Sequence[Row], encoder: Encoder | None, known: dict[bytes, "Packed"]
) -> dict[bytes, str]:
    """By key. A heading such as "2024" is in no script, so its passage decides for both."""
    readable = (row for row in rows if key_of(row.whole) in known or can_read(encoder, row.whole))
    return {key_of(text): text for row in readable for text in (row.heading, row.whole)}


def _encode(
    specialist: Specialist,
    encoder_id: str,
    texts: dict[bytes, str],
    vectors: dict[bytes, "Packed"],
    effort: Effort,
) -> None:
    """Adds to `vectors`."""
    from skills.semantic import computing

    missing = [key for key in texts if key not in vectors]
    chosen = missing if len(missing) <= effort.most else missing[: effort.otherwise]
    unfinished = stored_index(specialist).filter(total=len(texts), encoded__lt=F("total"))
    for start in range(0, len(chosen), _BATCH):
        if start and start % _PROGRESS_STEP == 0:
            unfinished.update(encoded=len(texts) - len(missing) + start)
        keys = chosen[start : start + _BATCH]
        new = child.call(computing.encode_packed, encoder_id, [texts[key] for key in keys])
        vectors.update(zip(keys, new, strict=True))


def _serve(
    specialist: Specialist, last_id: UUID | None, made_of: str, made: StoredIndex | None
) -> bool:
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    with transaction.atomic():
        specialists.update(generation=F("generation") + 1)  # which takes the writers' lock
        stored = stored_index(specialist)
        current = _digest_of(list(_enabled(specialist).values_list("id", "revision")))
        if (current, stored.values_list("id", flat=True).first()) != (made_of, last_id):
            transaction.set_rollback(True)
            return False
        stored.delete()
        if made:
            made.save(force_insert=True)
        specialist.generation = specialists.values_list("generation", flat=True).get()
        return True
