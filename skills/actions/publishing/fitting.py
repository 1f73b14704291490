"""Keeps the fit that is served in step with the published examples and the model."""

import logging

from django.db import transaction

from skills.models import Specialist
from skills.semantic import fits
from skills.semantic.encoders import current_encoder
from skills.services.matcher.meaning.rows import Example, digest_of, rows_of

logger = logging.getLogger(__name__)


def refit(specialist: Specialist) -> None:
    """Never raises: the write that called for it stands, and `sweep` tries again."""
    try:
        _refit(specialist)
    except Exception:
        logger.exception("Specialist %s could not be fitted", specialist.pk)


def _refit(specialist: Specialist) -> None:
    """Fits outside any lock, so that no turn waits; until then the last fit is served."""
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    while True:
        generation = specialists.values_list("generation", flat=True).get()
        rows = rows_of(fits.published_triggers(specialist))
        served = specialist.fits.filter(is_served=True)
        if _is_current(served.values_list("digest", "encoder").first(), rows):
            return
        fit_id = fits.fit_id_for(specialist, rows) if rows else None
        with transaction.atomic():
            if specialists.filter(generation=generation).update(generation=generation + 1):
                served.update(is_served=False)
                if fit_id is None or specialist.fits.filter(id=fit_id).update(is_served=True):
                    specialist.generation = generation + 1
                    return
                transaction.set_rollback(True)  # it was dropped meanwhile, as a spare


def refit_all() -> None:
    """After a change of model, or a publish that died before its fit was stored."""
    having = Specialist.across_organizations.filter(skills__published__example_count__gt=0)
    for specialist in having.distinct():
        refit(specialist)


def _is_current(served: tuple[str, str] | None, rows: list[Example]) -> bool:
    """A machine that has no model leaves the fit of one that has: it holds what both need."""
    if served is None:
        return not rows
    encoder = current_encoder()
    return served[0] == digest_of(rows) and (encoder is None or served[1] == encoder.id)
