"""Grades a specialist's live skills at every strictness, changing nothing that is served."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from django.utils import timezone

from skills.catalog.live import catalog_of
from skills.evaluation.grading import Grade, Labelled, judge
from skills.models import Specialist
from skills.semantic import fits
from skills.semantic.encoders import encoder_with_id
from skills.services.catalog import Catalog
from skills.services.errors import Invalid
from skills.services.matcher.meaning.encoder import CachedEncoder
from skills.services.matcher.meaning.matcher import MeaningMatcher
from skills.services.matcher.meaning.rows import rows_of
from skills.services.settings import Strictness

_STRICTNESSES: tuple[Strictness, ...] = ("strict", "balanced", "lenient")


def grades_of(specialist: Specialist, cases: Sequence[Labelled]) -> dict[str, Grade]:
    """By the value of `match_by_meaning`."""
    catalogs, now = _catalogs(specialist), timezone.now()
    slugs = {skill.slug for skill in catalogs["off"].skills.values()}
    if unknown := sorted({case.label for case in cases if case.label} - slugs):
        more = f" (and {len(unknown) - 1} more)" if len(unknown) > 1 else ""
        raise Invalid.at("label", f"{unknown[0]!r}{more} is not the slug of a live skill.")
    by_case = [[judge(catalog, case, now) for catalog in catalogs.values()] for case in cases]
    return dict(zip(catalogs, map(Grade, zip(*by_case, strict=True)), strict=True))


def _catalogs(specialist: Specialist) -> dict[str, Catalog]:
    live = catalog_of(specialist).with_guidance_on()
    off = replace(live, meaning=None, encoder=None, is_meaning_broken=False)
    catalogs = dict.fromkeys(["off", *_STRICTNESSES], off)
    if rows := rows_of(fits.published_triggers(specialist)):
        fit = fits.loaded_fit(specialist.organization_id, fits.fit_id_for(specialist, rows))
        model = encoder_with_id(fit.encoder)
        # A message, and the parts of one that is negated, are encoded once for all strictnesses.
        encoder = CachedEncoder(model, lru_cache(maxsize=4)(model.encode)) if model else None
        triggers = {id_: skill.definition.trigger for id_, skill in live.skills.items()}
        for strictness in _STRICTNESSES:
            matcher = MeaningMatcher(fit, encoder, strictness, triggers)
            catalogs[strictness] = replace(off, meaning=matcher, encoder=matcher.encoder)
    return catalogs
