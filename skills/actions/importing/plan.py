"""What an import would do, and all that can be wrong with it. Nothing here writes."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal

from django.db.models import OuterRef, Subquery

from skills.actions.importing.articles import ArticleChange, plan_articles
from skills.actions.importing.drafts import draft_for, problems_in
from skills.actions.importing.language import for_language
from skills.actions.importing.losses import Loss, Overwrite
from skills.actions.importing.saved_tests import ChangedTest, changed_tests
from skills.actions.importing.setup import SetupPlan, plan_setup
from skills.actions.importing.ties import backdatings
from skills.actions.publishing import publisher
from skills.actions.publishing.approval import require_free_to_publish
from skills.actions.publishing.calls import call_problems
from skills.actions.publishing.live import require_room
from skills.evaluation.labelled import known_skills
from skills.evaluation.saved_tests import TestResult
from skills.import_export.known_skills import aimed_at
from skills.import_export.reading import merged
from skills.import_export.skill_set import SkillSet
from skills.models import Skill, Specialist, Version
from skills.models.tenancy import find
from skills.roles import Ability, Actor
from skills.services.checks import check
from skills.services.definition import Definition
from skills.services.definition.draft_language import with_explicit_language
from skills.services.errors import Invalid, Problem
from skills.services.validation.cleaning import same_json
from skills.services.validation.digests import digest

Outcome = Literal["created", "updated", "unchanged"]
OUTCOMES: tuple[Outcome, ...] = ("created", "updated", "unchanged")
Progress = Callable[[str, int, int], None]  # what is being done, to how many skills, of how many

_MOST_ERRORS = 100
_STAYS_SWITCHED = (
    'The skill "{}" stays switched {}: only an import that publishes changes what customers get.'
)
_CALLS_NOTHING = 'The flow "{}" calls "{}", which is neither in the files nor in this specialist.'
_GUIDANCE_IS_OFF = Problem(
    "",
    "Guidance is not consulted while the specialist's prompt_assembler_enabled is off.",
    "guidance_off",
)


def silently(doing: str, done: int, total: int) -> None:
    """The `Progress` of those who show none."""


@dataclass(frozen=True, kw_only=True)
class Change(publisher.Change):
    definition: Definition | None  # None if the draft lacks a required key
    lacks: list[Problem]  # what stops the draft from being published
    loss: Loss | None

    @property
    def redrafts(self) -> bool:
        return self.before is not None and self.after.revision != self.before.revision

    @property
    def outcome(self) -> Outcome:
        if self.before is None:
            return "created"
        return "updated" if self.redrafts or self.publishes or self.switches else "unchanged"


@dataclass
class Plan:
    basis: str  # `state_of` the specialist that it was made for
    setup: SetupPlan
    changes: list[Change] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # on what is not kept or has no effect
    unfinished: list[Problem] = field(default_factory=list)
    tests: list[ChangedTest] = field(default_factory=list)
    articles: list[ArticleChange] = field(default_factory=list)
    broken: list[TestResult] = field(default_factory=list)  # by publishing; a dry run fills it
    signing_secrets: dict[str, str] = field(default_factory=dict, repr=False)  # once it is saved

    @property
    def losses(self) -> list[Loss]:
        changes: list[Change | ChangedTest] = [*self.changes, *self.tests]
        return [change.loss for change in changes if change.loss]

    @property
    def warnings(self) -> list[Problem]:
        forced = [Problem(loss.source, str(loss)) for loss in self.losses]
        return forced + self.notes + self.unfinished

    def slugs(self, outcome: Outcome) -> list[str]:
        return [change.after.slug for change in self.changes if change.outcome == outcome]

    def titles(self, outcome: Outcome) -> list[str]:
        return [change.after.title for change in self.articles if change.outcome == outcome]

    @property
    def summary(self) -> str:
        skills = ", ".join(f"{len(self.slugs(each)):,} {each}" for each in OUTCOMES)
        articles = ", ".join(f"{len(self.titles(each)):,} {each}" for each in OUTCOMES)
        summary = f"{skills}. Articles: {articles}." if self.articles else f"{skills}."
        return (
            f"{summary} Settings and tools were taken." if self.setup.changes_anything else summary
        )

    @property
    def fingerprint(self) -> str:
        """The same for two plans that do the same to the same skills."""
        ends = [(each.after, each.outcome, each.publishes) for each in self.changes]
        skills = [(s.slug, s.revision, s.draft, s.enabled, *how) for s, *how in ends]
        tests = [(t.after.name, t.after.script, t.before and t.before.script) for t in self.tests]
        articles = [
            (dict(a.after), a.before and (a.before.pk, a.before.revision)) for a in self.articles
        ]
        setup = self.setup.is_taken, self.setup.settings, self.setup.tools.changes
        return digest([skills, tests, articles, setup, self.losses])


def state_of(specialist: Specialist) -> str:
    """Differs after any write that could alter a plan."""
    skills = specialist.skills.filter(archived_at=None).order_by("pk")
    rows = list(skills.values_list("pk", "revision", "enabled", "published", "is_imported"))
    articles = list(specialist.articles.order_by("pk").values_list("source_key", "revision"))
    return digest([specialist.settings.model_dump(), rows, articles])


def plan_import(
    actor: Actor,
    specialist: Specialist,
    skill_set: SkillSet,
    *,
    publish: bool = False,
    take_settings: bool | None = None,
    progress: Progress = silently,
) -> Plan:
    """Raises `Invalid` for whatever the import itself would."""
    actor.require(Ability.AUTHOR)
    specialist = find(Specialist.objects.of(actor.organization_id), pk=specialist.pk)
    if publish:
        require_free_to_publish(specialist)
    setup = plan_setup(actor, specialist, skill_set.setup, take_settings)
    settings = setup.applied_to(specialist).settings
    skill_set = for_language(skill_set, language := settings.default_language)
    plan = Plan(state_of(specialist), setup, notes=setup.notes + skill_set.warnings)
    plan.tests = changed_tests(specialist, skill_set)
    plan.articles = plan_articles(specialist, skill_set.articles, plan.notes)
    skills = _current_skills(specialist, language)
    drafts = {slug: skill.draft for slug, skill in skills.items()}
    aimed = aimed_at(known_skills(specialist), drafts, skill_set.skills, plan.notes)
    skill_set = replace(skill_set, skills=merged(aimed, plan.notes))
    ages = backdatings(skill_set.skill_order)
    latest = _latest_versions(specialist)
    errors: list[Problem] = []

    for done, imported in enumerate(skill_set.skills, 1):
        if len(errors) >= _MOST_ERRORS:
            break
        progress("Checking", done, len(skill_set.skills))
        before = skills.get(imported.slug)
        try:
            draft = draft_for(imported, before.draft if before else None, language, plan.notes)
        except Invalid as invalid:
            errors += problems_in(imported, invalid.problems, "cannot be imported")
            continue
        report = check(draft, settings)
        definition = report.definition
        if definition is None and any(each.code != "required" for each in report.errors):
            errors += problems_in(imported, report.errors, "cannot be read")
            continue
        if publish and report.errors:
            errors += problems_in(imported, report.errors, "cannot be published")
            continue
        if before:
            overwrite = Overwrite(before, latest.get(before.pk), language, imported, draft)
            after = _redrafted(overwrite, definition)
            loss = overwrite.loss(redrafts=after.revision != before.revision, publish=publish)
        else:
            owner = {"organization_id": specialist.organization_id, "specialist": specialist}
            after, loss = Skill(slug=imported.slug, draft=draft, is_imported=True, **owner), None
        if imported.enabled not in (None, after.enabled):
            if publish or not after.published_id:
                after.enabled = not after.enabled
            else:
                stays = _STAYS_SWITCHED.format(after.slug, "on" if after.enabled else "off")
                plan.notes.append(Problem(imported.source, stays))
        if publish and definition:
            newest = latest.get(after.pk)
            after.published = publisher.version_for(
                actor.name, after, definition, newest, "Imported"
            )
        plan.changes.append(
            Change(
                before=before,
                after=after,
                definition=definition,
                lacks=report.errors,
                loss=loss,
                # If this import turns approval on, that holds from the next publish.
                is_approved=not specialist.requires_approval,
                backdating=ages.get(after.slug, timedelta()),
            )
        )
        plan.unfinished += problems_in(imported, report.errors, "is unfinished")

    if publish and not errors:
        errors = _broken_calls(specialist, plan, skill_set)
    if errors:
        raise Invalid(errors[:_MOST_ERRORS])
    plan.notes += [
        Problem(imported.source, _CALLS_NOTHING.format(imported.slug, called))
        for imported, called in skill_set.calls_outside()
        if called not in skills
    ]
    if publish:
        require_room(specialist, (change.after for change in plan.changes))  # for a dry run
        has_guidance = any(change.after.kind == "guidance" for change in plan.changes)
        if has_guidance and not settings.uses_guidance:
            plan.notes.append(_GUIDANCE_IS_OFF)
    return plan


def _current_skills(specialist: Specialist, language: str) -> dict[str, Skill]:
    """By slug, as they will be once `language` is the specialist's default."""
    skills = specialist.skills.filter(archived_at=None).select_related("published")
    if (old := specialist.settings.default_language) != language:
        for skill in skills:
            if (explicit := with_explicit_language(skill.draft, old)) != skill.draft:
                skill.draft, skill.revision = explicit, skill.revision + 1
    return {skill.slug: skill for skill in skills}


