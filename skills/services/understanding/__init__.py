"""Reads a message against all of a flow's questions. What could be misread is not taken."""

from collections.abc import Sequence
from typing import Any

from skills.services.answers import Locale
from skills.services.answers.sentences.clauses import Clause
from skills.services.answers.sentences.tags import Tag
from skills.services.text.normalising import plain
from skills.services.understanding import replies
from skills.services.understanding.assigning import Assignment, assign
from skills.services.understanding.mentions import find_mentions
from skills.services.understanding.message import Message
from skills.services.understanding.objections import called_wrong, objects
from skills.services.understanding.questions import Question
from skills.services.understanding.reading import Ambiguity, Reading, Slot
from skills.services.understanding.same import means_the_same

__all__ = ["Ambiguity", "Reading", "Slot", "means_the_same", "understand"]

# Beyond these a message is a letter or a list, whose values are too easily misread.
_LONGEST_MESSAGE = 1000
_MOST_NUMBERS = 30


def understand(text: str, slots: Sequence[Slot], open_id: str | None, locale: Locale) -> Reading:
    """`open_id` is None for an opening message."""
    if len(text) > _LONGEST_MESSAGE or len(plain(text)) > _LONGEST_MESSAGE:
        return Reading()
    message = Message(text, slots, open_id, locale)
    if sum(word.is_number or word.has(Tag.DAY) for word in message.text.words) > _MOST_NUMBERS:
        return Reading()
    find_mentions(message)
    assignment = assign(message)
    values = {
        key: value
        for key, value in assignment.values.items()
        if not message.questions[key].is_restated(value)
    }
    ambiguous = [
        Ambiguity(message.text.cut(mention.span), {key: mention.values[key] for key in keys})
        for mention, keys in assignment.tied.items()
    ]
    if message.open is None:
        return Reading(values, ambiguous)

    to_change = called_wrong(message, assignment)
    touched = [*values, *to_change, *(key for each in ambiguous for key in each.values)]
    is_objection = objects(message, assignment) or any(
        message.questions[key].is_answered for key in touched
    )
    aside = replies.side_question(message, assignment.used)
    values.pop(message.open.id, None)
    answer = _answer(message, message.open, assignment, aside)
    if answer is not None and not (is_objection and message.open.type == "yes_no"):
        values[message.open.id] = answer
    has_answer = bool(values or ambiguous or to_change)
    asked = replies.as_typed(message, aside) if aside and has_answer else ""
    return Reading(values, ambiguous, to_change, is_objection, asked)


def _answer(
    message: Message, question: Question, assignment: Assignment, aside: list[Clause]
) -> Any:
    """The open question's."""
    answer = assignment.values.get(question.id)
    is_mentioned = any(question.id in mention.values for mention in message.mentions)
    if answer is None and not is_mentioned and question.type != "name":
        answer = replies.answer_in_rest(message, question, assignment.used, aside)
    if question.type != "yes_no":
        return answer
    if answer is None and replies.declines(message):
        return False
    return None if answer is None or replies.is_hedged(message, answer, aside) else answer
