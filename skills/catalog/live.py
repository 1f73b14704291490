"""A specialist's live skills, compiled, and cached until its generation moves."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from uuid import UUID
from weakref import WeakValueDictionary

from django.conf import settings as installation
from django.db import DatabaseError

from skills.catalog.knowledge import LoadedIndex, knowledge_of, with_knowledge
from skills.catalog.surroundings import bound
from skills.fairness.cache import FairCache
from skills.jobs.queue import enqueue_unless_pending
from skills.models import Skill, Specialist, Tool, Version
from skills.models.plain_sql import release_connection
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

# Weights are bytes of stored JSON.
_BYTES_PER_WEIGHT = 20  # once compiled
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
    def size(self) -> int:
        """An estimate of its bytes in memory."""
        arrays = self.fit_bytes + (self.loaded.index.size if self.loaded.index else 0)
        return (_EMPTY_CATALOG_WEIGHT + sum(self.weights.values())) * _BYTES_PER_WEIGHT + arrays


_cache: FairCache[_Entry] = FairCache(installation.SKILLENGINE_CACHE_MB * 2**20)
_compiling: WeakValueDictionary[UUID, threading.Semaphore] = WeakValueDictionary()
_compiling_lock = threading.Lock()


def catalog_of(specialist: Specialist) -> Catalog:
    return catalog_at(specialist.organization_id, specialist.id, specialist.generation)


def catalog_at(
    organization_id: UUID | None, specialist_id: UUID | None, generation: int
) -> Catalog:
    """Never raises. Do not call it inside a transaction that may yet be rolled back."""
    settings = _DEFAULT_SETTINGS
    if organization_id is None or specialist_id is None:
        return Catalog.build(settings, failed=True)
    entry = seen = _cache.get(organization_id, specialist_id)
    if entry and entry.generation == generation:
        return entry.catalog
    try:
        with _only_compiler_of(specialist_id):
            entry = _cache.get(organization_id, specialist_id)
            if entry and entry is not seen and entry.generation >= generation:
                return entry.catalog  # another thread has made it meanwhile
            specialist = Specialist.objects.of(organization_id).get(id=specialist_id)
            settings = specialist.settings
            entry = _compile(specialist, settings, entry)
            _cache.put(organization_id, specialist_id, entry, entry.size)
        _ask_for_repairs(specialist, entry)
    except Exception:
        logger.exception("The skills of specialist %s could not be loaded", specialist_id)
        return Catalog.build(settings, failed=True)
    return entry.catalog


@contextmanager
def _only_compiler_of(specialist_id: UUID) -> Iterator[None]:
    """Or each of the turns that follow an edit would compile the catalog for itself."""
    with _compiling_lock:
        turn = _compiling.setdefault(specialist_id, threading.Semaphore())
    if not turn.acquire(blocking=False):
        release_connection()
        turn.acquire()
    try:
        yield
    finally:
        turn.release()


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
    weights = {skill.version_id: weights[skill.version_id] for skill in skills}
    return _Entry(specialist.generation, catalog, weights, fit_bytes, loaded)


def _ask_for_repairs(specialist: Specialist, entry: _Entry) -> None:
    catalog = entry.catalog
    lacks_model = (catalog.meaning or catalog.knowledge) and not catalog.encoder
    with suppress(DatabaseError):  # keywords still work, and the hourly round repairs it too
        if catalog.knowledge and not entry.loaded.index:
            enqueue_unless_pending(reindex, specialist)
        if catalog.is_meaning_broken:
            enqueue_unless_pending(refit, specialist)
        elif lacks_model and is_model_elsewhere(specialist):
            enqueue_unless_pending(download_model, specialist)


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
