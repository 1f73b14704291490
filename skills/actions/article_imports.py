"""Importing articles from documents and tables: all of them, or none."""

from collections.abc import Iterable
from dataclasses import dataclass

from skills.actions.importing.articles import plan_articles, save_planned
from skills.actions.locks import locked_specialist
from skills.import_export.articles.reading import read_articles
from skills.import_export.examples import capped
from skills.import_export.large_imports import read_safely
from skills.import_export.skill_set import File
from skills.models import Article, Specialist
from skills.roles import Ability, Actor
from skills.services.errors import Problem


@dataclass(frozen=True)
class Report:
    created: list[Article]
    updated: list[Article]
    unchanged: list[Article]
    warnings: list[Problem]


def import_articles(actor: Actor, specialist: Specialist, files: Iterable[File]) -> Report:
    actor.require(Ability.AUTHOR)
    # Before locking, so that other writers wait only for the writing.
    found = read_safely(read_articles, files)
    revisions = _revisions(specialist)
    notes: list[Problem] = []
    changes = plan_articles(specialist, found.articles, notes)
    with locked_specialist(actor, specialist) as specialist:
        if _revisions(specialist) != revisions:
            notes.clear()
            changes = plan_articles(specialist, found.articles, notes)
        saved = save_planned(actor, specialist, changes)
    return Report(saved.created, saved.updated, saved.unchanged, found.warnings + capped(notes))


def _revisions(specialist: Specialist) -> set[tuple[object, ...]]:
    return set(specialist.articles.values_list("pk", "source_key", "revision"))
