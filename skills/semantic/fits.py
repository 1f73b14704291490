"""Makes, stores and loads the vectors and fits that matching by meaning needs."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from uuid import UUID
from weakref import WeakValueDictionary

from cachetools import LRUCache, cached
from django.db import DatabaseError
from django.db.models import QuerySet

from skills.jobs import child
from skills.models import Specialist, StoredFit, StoredVector, Version
from skills.models.plain_sql import note_transfer
from skills.semantic.choosing import encoder_for, has_multilingual_articles
from skills.semantic.encoders import encoder_with_id
from skills.services.definition import Trigger
from skills.services.matcher.meaning.encoder import CachedEncoder, Encoder, can_read
from skills.services.matcher.meaning.rows import Example, digest_of
from skills.services.settings import Strictness

if TYPE_CHECKING:
    from skills.services.matcher.meaning.fit import Fit, Floats
    from skills.services.matcher.meaning.matcher import MeaningMatcher

logger = logging.getLogger(__name__)

_SPARE_FITS = 4
_BATCH = 500

_in_use: "WeakValueDictionary[tuple[UUID, UUID], Fit]" = WeakValueDictionary()


def published_triggers(specialist: Specialist) -> dict[str, Trigger]:
    """Of disabled skills too, so that a toggle needs no new fit and moves no other's score."""
    published = specialist.skills.filter(archived_at=None).values("published")
    versions = Version.objects.of(specialist.organization_id)
    return {
        str(version.skill_id): definition.trigger
        for version in versions.filter(pk__in=published, example_count__gt=0)
        if (definition := version.read_or_none())  # a damaged one is not served either
    }


def fit_id_for(specialist: Specialist, rows: list[Example]) -> UUID:
    """The stored fit of these rows, made now if there is none. Call it outside transactions."""
    encoder = encoder_for(rows, has_multilingual_articles(specialist))
    encoder_id = encoder.id if encoder else ""
    key = {"digest": digest_of(rows), "encoder": encoder_id}
    stored = specialist.fits.filter(**key)
    drop_damaged(stored, loaded_fit)
    if found := stored.values_list("id", flat=True).first():
        return found
    from skills.semantic import computing  # loads numpy and scipy

    encode = partial(child.call, computing.encode, encoder_id)
    in_child = CachedEncoder(encoder, encode) if encoder else None
    vectors = vectors_of(specialist, in_child, (row.text for row in rows))
    data = child.call(computing.fit, rows, encoder_id, vectors)
    spare = specialist.fits.filter(is_served=False).order_by("-created_at").values_list("id")
    specialist.fits.filter(id__in=[id_ for (id_,) in spare[_SPARE_FITS:]], is_served=False).delete()
    made = StoredFit(organization_id=specialist.organization_id, specialist=specialist, **key)
    made.data = data
    StoredFit.across_organizations.bulk_create([made], ignore_conflicts=True)
    note_transfer(len(data))
    return stored.values_list("id", flat=True).get()


def drop_damaged(stored: QuerySet[StoredFit], load: Callable[[UUID, UUID], object]) -> None:
    for organization_id, fit_id in stored.values_list("organization_id", "id"):
        try:
            load(organization_id, fit_id)
        except (DatabaseError, MemoryError):
            raise  # these say nothing about the fit
        except Exception:  # the archive, its checksums and NumPy each have their own
            logger.exception("Fit %s is damaged, and is made again", fit_id)
            stored.filter(id=fit_id).delete()


def vectors_of(
    specialist: Specialist, encoder: Encoder | None, texts: Iterable[str]
) -> Mapping[str, "Floats"]:
    """For those that the encoder can read. Only for what operators wrote: no erasure finds it."""
    if encoder is None:
        return {}
    stored = specialist.vectors.filter(encoder=encoder.id)
    owner = {
        "organization_id": specialist.organization_id,
        "specialist": specialist,
        "encoder": encoder.id,
    }

    def keep(new: Mapping[str, bytes]) -> None:
        rows = (StoredVector(digest=text_digest(text), data=new[text], **owner) for text in new)
        stored.bulk_create(rows, ignore_conflicts=True)

    return encoded_once(encoder, texts, stored, keep)


def encoded_once(
    encoder: Encoder,
    texts: Iterable[str],
    stored: QuerySet[Any],
    keep: Callable[[Mapping[str, bytes]], None],
) -> Mapping[str, "Floats"]:
    """Reads what `stored` has by `digest`, and hands the rest to `keep` in batches, by text."""
    by_digest = {text_digest(text): text for text in texts if can_read(encoder, text)}
    if not by_digest:
        return {}
    import numpy as np

    vectors: dict[str, Floats] = {}
    digests = list(by_digest)
    for batch in (digests[at : at + _BATCH] for at in range(0, len(digests), _BATCH)):
        rows = stored.filter(digest__in=batch).values_list("digest", "data")
        known = {by_digest[digest]: data for digest, data in rows}
        new = {
            text: encoder.encode(text).astype("<f4").tobytes()
            for digest in batch
            if (text := by_digest[digest]) not in known
        }
        if new:
            keep(new)
        vectors |= {text: np.frombuffer(data, "<f4") for text, data in (known | new).items()}
    return vectors


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def matcher_for(
    organization_id: UUID, fit_id: UUID, strictness: Strictness, live: Mapping[str, Trigger]
) -> tuple["MeaningMatcher", int]:
    """The matcher, and the bytes that it holds."""
    from skills.services.matcher.meaning.matcher import MeaningMatcher

    fit = loaded_fit(organization_id, fit_id)
    return MeaningMatcher(fit, encoder_with_id(fit.encoder), strictness, live), fit.size


def read_fit(organization_id: UUID, fit_id: UUID) -> "Fit":
    from skills.services.matcher.meaning.fit import Fit

    data = StoredFit.objects.of(organization_id).get(id=fit_id).data
    note_transfer(len(data))
    return Fit.from_bytes(bytes(data))


@cached(LRUCache(16 * 2**20, getsizeof=lambda fit: fit.size), lock=threading.Lock())
def loaded_fit(organization_id: UUID, fit_id: UUID) -> "Fit":
    """One that is too large for this cache is still not read again while a catalog has it."""
    if (fit := _in_use.get((organization_id, fit_id))) is None:
        fit = _in_use[organization_id, fit_id] = read_fit(organization_id, fit_id)
    return fit
