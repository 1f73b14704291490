"""A message that comes while a flow waits: a reply, a move, or something for `sentences`."""

from dataclasses import replace
from typing import Any

from skills.services import routing
from skills.services.catalog import Catalog
from skills.services.conversation import (
    flow_moves,
    follow_up_replies,
    interruptions,
    offers,
    sentences,
    stack,
    starting,
)
from skills.services.conversation.replies import picked
from skills.services.flow.inputs import Answer, DontKnow
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.flow.turn_context import TurnContext
from skills.services.moves import Move, find_move
from skills.services.outcome import Outcome
from skills.services.text.normalising import bare, trim
from skills.services.understanding import means_the_same

_COURTESIES = ("greeting", "thanks", "goodbye")


def take(catalog: Catalog, outcome: Outcome, run: Run) -> Outcome:
    turn_context, message = outcome.turn_context, outcome.turn_context.message
    if (is_accepted := offers.reply_to_offer(outcome)) is not None:
        return offers.answer_person(outcome, run, is_accepted=is_accepted)
    question = Question(run.question, run, turn_context) if run.question else None
    is_current = message.in_reply_to in (None, run.question_id) or (
        message.choice is None and message.in_reply_to == outcome.earlier.question_id
    )
    choice = _choice(run, turn_context) if is_current else None
    value = _value(question, run, turn_context) if is_current and question and not choice else None
    move = _move(turn_context) if message.choice is None else None
    is_label = move and question and value is not None and question.is_option(message.text)
    if move and (is_label or _beats(move, question, value, choice)):
        move = None
    if move and move.rest and (taken := sentences.take_rest(catalog, outcome, run, move.rest)):
        return taken
    outcome = outcome.with_move(move)

    if escalated := interruptions.escalating(outcome, run):
        return escalated
    if catalog.failed:
        return starting.follow(catalog, routing.route(catalog, outcome))
    if not (question or run.follow_up):
        return stack.advance(outcome, run, Answer(None))
    if move and (is_current or move.name == "cancel"):
        return flow_moves.make(catalog, outcome, run, move)
    if choice == "no" and message.choice is None and sentences.says_more_than_no(message.text):
        return sentences.take_no(catalog, outcome, run)
    if choice:
        return follow_up_replies.take(outcome, run, choice)
    if is_current and question and question.is_skip(message.text, message.choice):
        return stack.advance(outcome, replace(run, message_text=""), DontKnow())
    is_button = message.choice is not None
    if not is_current or (is_button and (run.follow_up or not (question and question.choices))):
        return flow_moves.detour(outcome, run, "old_button")
    if is_button:
        return stack.advance(outcome, run, Answer(value))
    if not trim(message.text):
        return flow_moves.detour(outcome, run, "empty_message")
    if question is None or value is None:
        return sentences.take(catalog, outcome, run, question)
    if question.would_take_stray_secret:
        return flow_moves.detour(outcome, replace(run, follow_up=None), "stray_secret")
    return sentences.take_answer(catalog, outcome, run, question, value)


def _choice(run: Run, turn_context: TurnContext) -> str | None:
    """The reply to the engine's own question, if one is open."""
    if not (follow_up := run.follow_up):
        return None
    choice = picked(follow_up["choices"], turn_context)
    if choice is None and follow_up["kind"] == "remembered":
        return "yes" if means_the_same(turn_context.message.text, turn_context.locale) else None
    return choice


def _value(question: Question, run: Run, turn_context: TurnContext) -> Any:
    """The plain answer to the flow's question. While a follow-up is open, a yes is not one."""
    message = turn_context.message
    if run.awaits_follow_up and question.step.input_validation.type in ("yes_no", "text", "name"):
        return None
    if message.choice is not None:
        return question.read_button(message.choice)
    return question.read_text(message.text)


def _move(turn_context: TurnContext) -> Move | None:
    text = turn_context.message.text
    is_cancel = bare(text) in turn_context.settings.bare_cancel_phrases
    return Move("cancel") if is_cancel else find_move(text)


def _beats(move: Move, question: Question | None, value: Any, choice: str | None) -> bool:
    """Whether the reply outweighs the move. An option or a yes does, and a value a courtesy."""
    if choice:
        return choice not in ("no", "none") or move.name in _COURTESIES
    if question is None or value is None:
        return False
    kind = question.step.input_validation.type
    if kind == "choice":
        return move.name != "greeting"  # "good morning" chooses no time
    if value is True:
        return True
    return move.name in _COURTESIES and kind not in ("text", "name")
