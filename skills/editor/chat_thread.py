"""A test chat's runs between two turns, while the draft that they follow may be edited."""

from dataclasses import replace
from uuid import UUID

from skills.catalog.live import pinned_version
from skills.models import Skill
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import CallStep, Definition
from skills.services.flow.run import Run
from skills.services.flow.thread import ThreadState


def without_definitions(thread: ThreadState) -> ThreadState:
    def bare(run: Run) -> Run:
        of = run.skill
        stub = Definition(name=of.slug)
        return replace(run, skill=SkillVersion(of.id, of.slug, of.version, of.version_id, stub))

    run = bare(thread.run) if thread.run else None
    return replace(thread, run=run, paused=tuple(map(bare, thread.paused)))


def as_edited(thread: ThreadState, catalog: Catalog, skill: Skill) -> ThreadState | None:
    """With its definitions back; None if a step that a run waits at has been edited away."""
    run = _with_definition(thread.run, catalog, skill) if thread.run else None
    paused = tuple(_with_definition(each, catalog, skill) for each in thread.paused)
    stack = (*paused, run) if run else paused
    callers = {each.caller_id for each in stack}
    if all(_can_go_on(each, is_caller=each.id in callers) for each in stack):
        return replace(thread, run=run, paused=paused)
    return None


def _with_definition(run: Run, catalog: Catalog, skill: Skill) -> Run:
    """A run of the draft follows its edits. Any other stays on its version, as for customers."""
    if run.skill.id != str(skill.id):
        ids = skill.organization_id, UUID(run.skill.id), UUID(run.skill.version_id)
        return replace(run, skill=pinned_version(catalog, *ids))
    draft = catalog.skills[run.skill.id]
    if all(footprint["step_id"] in draft.definition.steps_by_id for footprint in run.trail):
        return replace(run, skill=draft)
    return replace(run, skill=draft, trail=[], overwritten=[])  # no correction can retrace it


def _can_go_on(run: Run, *, is_caller: bool) -> bool:
    if is_caller:
        return isinstance(run.step, CallStep)
    return run.step is not None and (run.question is not None or run.follow_up is not None)
