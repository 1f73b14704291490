"""The jobs that keep the served fit in step with the published examples and their model."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from skills.jobs import child, queue
from skills.jobs.kinds import job
from skills.models import Job, Skill, Specialist, StoredFit
from skills.semantic import fits
from skills.semantic.choosing import encoder_for, model_for
from skills.semantic.encoders import encoder_in, is_automatic
from skills.services.matcher.meaning.rows import Example, digest_of, rows_of

logger = logging.getLogger(__name__)

_DOWNLOAD_SECONDS = 3_600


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
    rows = _serve_current_fit(specialist)
    if rows and is_automatic() and (model := model_for(rows)) and not model.is_ready:
        queue.enqueue_unless_pending(download_model, specialist)
    elif is_automatic():
        specialist.jobs.filter(kind=download_model.name, status=Job.Status.GIVEN_UP).delete()


@job("model", "Downloading the model that reads the examples")
def download_model(specialist: Specialist) -> None:
    """Get the model that the published examples need, and fit them with it."""
    model = model_for(rows_of(fits.published_triggers(specialist)))
    if model and not model.is_ready:
        from skills.semantic.encoders.preparing import failure_in_preparing  # slow to import

        if cause := child.call_apart(_DOWNLOAD_SECONDS, failure_in_preparing, model):
            logger.error("The model %r could not be got: %s", model.name, cause)
            raise child.ChildFailed("It could not be downloaded from Hugging Face.")
    if model and (encoder := encoder_in(model)):
        encoder.encode("Loading it takes seconds, which no turn should wait for.")
    _serve_current_fit(specialist)
    # Another machine may have made the fit, and this one's workers have loaded it with no model.
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    specialists.update(generation=F("generation") + 1)


def _serve_current_fit(specialist: Specialist) -> list[Example]:
    """Returns the examples that it is of."""
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    served = specialist.fits.filter(is_served=True)
    fits.drop_damaged(served, fits.read_fit)  # this process may have an older, intact copy
    while True:
        generation = specialists.values_list("generation", flat=True).get()
        rows = rows_of(fits.published_triggers(specialist))
        if _is_current(served.values_list("digest", "encoder").first(), rows):
            return rows
        fit_id = fits.fit_id_for(specialist, rows) if rows else None
        with transaction.atomic():
            if specialists.filter(generation=generation).update(generation=generation + 1):
                served.update(is_served=False)
                if fit_id is None or specialist.fits.filter(id=fit_id).update(is_served=True):
                    specialist.generation = generation + 1
                    return rows
                transaction.set_rollback(True)  # it was dropped meanwhile, as a spare


def _is_current(served: tuple[str, str] | None, rows: list[Example]) -> bool:
    """A machine that has no model leaves the fit of one that has: it holds what both need."""
    if served is None:
        return not rows
    encoder = encoder_for(rows)
    return served[0] == digest_of(rows) and (encoder is None or served[1] == encoder.id)