def _broken_calls(specialist: Specialist, plan: Plan, skill_set: SkillSet) -> list[Problem]:
    """Of all the skills together, so that their order in the files does not matter."""
    served = {change.after: change.served for change in plan.changes if change.moves}
    faults = call_problems(specialist, served)
    return [
        problem
        for imported in skill_set.skills
        for problem in problems_in(imported, faults.get(imported.slug, []), "cannot be published")
    ]


def _redrafted(overwrite: Overwrite, definition: Definition | None) -> Skill:
    after, old = copy(overwrite.skill), overwrite.old_definition
    meant = definition.expanded() if definition else overwrite.draft
    if not same_json(meant, old.expanded() if old else after.draft):
        after.draft, after.revision = overwrite.draft, after.revision + 1
        after.is_imported = overwrite.is_imported_after
    elif overwrite.is_all_in_files:
        after.is_imported = True
    return after


def _latest_versions(specialist: Specialist) -> dict[Any, Version]:
    versions = Version.objects.of(specialist.organization_id)
    newest = versions.filter(skill=OuterRef("pk")).order_by("-number").values("pk")[:1]
    ids = specialist.skills.filter(archived_at=None).values(newest=Subquery(newest))
    return {version.skill_id: version for version in versions.filter(pk__in=ids)}
