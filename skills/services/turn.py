"""One turn: escalate, resume, match or generate. Every caller decides through here."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from skills.services import events, routing
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import QuestionStep, ToolStep
from skills.services.errors import Invalid, NotFound, RunInProgress, TooLarge, Unavailable
from skills.services.flow.questions import Question
from skills.services.flow.repeats import with_outcome
from skills.services.flow.run import Run
from skills.services.flow.run_secrets import shown_layers
from skills.services.flow.secret_memory import secrets_in
from skills.services.flow.thread import Memory, ThreadState
from skills.services.flow.tool_calls import ToolResult
from skills.services.flow.turn_context import TurnContext
from skills.services.message import Message
from skills.services.outcome import Outcome
from skills.services.rules.escalation import escalate
from skills.services.state_machine import Answer, AskAgain, Result, Start, Stop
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
        return _hand_over(outcome, fired, run)
    if run and not catalog.failed:
        return _resume(catalog, outcome, run)
    if run is None and (message.choice, message.in_reply_to) != (None, None):
        # Its caption is not something that the customer said, and may well be a flow's keyword.
        words = outcome.turn_context.phrase("old_button")
        return outcome.with_events(events.ButtonIgnored(), events.Said(text=words))
    return _route(catalog, routing.match(catalog, outcome))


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
    if catalog.failed:
        raise Unavailable("The specialist could not be loaded. Try again.")
    flow = next((skill for skill in catalog.skills.values() if skill.slug == slug), None)
    if flow is None:
        raise NotFound(f'There is no live skill "{slug}".')
    if flow.definition.kind != "flow":
        raise Invalid.at("skill", f'"{slug}" is guidance. Only a flow can be started.')
    outcome, run = _begin(catalog, state, message, now, turn_id)
    if run and not replace_run:
        raise RunInProgress(f'"{run.skill.slug}" is running on this thread.')
    return _start(outcome.advancing(run, Stop("switched")) if run else outcome, flow, data)


def take_result(outcome: Outcome, result: ToolResult) -> Outcome:
    """Go on with a turn that was waiting for a tool."""
    assert outcome.call
    return outcome.advancing(outcome.runs[-1], Result(outcome.call, result))


def resume(outcome: Outcome) -> Outcome:
    """Make the call again for a turn whose worker died. The first attempt may have taken effect."""
    run, call = outcome.runs[-1], outcome.call
    assert call and isinstance(run.step, ToolStep)
    uncertain = with_outcome(run, run.step, call, ToolResult(outcome_unknown=True))
    return replace(outcome, runs=(uncertain,))


def interrupt(outcome: Outcome) -> Outcome:
    """Give up on a tool call whose worker died."""
    detail = "A tool call was interrupted. Whether it took effect is unknown."
    return outcome.advancing(outcome.runs[-1], Stop("interrupted", detail))


def withdraw_call(outcome: Outcome) -> Outcome:
    """Leave out the call that the turn waits for, because its skill is no longer live."""
    detail = "The skill was taken down during this turn, so its next tool was not called."
    assert isinstance(outcome.events[-1], events.ToolCalled)
    uncalled = replace(outcome, events=outcome.events[:-1])
    return uncalled.advancing(outcome.runs[-1], Stop("interrupted", detail))


def evaluate(
    catalog: Catalog, message: Message, now: datetime, turn_id: UUID
) -> tuple[Literal["flow", "transfer", "generate"], Outcome]:
    """Route a message as on a new thread, but run no flow, and render guidance in any case."""
    outcome, _ = _begin(catalog, ThreadState(), message, now, turn_id)
    outcome = routing.match(catalog, outcome)
    skills = routing.matched_skills(catalog, outcome)
    if fired := escalate([None, *skills], outcome.turn_context):
        return "transfer", routing.guide(
            catalog, outcome.with_events(*fired), skills, may_abstain=False
        )
    if skills and skills[0].definition.kind == "flow":
        return "flow", routing.guide(catalog, outcome, skills, may_abstain=False)
    return "generate", routing.guide(catalog, outcome, skills)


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
    turn_context = TurnContext(turn_id, message, spoken, now, settings, catalog.tools, secrets)
    if message.layers:  # the prompt is stored with the turn, to answer a repeat
        layers = shown_layers(message.layers, turn_context, run)
        turn_context = replace(turn_context, message=message.model_copy(update={"layers": layers}))
    outcome = Outcome(turn_context, earlier=state.memory)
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
        default = turn_context.settings.default_language
        spoken = language.after_rejected_answer(
            turn_context.message.text, turn_context.language, default
        )
        outcome = replace(outcome, turn_context=replace(turn_context, language=spoken))
    if step.interruptible:
        outcome = routing.match(catalog, outcome, except_skill_id=run.skill.id)
    if not (skills := routing.matched_skills(catalog, outcome)):
        return outcome.advancing(run, Answer(None))
    if fired := escalate(skills, outcome.turn_context, run):
        return _hand_over(outcome, fired, run)
    if skills[0].definition.kind == "flow":
        return _start(outcome.advancing(run, Stop("switched")), skills[0], {})
    return routing.guide(catalog, outcome, skills).advancing(run, AskAgain("side_question"))


def _route(catalog: Catalog, outcome: Outcome) -> Outcome:
    skills, turns_carried = routing.matched_skills(catalog, outcome), 0
    if not skills and (skills := routing.carried_skills(catalog, outcome)):
        turns_carried = outcome.earlier.turns_carried + 1
        outcome = outcome.with_events(events.GuidanceCarried(skills=[each.slug for each in skills]))
    if fired := escalate(skills, outcome.turn_context):
        return outcome.with_events(*fired)
    if skills and skills[0].definition.kind == "flow":
        return _start(outcome, skills[0], {})
    guiding = [each.id for each in skills if each.definition.kind == "guidance"]
    return replace(routing.guide(catalog, outcome, skills), memory=Memory(guiding, turns_carried))


def _hand_over(outcome: Outcome, fired: list[events.Event], run: Run | None) -> Outcome:
    outcome = outcome.with_events(*fired)
    return outcome.advancing(run, Stop("escalated")) if run else outcome


def _start(outcome: Outcome, flow: SkillVersion, data: dict[str, Any]) -> Outcome:
    turn_context = outcome.turn_context
    run = Run(turn_context.new_id("run"), flow, turn_context.now, data=data, given=list(data))
    if (
        turn_context.is_private
    ):  # what was typed at a sensitive question must not flow into another run
        turn_context = replace(
            turn_context, message=turn_context.message.model_copy(update={"text": ""})
        )
    return replace(outcome, turn_context=turn_context).advancing(
        _with_context(run, turn_context), Start()
    )


def _with_context(run: Run, turn_context: TurnContext) -> Run:
    context = run.context | turn_context.message.context
    if (turn_context.message.context or run.step_id is None) and replace(
        run, context=context
    ).is_too_large:
        raise TooLarge("A run's data and context may together take at most 1 MB.")
    return turn_context.with_context(run)
