"""A specialist's live skills, compiled, and cached until its generation moves."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from uuid import UUID

from cachetools import LRUCache
from django.db import DatabaseError

from skills.catalog.knowledge import LoadedIndex, knowledge_of, with_knowledge
from skills.catalog.surroundings import bound
from skills.jobs.queue import enqueue_unless_pending
from skills.models import Skill, Specialist, Tool, Version
from skills.models.skill import LIVE, by_source_ref
from skills.semantic import fits
from skills.semantic.choosing import is_model_elsewhere
from skills.semantic.refitting import download_model, refit, reindex
from skills.services.catalog import Catalog, LiveSkill, SkillVersion
from skills.services.definition import Definition
from skills.services.errors import Invalid, NotFound, Unavailable
from skills.services.settings import SpecialistSettings
from skills.services.validation.cleaning import json_bytes

logger = logging.getLogger(__name__)

# Weights are bytes of stored JSON. Compiled, a catalog takes some twenty times that.
_CACHE_WEIGHT = 8_000_000
_EMPTY_CATALOG_WEIGHT = 10_000
_DEFAULT_SETTINGS = SpecialistSettings()


@dataclass(frozen=True)
class _Entry:
    generation: int
    catalog: Catalog
    weights: dict[str, int]  # by version id
    fit_bytes: int
    loaded: LoadedIndex

    @property
    def weight(self) -> int:
        # Capped, so that even the largest specialist is cached, and leaves room for others.
        arrays = self.fit_bytes + (self.loaded.index.size if self.loaded.index else 0)
        weight = _EMPTY_CATALOG_WEIGHT + sum(self.weights.values()) + arrays // 20
        return min(weight, _CACHE_WEIGHT // 4)


_cache: LRUCache[tuple[UUID, UUID], _Entry] = LRUCache(_CACHE_WEIGHT, lambda entry: entry.weight)
_cache_lock = threading.Lock()


def catalog_of(specialist: Specialist) -> Catalog:
    return catalog_at(specialist.organization_id, specialist.id, specialist.generation)


def catalog_at(
    organization_id: UUID | None, specialist_id: UUID | None, generation: int
) -> Catalog:
    """Never raises. Do not call it inside a transaction that may yet be rolled back."""
    settings = _DEFAULT_SETTINGS
    if organization_id is None or specialist_id is None:
        return Catalog.build(settings, failed=True)
    with _cache_lock:
        entry = _cache.get((organization_id, specialist_id))
    if entry and entry.generation == generation:
        return entry.catalog
    try:
        specialist = Specialist.objects.of(organization_id).get(id=specialist_id)
        settings = specialist.settings
        entry = _compile(specialist, settings, entry)
    except Exception:
        logger.exception("The skills of specialist %s could not be loaded", specialist_id)
        return Catalog.build(settings, failed=True)
    with _cache_lock:
        _cache[organization_id, specialist_id] = entry
    return entry.catalog


def pinned_version(
    catalog: Catalog, organization_id: UUID, skill_id: UUID, version_id: UUID
) -> SkillVersion:
    """The version that a run started on. One that no longer parses comes without steps."""
    live = catalog.skills.get(str(skill_id))
    if live and live.version_id == str(version_id):
        return live
    return _stored_version(organization_id, version_id)


def referenced_versions(specialist: Specialist, source_refs: list[str]) -> list[SkillVersion]:
    """The versions that a turn's refs name, whether or not they are still live."""
    live = {skill.source_ref: skill for skill in catalog_of(specialist).skills.values()}
    return [live.get(ref) or _referenced(specialist, ref) for ref in dict.fromkeys(source_refs)]


def _referenced(specialist: Specialist, source_ref: str) -> SkillVersion:
    versions = Version.objects.of(specialist.organization_id).filter(skill__specialist=specialist)
    version_id = versions.filter(by_source_ref(source_ref)).values_list("id", flat=True).first()
    if version_id is None:
        raise NotFound("One of the source refs names no version of this specialist's skills.")
    return _stored_version(specialist.organization_id, version_id)


