"""Importing skills: all or nothing, at one moment, and audited only if something changes."""

from collections.abc import Iterator
from copy import copy

from django.utils import timezone

from skills.actions.audit import entry, record, record_all
from skills.actions.importing.articles import save_planned
from skills.actions.importing.losses import WouldOverwrite
from skills.actions.importing.plan import Change, Plan, Progress, plan_import, silently, state_of
from skills.actions.importing.saved_tests import changed_tests, save_tests
from skills.actions.importing.setup import plan_setup, save_setup
from skills.actions.importing.ties import order_articles
from skills.actions.publishing import publisher
from skills.actions.publishing.guard import (
    Proposal,
    WouldBreakTests,
    breakage,
    broken_by,
    guarded,
    quoted,
)
from skills.catalog.surroundings import bound
from skills.catalog.trial import as_if_published
from skills.import_export.skill_set import SkillSet
from skills.models import AuditEntry, Specialist
from skills.roles import Actor
from skills.services.catalog import Catalog
from skills.services.errors import StaleRevision


def import_skills(
    actor: Actor,
    specialist: Specialist,
    skill_set: SkillSet,
    *,
    publish: bool = False,
    take_settings: bool | None = None,
    force: bool = False,
    dry_run: bool = False,
    fingerprint: str | None = None,
    progress: Progress = silently,
) -> Plan:
    """`force` goes ahead in spite of the plan's losses, and of the saved tests that it breaks.

    `fingerprint` is that of the plan that the caller saw.
    """

    def new_plan(specialist: Specialist) -> Plan:
        return plan_import(
            actor,
            specialist,
            skill_set,
            publish=publish,
            take_settings=take_settings,
            progress=progress,
        )

    plan = new_plan(specialist)  # before locking, so that other writers wait only for the writing

    def current_plan(specialist: Specialist) -> Plan:
        setup = plan_setup(actor, specialist, skill_set.setup, take_settings)
        is_current = state_of(specialist) == plan.basis and setup == plan.setup
        return plan if is_current else new_plan(specialist)

    proposal = Proposal(
        {change.after.slug for change in plan.changes},
        lambda specialist: _catalog_after(current_plan(specialist), specialist),
        {test.name: test.script for test in skill_set.tests},
    )
    _require_as_seen(plan, fingerprint)
    if dry_run or (plan.losses and not force):
        # A refusal names the broken tests too, since one `force` overrides both.
        if publish:
            plan.broken = broken_by(proposal, specialist, list(specialist.tests.order_by("name")))
        if not force:
            _require_harmless(plan)
        return plan
    with guarded(
        actor,
        specialist,
        proposal if publish else None,
        force=force,
        with_organization=bool(skill_set.setup),
    ) as specialist:
        plan = current_plan(specialist)
        plan.tests = changed_tests(specialist, skill_set)
        _require_as_seen(plan, fingerprint)
        if not force:
            _require_harmless(plan)
        plan.signing_secrets = save_setup(actor, specialist, plan.setup)
        changes = [change for change in plan.changes if change.outcome != "unchanged"]
        record_all(_draft_entries(actor, specialist, changes))
        publisher.commit(actor, specialist, changes, lambda n: progress("Saving", n, len(changes)))
        save_tests(actor, specialist, plan.tests)
        save_planned(actor, specialist, plan.articles)
        order_articles(specialist, plan.articles, skill_set.article_order)
        _mark_as_imported(specialist, plan, skill_set)
        if plan.losses:
            names = quoted(loss.name for loss in plan.losses)
            record(actor, "specialist.force_import", specialist, specialist, names=names)
        if any(change.publishes and _has_examples(change) for change in changes):
            progress("Learning the examples", 0, 0)  # the fit runs once the lock is released
    return plan


def _draft_entries(
    actor: Actor, specialist: Specialist, changes: list[Change]
) -> Iterator[AuditEntry]:
    for change in changes:
        if change.before is None or change.redrafts:
            action = "skill.import" if change.before else "skill.create"
            yield entry(actor, action, change.after, specialist, revision=change.after.revision)


def _require_as_seen(plan: Plan, fingerprint: str | None) -> None:
    if fingerprint is not None and fingerprint != plan.fingerprint:
        raise StaleRevision("The skills, tests, articles or files have changed since the preview.")


def _require_harmless(plan: Plan) -> None:
    if plan.losses:
        raise WouldOverwrite(plan.losses, breakage(plan.broken) if plan.broken else "")
    if plan.broken:
        raise WouldBreakTests(plan.broken)


def _mark_as_imported(specialist: Specialist, plan: Plan, skill_set: SkillSet) -> None:
    """Even what was unchanged: the files hold it, so a later import loses nothing by it."""
    skills = [change.after.pk for change in plan.changes if change.after.is_imported]
    specialist.skills.filter(pk__in=skills, is_imported=False).update(is_imported=True)
    names = [test.name for test in skill_set.tests]
    specialist.tests.filter(name__in=names, is_imported=False).update(is_imported=True)


def _catalog_after(plan: Plan, specialist: Specialist) -> Catalog:
    drafts = {}
    for change in plan.changes:
        if change.definition and (change.publishes or change.switches):
            skill = copy(change.before or change.after)  # still on the version that it has now
            skill.enabled = change.after.enabled
            drafts[skill] = change.definition
    setup = None
    if plan.setup.changes_anything:
        settings = plan.setup.applied_to(specialist).settings
        setup = settings, [bound(plan.setup.tools.after[name]) for name in settings.tools]
    ages = {change.after.slug: change.backdating for change in plan.changes}
    return as_if_published(
        specialist, drafts, timezone.now(), switch_on=False, backdatings=ages, setup=setup
    )


def _has_examples(change: Change) -> bool:
    return bool(change.after.published and change.after.published.example_count)
