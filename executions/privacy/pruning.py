"""Deleting the vectors that nothing reads any more. One that is missed is made again."""

from collections.abc import Iterator
from itertools import chain

from django.db.models import Exists, OuterRef, QuerySet

from executions.models import MessageVector
from skills.models import Specialist, StoredVector
from skills.models.batches import batches, delete
from skills.semantic.choosing import encoder_of
from skills.semantic.fits import text_digest
from skills.services.text.masking import texts_in


def specialists_with_vectors() -> QuerySet[Specialist]:
    authored = StoredVector.across_organizations.filter(specialist=OuterRef("pk"))
    recent = MessageVector.across_organizations.filter(specialist=OuterRef("pk"))
    return Specialist.across_organizations.filter(Exists(authored) | Exists(recent))


def prune_vectors(specialist: Specialist) -> int:
    """Those of earlier models, and of texts that no skill or saved test has."""
    authored = specialist.vectors.all()
    recent = MessageVector.across_organizations.filter(specialist=specialist)
    count = 0
    if authored.exists():
        in_use = set(map(text_digest, _authored_texts(specialist)))
        for ids in batches(authored, "digest"):
            digests = StoredVector.across_organizations.filter(pk__in=ids).values_list(
                "pk", "digest"
            )
            if unused := [pk for pk, digest in digests if digest not in in_use]:
                count += delete(StoredVector.across_organizations.filter(pk__in=unused))
    # A machine that has no model cannot tell which is the current one.
    if (authored.exists() or recent.exists()) and (encoder := encoder_of(specialist)):
        for ids in batches(authored.exclude(encoder=encoder.id), "digest"):
            count += delete(StoredVector.across_organizations.filter(pk__in=ids))
        for ids in batches(recent.exclude(encoder=encoder.id), "digest"):
            count += delete(MessageVector.across_organizations.filter(pk__in=ids))
    return count


def _authored_texts(specialist: Specialist) -> Iterator[str]:
    """Every text, wherever it stands, since a draft may have any shape."""
    skills = specialist.skills.filter(archived_at=None)
    documents = chain(
        skills.values_list("draft", "published__definition").iterator(50),
        specialist.tests.values_list("script").iterator(50),
    )
    return (text for row in documents for text in texts_in(list(row)))
