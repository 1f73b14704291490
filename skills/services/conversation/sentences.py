"""A message in a flow that is more, or less, than a plain answer to the open question."""

from dataclasses import replace
from typing import Any

from skills.services import routing
from skills.services.catalog import Catalog
from skills.services.conversation import flow_moves, follow_up_replies, stack, starting, values
from skills.services.conversation.between_flows import with_move
from skills.services.definition import CallStep, QuestionStep
from skills.services.flow.inputs import Answer, Stop
from skills.services.flow.places import Place, is_free_text, places_of
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.moves import guess_move, wants_to_undo
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.rules.escalation import escalate
from skills.services.text.language import language_of
from skills.services.text.normalising import bare, trim
from skills.services.understanding import Reading
from skills.services.understanding.openers import opens_a_correction, opens_a_request

# A short statement that is mostly keywords, such as "track my order", is a request and no answer.
_WORDS_OF_A_COMMAND, _SHARE_IN_KEYWORDS = 4, 0.6
_WHEN = {"date", "time"}


def take_answer(
    catalog: Catalog, outcome: Outcome, run: Run, question: Question, value: Any
) -> Outcome:
    """The open question would take the message. A word or two is no more than that."""
    step, text = question.step, outcome.turn_context.message.text
    run = replace(run, unplaced=[]) if run.unplaced else run
    if step.sensitive or not _is_several_words(text):
        return stack.advance(outcome, run, Answer(value))
    takes_anything = is_free_text(step) or step.input_validation.type == "name"
    if opens_a_correction(text) or _may_hold_another_value(step, run):
        places, reading, changes = _read(outcome, run)
        own = {place.id for place in places if place.is_open}
        is_for_another = bool(changes.values.keys() - own or changes.unplaced)
        # Any text may name a day or call something wrong, and still be the answer.
        if is_free_text(step):
            is_for_another = is_for_another and reading.is_objection
        if is_for_another or (changes.to_ask and not is_free_text(step)):
            return _apply(catalog, outcome, run, places, changes, reading)
        run = values.with_wish(run, text, outcome.turn_context)
    if takes_anything and step.interruptible and (route := _clear_request(catalog, outcome, run)):
        return _interrupt(catalog, route, run)
    return stack.advance(outcome, run, Answer(value))


def take(catalog: Catalog, outcome: Outcome, run: Run, question: Question | None) -> Outcome:
    """The open question does not take the message as it stands."""
    text = outcome.turn_context.message.text
    places, reading, changes = _read(outcome, run)
    is_correction = reading.is_objection or bool(changes.to_ask)
    if changes and (is_correction or reading.aside or not opens_a_request(text)):
        return _apply(catalog, outcome, run, places, changes, reading)
    is_confirming = run.follow_up is not None and run.follow_up["kind"] == "confirm"
    if is_confirming and not changes and reading.values.get(values.STAND_IN.id):
        return follow_up_replies.take(_with_aside(catalog, outcome, run, reading), run, "yes")
    is_public = question and not (changes or question.step.sensitive)
    if question and is_public and question.why_rejected(text) == "half_of_day":
        vague = outcome.turn_context.mask(text, run)
        return flow_moves.detour(outcome, replace(run, vague_time=vague), "half_of_day")

    original, outcome = outcome, _in_its_language(outcome)
    if question is None or question.step.interruptible:
        route = _route(catalog, outcome, run)
        is_doubtful = bool(changes) or reading.is_objection
        if route.skills and (route.is_clear or not is_doubtful):
            return _interrupt(catalog, route, run)
        outcome = route.outcome
    if changes:
        return _apply(catalog, starting.as_sent(outcome, original), run, places, changes, reading)
    if flow_moves.has_acted(outcome, run) and wants_to_undo(text):
        return values.refuse(outcome, run, "too_late")
    if reading.is_objection and any(place.value is not None for place in places):
        return follow_up_replies.ask_what_to_change(outcome, run)
    if move := guess_move(text, catalog.encoder):
        outcome = with_move(outcome, move)
        return escalating(outcome, run) or flow_moves.make(catalog, outcome, run, move)
    if run.awaits_follow_up:
        return flow_moves.detour(outcome, run, "other_values", "invalid_answer")
    return stack.advance(outcome, run, Answer(None))


def take_rest(catalog: Catalog, outcome: Outcome, run: Run, rest: str) -> Outcome | None:
    """What follows "never mind" may be a correction, or the answer after all."""
    shortened = starting.reading(outcome, text=rest)
    places, reading, changes = _read(shortened, run)
    if not changes.values or (opens_a_request(rest) and not reading.is_objection):
        return None
    taken = escalating(outcome, run) or _apply(catalog, shortened, run, places, changes, reading)
    return starting.as_sent(taken, outcome)


