"""One turn: escalate, resume, match or generate. Every caller decides through here."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from skills.services import events, routing
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import QuestionStep
from skills.services.errors import Invalid, NotFound, RunInProgress, TooLarge
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import shown_layers
from skills.services.flow.secret_memory import secrets_in
from skills.services.flow.thread import ThreadState
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.rules.escalation import escalate
from skills.services.state_machine import Answer, AskAgain, Start, Stop
from skills.services.text import language
from skills.services.text.normalising import bare, trim


def decide(
    catalog: Catalog, state: ThreadState, message: Message, now: datetime, turn_id: UUID
) -> Outcome:
    """`turn_id` must be random: the ids of runs, questions and tool calls come from it."""
    outcome, run = _begin(catalog, state, message, now, turn_id)
    if run:
        run = _with_context(replace(run, last_active=now), outcome.turn_context)
    if fired := escalate([None, run.skill] if run else [None], outcome.turn_context, run):
        outcome = outcome.with_events(*fired)
        return outcome.advancing(run, Stop("escalated")) if run else outcome
    if run and not catalog.failed:
        return _resume(catalog, outcome, run)
    if run is None and (message.choice, message.in_reply_to) != (None, None):
        # Its caption is not something that the customer said, and may well be a flow's keyword.
        words = outcome.turn_context.phrase("old_button")
        return outcome.with_events(events.ButtonIgnored(), events.Said(text=words))
    return _follow(catalog, routing.route(catalog, outcome), None)


def start(
    catalog: Catalog,
    state: ThreadState,
    message: Message,
    now: datetime,
    turn_id: UUID,
    *,
    slug: str,
    data: dict[str, Any],
    replace_run: bool,
) -> Outcome:
    """Start a flow on the host's word, with `data` collected already."""
    catalog.require_loaded()
    flow = next((skill for skill in catalog.skills.values() if skill.slug == slug), None)
    if flow is None:
        raise NotFound(f'There is no live skill "{slug}".')
    if flow.definition.kind != "flow":
        raise Invalid.at("skill", f'"{slug}" is guidance. Only a flow can be started.')
    outcome, run = _begin(catalog, state, message, now, turn_id)
    if run and not replace_run:
        raise RunInProgress(f'"{run.skill.slug}" is running on this thread.')
    return _start(outcome.advancing(run, Stop("switched")) if run else outcome, flow, data)


def evaluate(
    catalog: Catalog, message: Message, now: datetime, turn_id: UUID
) -> tuple[routing.Destination, Outcome]:
    """Route a message as on a new thread, but run no flow, and render guidance in any case."""
    outcome, _ = _begin(catalog, ThreadState(), message, now, turn_id)
    route = routing.route(catalog, outcome)
    return route.destination, routing.guide(catalog, route)


def why_lapsed(catalog: Catalog, run: Run, now: datetime) -> Literal["expired", "stopped"] | None:
    if catalog.failed:
        return None
    minutes = run.skill.definition.timeout_minutes or catalog.settings.flow_timeout_minutes
    if now - run.last_active >= timedelta(minutes=minutes):
        return "expired"
    return None if catalog.is_live(run.skill.id) else "stopped"


def _begin(
    catalog: Catalog, state: ThreadState, message: Message, now: datetime, turn_id: UUID
) -> tuple[Outcome, Run | None]:
    """The turn before anything is decided, and the run that is still in progress."""
    settings, run = catalog.settings, state.run
    lapse = why_lapsed(catalog, run, now) if run else None
    is_in_flow = run is not None and lapse is None
    detected = None if is_in_flow else language.detect(message.text, settings.default_language)
    spoken = message.language or detected or state.language or settings.default_language
    secrets = secrets_in(message, state)
    turn_context = TurnContext.of(catalog, state, turn_id, message, spoken, now, secrets)
    if message.layers:  # the prompt is stored with the turn, to answer a repeat
        layers = shown_layers(message.layers, turn_context, run)
        turn_context = replace(turn_context, message=message.model_copy(update={"layers": layers}))
    outcome = Outcome.begin(turn_context, state)
    if catalog.broken:
        outcome = outcome.with_events(events.Degraded(cause="A published version cannot be read."))
    return (outcome.advancing(run, Stop(lapse)), None) if run and lapse else (outcome, run)