@lru_cache(maxsize=128)
def _stored_version(organization_id: UUID, version_id: UUID) -> SkillVersion:
    version = Version.objects.of(organization_id).select_related("skill").get(id=version_id)
    definition = _read(version) or Definition(name=version.skill.slug)
    skill = version.skill
    return SkillVersion(str(skill.id), skill.slug, version.number, str(version.id), definition)


def _compile(specialist: Specialist, settings: SpecialistSettings, last: _Entry | None) -> _Entry:
    """Versions never change, so only those that the last catalog lacks are read."""
    organization_id = specialist.organization_id
    live = list(
        Skill.objects.of(organization_id)
        .filter(LIVE, specialist=specialist)
        .values_list("id", "slug", "published__number", "published_id", "published_at")
    )
    known = last.catalog.skills.values() if last else ()
    definitions = {skill.version_id: skill.definition for skill in known}
    weights = dict(last.weights) if last else {}
    unread = [row[3] for row in live if str(row[3]) not in definitions]
    for version in Version.objects.of(organization_id).filter(id__in=unread):
        if definition := _read(version):
            definitions[str(version.id)] = definition
            weights[str(version.id)] = json_bytes(version.definition)

    skills, broken = [], []
    for skill_id, slug, number, version_id, published_at in live:
        if (definition := definitions.get(str(version_id))) and published_at:
            skills.append(
                LiveSkill(str(skill_id), slug, number, str(version_id), definition, published_at)
            )
        else:
            broken.append(str(skill_id))
    tools = Tool.objects.of(organization_id).filter(name__in=settings.tools)
    catalog = Catalog.build(settings, skills, [bound(tool) for tool in tools], broken)
    served = specialist.fits.filter(is_served=True).values_list("id", flat=True)
    catalog, fit_bytes = with_meaning(catalog, organization_id, served.first)
    knowledge, loaded = knowledge_of(specialist, last.loaded if last else LoadedIndex())
    catalog = with_knowledge(catalog, knowledge)
    lacks_model = (catalog.meaning or knowledge) and not catalog.encoder
    with suppress(DatabaseError):  # keywords still work, and the hourly round repairs it too
        if knowledge and not loaded.index:
            enqueue_unless_pending(reindex, specialist)
        if catalog.is_meaning_broken:
            enqueue_unless_pending(refit, specialist)
        elif lacks_model and is_model_elsewhere(specialist):
            enqueue_unless_pending(download_model, specialist)
    weights = {skill.version_id: weights[skill.version_id] for skill in skills}
    return _Entry(specialist.generation, catalog, weights, fit_bytes, loaded)


def with_meaning(
    catalog: Catalog, organization_id: UUID, find_fit: Callable[[], UUID | None]
) -> tuple[Catalog, int]:
    """The catalog with a matcher by meaning, if it needs one, and the bytes that this holds."""
    strictness = catalog.settings.match_by_meaning
    triggers = {id_: skill.definition.trigger for id_, skill in catalog.skills.items()}
    taught = {id_: trigger for id_, trigger in triggers.items() if trigger.examples}
    if strictness == "off" or not taught:
        return catalog, 0
    try:
        if fit_id := find_fit():
            matcher, size = fits.matcher_for(organization_id, fit_id, strictness, taught)
            return replace(catalog, meaning=matcher, encoder=matcher.encoder), size
    except (DatabaseError, Unavailable):
        raise  # it may pass, so the catalog must not be cached or judged without its fit
    except Exception:
        logger.exception("A stored fit could not be loaded")
    return replace(catalog, is_meaning_broken=True), 0


def _read(version: Version) -> Definition | None:
    try:
        return version.read()
    except Invalid as invalid:
        logger.error("Version %s no longer parses: %r", version.source_ref, str(invalid))
        return None
