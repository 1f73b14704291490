"""The job that keeps the served fit in step with the published examples and the model."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from skills.jobs.kinds import job
from skills.models import Skill, Specialist, StoredFit
from skills.semantic import fits
from skills.semantic.encoders import current_encoder
from skills.services.matcher.meaning.rows import Example, digest_of, rows_of


def specialists_to_fit() -> QuerySet[Specialist]:
    """Those that have published examples, or a fit of examples that they once had."""
    own = {"specialist": OuterRef("pk")}
    taught = Skill.across_organizations.filter(
        archived_at=None, published__example_count__gt=0, **own
    )
    served = StoredFit.across_organizations.filter(is_served=True, **own)
    return Specialist.across_organizations.filter(Exists(taught) | Exists(served))


@job("fit", "Learning the examples", every=timedelta(hours=1), specialists=specialists_to_fit)
def refit(specialist: Specialist) -> None:
    """Replace a fit that is missing, damaged or outdated. Turns use the last one meanwhile."""
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    served = specialist.fits.filter(is_served=True)
    fits.drop_damaged(served, fits.read_fit)  # this process may have an older, intact copy
    while True:
        generation = specialists.values_list("generation", flat=True).get()
        rows = rows_of(fits.published_triggers(specialist))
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


def _is_current(served: tuple[str, str] | None, rows: list[Example]) -> bool:
    """A machine that has no model leaves the fit of one that has: it holds what both need."""
    if served is None:
        return not rows
    encoder = current_encoder()
    return served[0] == digest_of(rows) and (encoder is None or served[1] == encoder.id)
