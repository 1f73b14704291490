"""One turn: escalate, resume, match or generate. Every caller decides through here."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from skills.services import events, language, routing
from skills.services.answers import read_answer
from skills.services.catalog import Catalog, SkillVersion
from skills.services.errors import TooLarge
from skills.services.escalation import escalate
from skills.services.message import Message
from skills.services.moment import Moment
from skills.services.outcome import Outcome
from skills.services.run import Run
from skills.services.state_machine import Answer, AskAgain, Input, Start, Stop, is_too_large
from skills.services.text import bare, trim
from skills.services.tool_calls import ToolResult


@dataclass(frozen=True)
class ThreadState:
    language: str | None = None
    run: Run | None = None  # the one in progress


def decide(
    catalog: Catalog, state: ThreadState, message: Message, now: datetime, turn_id: UUID
) -> Outcome:
    """`turn_id` must be random: the ids of runs, questions and tool calls come from it."""
    run = state.run
    lapse = run and why_lapsed(catalog, run, now)
    outcome = _begin(catalog, replace(state, run=None) if lapse else state, message, now, turn_id)
    if run and lapse:
        outcome, run = outcome.advancing(run, Stop(lapse)), None
    if run:
        run = _with_context(replace(run, last_active=now), message)

    if fired := escalate([None, run.skill] if run else [None], outcome.moment, run):
        outcome = outcome.noting(*fired)
        return outcome.advancing(run, Stop("escalated")) if run else outcome
    if run and not catalog.failed:
        return _resume(outcome, run)
    return _route(catalog, routing.match(catalog, outcome))


def take_result(outcome: Outcome, result: ToolResult) -> Outcome:
    """Go on with a turn that was waiting for a tool."""
    return _advancing_last_run(outcome, result)


def interrupt(outcome: Outcome) -> Outcome:
    """Give up on a tool call whose worker died."""
    detail = "A tool call was interrupted. Whether it took effect is unknown."
    return _advancing_last_run(outcome, Stop("interrupted", detail))


def evaluate(
    catalog: Catalog, message: Message, now: datetime, turn_id: UUID
) -> tuple[Literal["flow", "transfer", "generate"], Outcome]:
    """Route a message as on a new thread, but run no flow, and render guidance in any case."""
    outcome = routing.match(catalog, _begin(catalog, ThreadState(), message, now, turn_id))
    skills = routing.matched_skills(catalog, outcome)
    if fired := escalate([None, *skills], outcome.moment):
        return "transfer", routing.guide(catalog, outcome.noting(*fired), may_abstain=False)
    if skills and skills[0].definition.kind == "flow":
        return "flow", routing.guide(catalog, outcome, may_abstain=False)
    return "generate", routing.guide(catalog, outcome)


def why_lapsed(catalog: Catalog, run: Run, now: datetime) -> Literal["expired", "stopped"] | None:
    if catalog.failed:
        return None
    if now - run.last_active >= timedelta(minutes=catalog.settings.flow_timeout_minutes):
        return "expired"
    return None if catalog.is_live(run.skill.id) else "stopped"


def _begin(
    catalog: Catalog, state: ThreadState, message: Message, now: datetime, turn_id: UUID
) -> Outcome:
    default = catalog.settings.default_language
    spoken = message.language or (None if state.run else language.detect(message.text, default))
    moment = Moment(turn_id, message, spoken or state.language or default, now, catalog.settings)
    if catalog.broken:
        return Outcome(moment, [events.Degraded(cause="A published version cannot be read.")])
    return Outcome(moment)


def _resume(outcome: Outcome, run: Run) -> Outcome:
    moment, step = outcome.moment, run.question
    text = moment.message.text
    if step is None:
        return outcome.advancing(run, Answer(None))
    if not trim(text):
        return outcome.advancing(run, AskAgain("empty_message"))
    value = read_answer(step.input_validation, text, moment.locale)
    is_option = value is not None and step.input_validation.type == "choice"
    if bare(text) in moment.settings.bare_cancel_phrases and not is_option:
        return outcome.advancing(run, Stop("cancelled"))
    if value is None and not moment.message.language:
        default = moment.settings.default_language
        spoken = language.after_rejected_answer(text, moment.language, default)
        outcome = replace(outcome, moment=replace(moment, language=spoken))
    return outcome.advancing(run, Answer(value))


def _route(catalog: Catalog, outcome: Outcome) -> Outcome:
    skills = routing.matched_skills(catalog, outcome)
    if fired := escalate(skills, outcome.moment):
        return outcome.noting(*fired)
    if skills and skills[0].definition.kind == "flow":
        return _start(outcome, skills[0])
    return routing.guide(catalog, outcome)


def _start(outcome: Outcome, flow: SkillVersion) -> Outcome:
    moment = outcome.moment
    run = Run(moment.new_id("run"), flow, moment.now)
    return outcome.advancing(_with_context(run, moment.message), Start())


def _with_context(run: Run, message: Message) -> Run:
    if not message.context:
        return run
    run = replace(run, context=run.context | message.context)
    if is_too_large(run):
        raise TooLarge("A run's data and context may together take at most 1 MB.")
    return run


def _advancing_last_run(outcome: Outcome, given: Input) -> Outcome:
    return outcome.advancing(outcome.runs[-1], given)
