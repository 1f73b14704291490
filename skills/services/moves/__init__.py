"""Finds the moves that customers make in any conversation, such as asking for a person."""

import logging
from dataclasses import dataclass

from skills.services.definition.fields import MoveName
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.moves.by_meaning import meant
from skills.services.moves.by_words import (
    after_cancelling,
    asks_for_a_person,
    asks_to_undo,
    declines,
    nearly_said,
    said,
    said_last,
)
from skills.services.moves.sentence import Sentence

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Move:
    name: MoveName
    rest: str = ""  # for `cancel`: what else the message asks for, as typed


def find_move(text: str) -> Move | None:
    """The move that a message's words make."""
    sentence = Sentence.of(text)
    if not sentence.has_known_words:
        return None
    if asks_for_a_person(sentence):
        return Move("human")
    if name := said(sentence):
        return None if declines(name, sentence) else Move(name)
    rest = after_cancelling(sentence, text)
    return Move("cancel", rest) if rest else None


def guess_move(text: str, encoder: Encoder | None) -> Move | None:
    """The move that a message is close to. Only for one that no question or skill has a use for."""
    sentence = Sentence.of(text)
    name = nearly_said(sentence) or said_last(sentence)
    if encoder and not name:
        try:
            name = meant(text, sentence, encoder)
        except Exception:  # as in matching, a model's fault must not fail the turn
            logger.exception("Finding a move by meaning failed")
    return Move(name) if name and not declines(name, sentence) else None


def wants_to_undo(text: str) -> bool:
    """Whether a message, sent just after a flow has done something, takes that back."""
    return asks_to_undo(Sentence.of(text))
