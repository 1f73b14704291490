"""The vectors of customers' messages. Each is stored with a turn, and is deleted with it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import transaction

from executions.models import MessageVector, Turn
from skills.models import Specialist
from skills.semantic.fits import encoded_once, text_digest
from skills.services.matcher.meaning.encoder import Encoder

if TYPE_CHECKING:
    from skills.services.matcher.meaning.encoder import Floats


def message_vectors(
    specialist: Specialist, encoder: Encoder | None, turn_ids: Mapping[str, UUID]
) -> Mapping[str, "Floats"]:
    """`turn_ids` gives each text a turn that has it."""
    if encoder is None:
        return {}
    owner = {"specialist": specialist, "encoder": encoder.id}
    stored = MessageVector.objects.of(specialist.organization_id).filter(**owner)

    @transaction.atomic
    def keep(new: Mapping[str, bytes]) -> None:
        # A turn may have been deleted while its text was being encoded.
        turns = Turn.across_organizations.filter(pk__in=[turn_ids[text] for text in new])
        held = turns.select_for_update(no_key=True, skip_locked=True)
        remaining = set(held.values_list("pk", flat=True))
        stored.bulk_create(
            (
                MessageVector(
                    organization_id=specialist.organization_id,
                    turn_id=turn_ids[text],
                    digest=text_digest(text),
                    data=new[text],
                    **owner,
                )
                for text in sorted(new)  # one order for all, so that two requests cannot deadlock
                if turn_ids[text] in remaining
            ),
            ignore_conflicts=True,
        )

    return encoded_once(encoder, turn_ids, stored, keep)
