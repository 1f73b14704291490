"""The jobs that keep the served fit and index in step with the examples, articles and model."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from skills.jobs import child, queue
from skills.jobs.kinds import job
from skills.models import Article, Job, Skill, Specialist, StoredFit, StoredIndex
from skills.models.article import stored_index
from skills.semantic import fits
from skills.semantic.choosing import encoder_for, has_multilingual_articles, model_for
from skills.semantic.encoders import encoder_in, is_automatic
from skills.semantic.encoders.model_folder import ModelFolder
from skills.semantic.indexing import Effort, progress_of, update_index
from skills.services.matcher.meaning.rows import Example, digest_of, rows_of

logger = logging.getLogger(__name__)

_DOWNLOAD_SECONDS = 3_600
_WHILE_SOMEONE_WAITS = Effort(most=500, otherwise=50)
_IN_THE_BACKGROUND = Effort(most=2_000, otherwise=2_000)  # then other jobs get their turn


def specialists_to_fit() -> QuerySet[Specialist]:
    """Those that have published examples, or a fit of examples that they once had."""
    own = {"specialist": OuterRef("pk")}
    taught = Skill.across_organizations.filter(
        archived_at=None, published__example_count__gt=0, **own
    )
    served = StoredFit.across_organizations.filter(is_served=True, **own)
    return Specialist.across_organizations.filter(Exists(taught) | Exists(served))


def specialists_to_index() -> QuerySet[Specialist]:
    own = {"specialist": OuterRef("pk")}
    written = Article.across_organizations.filter(enabled=True, **own)
    indexed = StoredIndex.across_organizations.filter(**own)
    return Specialist.across_organizations.filter(Exists(written) | Exists(indexed))


def model_needed_by(specialist: Specialist) -> ModelFolder | None:
    rows = rows_of(fits.published_triggers(specialist))
    return model_for(rows, has_multilingual_articles(specialist))


@job("fit", "Learning the examples", every=timedelta(hours=1), specialists=specialists_to_fit)
def refit(specialist: Specialist) -> None:
    """Replace a fit that is missing, damaged or outdated. Turns use the last one meanwhile."""
    rows = _serve_current_fit(specialist)
    encoder = encoder_for(rows, has_multilingual_articles(specialist))
    if encoder and stored_index(specialist).exclude(encoder=encoder.id).exists():
        _index(specialist, _WHILE_SOMEONE_WAITS)  # the examples have changed the model
    _ask_for_the_model(specialist, rows)


@job("index", "Indexing the articles", every=timedelta(hours=1), specialists=specialists_to_index)
def reindex(specialist: Specialist) -> None:
    """Replace an index that is missing, damaged or outdated. Turns use the last one meanwhile."""
    was_multilingual = has_multilingual_articles(specialist)
    _index(specialist, _WHILE_SOMEONE_WAITS)
    if has_multilingual_articles(specialist) != was_multilingual:
        _serve_current_fit(specialist)
    _ask_for_the_model(specialist, rows_of(fits.published_triggers(specialist)))


@job("encode", "Learning what the articles mean")
def encode_articles(specialist: Specialist) -> None:
    _index(specialist, _IN_THE_BACKGROUND)


@job("model", "Downloading the model that reads the examples")
def download_model(specialist: Specialist) -> None:
    """Get the model that the published examples and the articles need, and read them with it."""
    model = model_needed_by(specialist)
    if model and not model.is_ready:
        from skills.semantic.encoders.preparing import failure_in_preparing  # slow to import

        if cause := child.call_apart(_DOWNLOAD_SECONDS, failure_in_preparing, model):
            logger.error("The model %r could not be got: %s", model.name, cause)
            raise child.ChildFailed("It could not be downloaded from Hugging Face.")
    if model and (encoder := encoder_in(model)):
        encoder.encode("Loading it takes seconds, which no turn should wait for.")
    _serve_current_fit(specialist)
    _index(specialist, _WHILE_SOMEONE_WAITS)
    # Another machine may have made the fit, and this one's workers have loaded it with no model.
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    specialists.update(generation=F("generation") + 1)


def _ask_for_the_model(specialist: Specialist, rows: list[Example]) -> None:
    if not is_automatic():
        return
    model = model_for(rows, has_multilingual_articles(specialist))
    if (rows or stored_index(specialist).exists()) and model and not model.is_ready:
        queue.enqueue_unless_pending(download_model, specialist)
    else:
        specialist.jobs.filter(kind=download_model.name, status=Job.Status.GIVEN_UP).delete()


def _index(specialist: Specialist, effort: Effort) -> None:
    update_index(specialist, effort)
    waiting = specialist.jobs.filter(kind=encode_articles.name, status=Job.Status.WAITING)
    if progress_of(specialist) and not waiting.exists():
        queue.enqueue(encode_articles, specialist, key=f"encode {specialist.pk}")


def _serve_current_fit(specialist: Specialist) -> list[Example]:
    """Returns the examples that it is of."""
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    served = specialist.fits.filter(is_served=True)
    fits.drop_damaged(served, fits.read_fit)  # this process may have an older, intact copy
    while True:
        generation = specialists.values_list("generation", flat=True).get()
        rows = rows_of(fits.published_triggers(specialist))
        if _is_current(specialist, served.values_list("digest", "encoder").first(), rows):
            return rows
        fit_id = fits.fit_id_for(specialist, rows) if rows else None
        with transaction.atomic():
            if specialists.filter(generation=generation).update(generation=generation + 1):
                served.update(is_served=False)
                if fit_id is None or specialist.fits.filter(id=fit_id).update(is_served=True):
                    specialist.generation = generation + 1
                    return rows
                transaction.set_rollback(True)  # it was dropped meanwhile, as a spare


def _is_current(
    specialist: Specialist, served: tuple[str, str] | None, rows: list[Example]
) -> bool:
    """A machine that has no model leaves the fit of one that has: it holds what both need."""
    if served is None:
        return not rows
    encoder = encoder_for(rows, has_multilingual_articles(specialist))
    return served[0] == digest_of(rows) and (encoder is None or served[1] == encoder.id)
