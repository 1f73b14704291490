"""A message in a flow that is more, or less, than a plain answer to the open question."""

from dataclasses import replace
from typing import Any

from skills.services.answers.tokens import tokenise
from skills.services.catalog import Catalog
from skills.services.conversation import (
    as_the_model_reads,
    flow_moves,
    follow_up_replies,
    interruptions,
    stack,
    starting,
    values,
)
from skills.services.definition import CallStep, QuestionStep
from skills.services.flow.inputs import Answer, DontKnow
from skills.services.flow.places import Place, is_free_text, places_of
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.flow.secret_memory import private
from skills.services.moves import guess_move, wants_to_undo
from skills.services.outcome import Outcome
from skills.services.text.language import language_of
from skills.services.text.normalising import trim
from skills.services.understanding import Reading
from skills.services.understanding.openers import (
    opens_a_correction,
    opens_a_request,
    sounds_like_a_change,
)

_WORDS_OF_AN_OBJECTION = 8
_WHEN = {"date", "time"}


def take_answer(
    catalog: Catalog, outcome: Outcome, run: Run, question: Question, value: Any
) -> Outcome:
    """The open question would take the message. A word or two is no more than that."""
    step, text = question.step, outcome.turn_context.message.text
    run = replace(run, unplaced=[]) if run.unplaced else run
    if not _is_several_words(text):
        return stack.advance(outcome, run, Answer(value))
    may_correct = opens_a_correction(text) if step.sensitive else sounds_like_a_change(text)
    may_correct = may_correct or (value is False and says_more_than_no(text))
    # A number, a day or a name could be part of any request. A code or an address is this one's.
    is_general = step.input_validation.type in ("number", "name", *_WHEN) and not step.sensitive
    named = (
        is_general and not may_correct and interruptions.flow_named(catalog, outcome, run, question)
    )
    if named:
        return interruptions.follow(catalog, named, run)
    if may_correct or (not step.sensitive and _may_hold_another_value(step, run)):
        if taken := _for_other_questions(catalog, outcome, run, step):
            return taken
        run = values.with_wish(run, text, outcome.turn_context)
    takes_anything = is_free_text(step) or step.input_validation.type == "name"
    may_leave = takes_anything and step.interruptible and not step.sensitive
    if may_leave and (route := interruptions.clear_request(catalog, outcome, run)):
        return interruptions.follow(catalog, route, run)
    return stack.advance(outcome, run, Answer(value))


def _for_other_questions(
    catalog: Catalog, outcome: Outcome, run: Run, step: QuestionStep
) -> Outcome | None:
    """The turn, if a message that the open question would take concerns another one."""
    outcome, places, reading, changes = _read(outcome, run)
    own = {place.id for place in places if place.is_open}
    gives_a_value = bool(changes.values.keys() - own or changes.unplaced)
    if is_free_text(step) and not gives_a_value:
        # "Wrong day" may also be the answer, so it is taken for that if it is said again.
        is_brief = len(outcome.turn_context.message.text.split()) <= _WORDS_OF_AN_OBJECTION
        if not outcome.turn_context.is_private and (run.doubted_at == step.id or not is_brief):
            return None
        run = replace(run, doubted_at=step.id)
    if is_free_text(step) and not reading.is_objection:  # any text may name a day
        return None
    if gives_a_value or changes.to_ask:
        return _apply(catalog, outcome, run, places, changes, reading)
    return follow_up_replies.ask_what_to_change(outcome, run) if reading.ambiguous else None