def escalating(outcome: Outcome, run: Run) -> Outcome | None:
    """The turn, if a rule of the specialist, the run or one of its callers fires."""
    skills = [each.skill for each in reversed(stack.chain_of(outcome, run))]
    fired = escalate([None, *skills], outcome.turn_context, run, move=outcome.move)
    return stack.advance(outcome.with_events(*fired), run, Stop("escalated")) if fired else None


def _is_several_words(text: str) -> bool:
    text = trim(text)
    return " " in text or (len(text) > 3 and not text.isascii())


def _may_hold_another_value(step: QuestionStep, run: Run) -> bool:
    """A reader overlooks only a value of its own kind, or a time beside a date."""
    kind = step.input_validation.type
    if kind in ("yes_no", "text"):
        return False
    others = [each for each in run.skill.definition.questions if each.input_key != step.input_key]
    kinds = {each.input_validation.type for each in others}
    has_calls = run.caller_id or any(isinstance(s, CallStep) for s in run.skill.definition.steps)
    return kind in kinds or (kind in _WHEN and bool(has_calls or kinds & {*_WHEN, "choice"}))


def _read(outcome: Outcome, run: Run) -> tuple[list[Place], Reading, values.Changes]:
    turn_context = outcome.turn_context
    places = places_of(stack.chain_of(outcome, run), turn_context)
    reading = values.read(turn_context.message.text, places, turn_context)
    changes = values.changes_in(reading, places, run, turn_context)
    if run.awaits_follow_up:  # a yes would be to the follow-up
        open_ids = {place.id for place in places if place.is_open}
        kept = {
            k: v for k, v in changes.values.items() if not (k in open_ids and isinstance(v, bool))
        }
        changes = replace(changes, values=kept)
    return places, reading, changes


def _apply(
    catalog: Catalog,
    outcome: Outcome,
    run: Run,
    places: list[Place],
    changes: values.Changes,
    reading: Reading,
) -> Outcome:
    turn_context = outcome.turn_context
    run = replace(run, unplaced=[], wishes=[] if reading.is_objection else run.wishes)
    run = run if changes.to_ask else values.with_wish(run, turn_context.message.text, turn_context)
    return values.apply(_with_aside(catalog, outcome, run, reading), run, places, changes)


def _with_aside(catalog: Catalog, outcome: Outcome, run: Run, reading: Reading) -> Outcome:
    """A question that came with an answer goes to guidance, while the flow moves on."""
    if not reading.aside:
        return outcome
    route = _route(catalog, starting.reading(outcome, text=reading.aside), run)
    if route.destination == "generate" and route.skills:
        return starting.as_sent(routing.guide(catalog, route), outcome)
    return outcome.saying("unanswered")


def _route(catalog: Catalog, outcome: Outcome, run: Run) -> Route:
    """Naming the flow that called this one asks for nothing else."""
    route = routing.route(catalog, outcome, run)
    callers = {each.skill.id for each in stack.chain_of(outcome, run)}
    is_own = route.destination == "flow" and route.skills[0].id in callers
    return Route("generate", [], route.outcome) if is_own else route


def _clear_request(catalog: Catalog, outcome: Outcome, run: Run) -> Route | None:
    """A statement is matched by keywords alone, so that an answer encodes nothing."""
    message = outcome.turn_context.message
    is_request = bool(message.intent) or opens_a_request(message.text)
    if not is_request and len(message.text.split()) > _WORDS_OF_A_COMMAND:
        return None
    route = _route(catalog if is_request else replace(catalog, meaning=None), outcome, run)
    if not (route.skills and route.is_clear):
        return None
    in_keywords = sum(map(len, route.outcome.matches[0].hits)) / max(len(bare(message.text)), 1)
    return route if is_request or in_keywords >= _SHARE_IN_KEYWORDS else None


def _interrupt(catalog: Catalog, route: Route, run: Run) -> Outcome:
    if route.destination != "generate":
        return starting.follow(catalog, route, run)
    outcome, turn_context = route.outcome, route.outcome.turn_context
    if not flow_moves.is_stuck(outcome, run):
        prompt = turn_context.fill(run.question.input_prompt, run) if run.question else ""
        asked = run.follow_up["text"] if run.follow_up else prompt
        outcome = routing.guide(catalog, route, asked)
    return flow_moves.detour(outcome, run, "side_question")


def _in_its_language(outcome: Outcome) -> Outcome:
    """What is no answer may be a change of language."""
    turn_context, settings = outcome.turn_context, outcome.turn_context.settings
    language = turn_context.message.language or language_of(
        turn_context.message.text,
        turn_context.language,
        settings.default_language,
        settings.languages,
        is_in_flow=True,
    )
    return replace(outcome, turn_context=replace(turn_context, language=language))