def _resume(catalog: Catalog, outcome: Outcome, run: Run) -> Outcome:
    turn_context, step = outcome.turn_context, run.question
    if step is None:
        return outcome.advancing(run, Answer(None))
    message, question = turn_context.message, Question(step, run, turn_context)
    is_button = message.choice is not None
    if message.in_reply_to not in (None, run.question_id) or (is_button and not question.choices):
        return outcome.advancing(run, AskAgain("old_button"))
    if is_button:
        return outcome.advancing(run, Answer(question.read_button(message.choice)))
    text = message.text
    if not trim(text):
        return outcome.advancing(run, AskAgain("empty_message"))
    if bare(text) in turn_context.settings.bare_cancel_phrases and not question.is_option(text):
        return outcome.advancing(run, Stop("cancelled"))
    if (value := question.read_text(text)) is not None:
        is_stray = question.would_take_stray_secret
        return outcome.advancing(run, AskAgain("stray_secret") if is_stray else Answer(value))
    return _after_rejection(catalog, outcome, run, step)


def _after_rejection(catalog: Catalog, outcome: Outcome, run: Run, step: QuestionStep) -> Outcome:
    """What is no answer may be a change of subject, and of language."""
    turn_context = outcome.turn_context
    if not turn_context.message.language:
        text, default = turn_context.message.text, turn_context.settings.default_language
        spoken = language.after_rejected_answer(text, turn_context.language, default)
        outcome = replace(outcome, turn_context=replace(turn_context, language=spoken))
    if step.interruptible:
        route = routing.route(catalog, outcome, run)
        if route.skills:
            return _follow(catalog, route, run)
        outcome = route.outcome
    return outcome.advancing(run, Answer(None))


def _follow(catalog: Catalog, route: routing.Route, run: Run | None) -> Outcome:
    """Act on a route. `run` is the one in progress, which the message has interrupted."""
    outcome = route.outcome
    if route.destination == "transfer":
        return outcome.advancing(run, Stop("escalated")) if run else outcome
    if route.destination == "flow":
        outcome = outcome.advancing(run, Stop("switched")) if run else outcome
        return _start(outcome, route.skills[0], {})
    outcome = routing.guide(catalog, route)
    if run:
        return outcome.advancing(run, AskAgain("side_question"))
    guiding = [each.id for each in route.skills if each.definition.kind == "guidance"]
    carried = outcome.earlier.turns_carried + 1 if outcome.all(events.GuidanceCarried) else 0
    return replace(outcome, memory=replace(outcome.memory, guidance=guiding, turns_carried=carried))


def _start(outcome: Outcome, flow: SkillVersion, data: dict[str, Any]) -> Outcome:
    turn_context = outcome.turn_context
    run = Run(turn_context.new_id("run"), flow, turn_context.now, data=data, given=list(data))
    if turn_context.is_private:
        # What was typed at a sensitive question must not flow into another run.
        without_text = turn_context.message.model_copy(update={"text": ""})
        turn_context = replace(turn_context, message=without_text)
    run = _with_context(run, turn_context)
    return replace(outcome, turn_context=turn_context).advancing(run, Start())


def _with_context(run: Run, turn_context: TurnContext) -> Run:
    sent = turn_context.message.context
    has_grown = bool(sent) or run.step_id is None
    if has_grown and replace(run, context=run.context | sent).is_too_large:
        raise TooLarge("A run's data and context may together take at most 1 MB.")
    return turn_context.with_context(run)