def take(catalog: Catalog, outcome: Outcome, run: Run, question: Question | None) -> Outcome:
    """The open question does not take the message as it stands."""
    text = outcome.turn_context.message.text
    outcome, places, reading, changes = _read(outcome, run)
    is_correction = reading.is_objection or bool(changes.to_ask)
    may_be_request = question and changes and not (is_correction or reading.aside)
    if (
        question
        and may_be_request
        and (named := interruptions.flow_named(catalog, outcome, run, question))
    ):
        return interruptions.follow(catalog, named, run)
    if changes and (is_correction or reading.aside or not opens_a_request(text)):
        return _apply(catalog, outcome, run, places, changes, reading)
    is_confirming = run.follow_up is not None and run.follow_up["kind"] == "confirm"
    if is_confirming and not changes and reading.values.get(values.STAND_IN.id):
        return follow_up_replies.take(
            interruptions.with_aside(catalog, outcome, run, reading), run, "yes"
        )
    is_public = question and not (changes or question.step.sensitive)
    if question and is_public and question.why_rejected(text) == "half_of_day":
        vague = outcome.turn_context.mask(text, run)
        return flow_moves.detour(outcome, replace(run, vague_time=vague), "half_of_day")

    original, outcome = outcome, _in_its_language(outcome)
    if question is None or question.step.interruptible:
        route = interruptions.route(catalog, outcome, run)
        is_doubtful = bool(changes) or reading.is_objection
        is_side_question = interruptions.is_for_an_article(route) and not is_doubtful
        if is_side_question or (route.skills and (route.is_clear or not is_doubtful)):
            return interruptions.follow(catalog, route, run)
        outcome = route.outcome
    if changes:
        return _apply(catalog, starting.as_sent(outcome, original), run, places, changes, reading)
    if flow_moves.has_acted(outcome, run) and wants_to_undo(text):
        return values.refuse(outcome, run, "too_late")
    if reading.is_objection and any(place.value is not None for place in places):
        return follow_up_replies.ask_what_to_change(outcome, run)
    if move := guess_move(text, catalog.encoder):
        outcome = outcome.with_move(move)
        return interruptions.escalating(outcome, run) or flow_moves.make(
            catalog, outcome, run, move
        )
    if decided := as_the_model_reads.in_flow(catalog, outcome, run, places):
        return decided
    if run.awaits_follow_up:
        return flow_moves.detour(outcome, run, "other_values", "invalid_answer")
    step = run.question
    if step and step.help and not (step.optional or run.has_given_help) and opens_a_request(text):
        return stack.advance(outcome, run, DontKnow())  # "where do I find it?" gets the help
    return stack.advance(outcome, run, Answer(None))


def take_no(catalog: Catalog, outcome: Outcome, run: Run) -> Outcome:
    """A no to the engine's own confirmation, which may say what is right instead."""
    outcome, places, reading, changes = _read(outcome, run)
    if changes:
        return _apply(catalog, outcome, run, places, changes, reading)
    return follow_up_replies.take(outcome, run, "no")


def take_rest(catalog: Catalog, outcome: Outcome, run: Run, rest: str) -> Outcome | None:
    """What follows "never mind" may be a correction, or the answer after all."""
    shortened = starting.reading(outcome, text=rest)
    shortened, places, reading, changes = _read(shortened, run)
    if (
        shortened.turn_context.is_private
        or not changes.values
        or (opens_a_request(rest) and not reading.is_objection)
    ):
        return None
    taken = interruptions.escalating(outcome, run) or _apply(
        catalog, shortened, run, places, changes, reading
    )
    return starting.as_sent(taken, outcome)


def says_more_than_no(text: str) -> bool:
    """Whether a no could hold a correction, as "nope, I said Friday" does."""
    return len(tokenise(text)) > 2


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


def _read(outcome: Outcome, run: Run) -> tuple[Outcome, list[Place], Reading, values.Changes]:
    """A message that gives a secret anew is as private as one that was asked for it."""
    turn_context = outcome.turn_context
    places = places_of(stack.chain_of(outcome, run), turn_context)
    reading = values.read(turn_context.message.text, places, turn_context)
    secret = {
        place.id for place in places if place.question.step.sensitive and place.value is not None
    }
    if not secret.isdisjoint(
        [*reading.values, *(id_ for a in reading.ambiguous for id_ in a.values)]
    ):
        turn_context = replace(
            turn_context, secrets=private(turn_context.secrets, turn_context.message.text)
        )
        outcome = replace(outcome, turn_context=turn_context)
    changes = values.changes_in(reading, places, run, turn_context)
    if run.awaits_follow_up:  # a yes would be to the follow-up
        open_ids = {place.id for place in places if place.is_open}
        kept = {
            k: v for k, v in changes.values.items() if not (k in open_ids and isinstance(v, bool))
        }
        changes = replace(changes, values=kept)
    return outcome, places, reading, changes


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
    return values.apply(
        interruptions.with_aside(catalog, outcome, run, reading), run, places, changes
    )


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
