"""Gives each value to the one question that it is for, or to none."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from skills.services.answers.sentences.tags import Tag
from skills.services.understanding.cues import score
from skills.services.understanding.intent import is_given
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import Question
from skills.services.understanding.stance import Stance, stances

Scores = dict[str, float]  # by question


@dataclass
class Assignment:
    values: dict[str, Any] = field(default_factory=dict)  # by question, changed or not
    tied: dict[Mention, list[str]] = field(default_factory=dict)
    # Questions whose answer is denied, or that were given no one valid value.
    unsettled: set[str] = field(default_factory=set)
    used: set[int] = field(default_factory=set)  # the words of the values, tied or not


def assign(message: Message) -> Assignment:
    stance = stances(message)
    denied = [each for each in message.mentions if stance[each] is Stance.DENIED]
    disowned = {key for mention in denied for key in message.holders(mention)}
    scores = {m: _scores(message, m, disowned) for m in message.mentions if m not in denied}
    given, tied = _match(message, {mention: each for mention, each in scores.items() if each})
    result = Assignment()
    for key, mentions in given.items():
        is_meant = all(stance[mention] is Stance.MEANT for mention in mentions)
        value = _value(message, message.questions[key], mentions) if is_meant else None
        if value is None:
            result.unsettled |= {key} if is_meant or message.signals_change else set()
        else:
            result.values[key] = value
            result.used.update(index for mention in mentions for index in mention.span)
    for mention, keys in tied.items():
        if stance[mention] is Stance.MEANT and mention.values[keys[0]] is not None:
            result.tied[mention] = keys
            result.used.update(mention.span)
    if len(disowned) == 1 or not result.used:
        result.unsettled |= disowned - result.values.keys()
    return result


def _scores(message: Message, mention: Mention, disowned: set[str]) -> Scores:
    questions = [message.questions[key] for key in mention.values]
    # After "sorry, I meant 3", being open settles nothing against a question that was answered.
    is_sorry = any(
        word.tags & {Tag.REPAIR, Tag.CONJUNCTION} == {Tag.REPAIR} for word in message.text.words
    )
    is_correction = (is_sorry or message.says(Tag.NO, Tag.WRONG, Tag.CHANGE)) and any(
        each.is_answered and mention.values[each.id] is not None for each in questions
    )
    scores: Scores = {}
    for each in questions:
        if (found := score(message, mention, each)) is not None:
            # In "not 2, 3" the 3 is for whichever question has a 2.
            found += Weight.NAME * (each.id in disowned)
            scores[each.id] = found + Weight.OPEN * (each.is_open and not is_correction)
    given = {
        each.id: scores[each.id]
        for each in questions
        if each.id in scores and is_given(message, mention, each)
    }
    is_second_best = max(given.values(), default=0) < max(scores.values(), default=0)
    return {} if is_second_best else given


def _match(
    message: Message, waiting: dict[Mention, Scores]
) -> tuple[dict[str, list[Mention]], dict[Mention, list[str]]]:
    """The surest first. What they answer is closed to the others."""
    given: dict[str, list[Mention]] = defaultdict(list)
    while True:
        best = {mention: _best(message, mention, scores) for mention, scores in waiting.items()}
        clear = {m: waiting[m][keys[0]] for m, keys in best.items() if len(keys) == 1}
        if not clear:
            return given, best
        top = max(clear.values())
        closed = {best[mention][0] for mention in clear if clear[mention] == top}
        for mention, scores in list(waiting.items()):
            key = best[mention][0]
            left = {other: scores[other] for other in scores if other not in closed}
            is_beaten = mention in clear and key in closed
            if is_beaten and (clear[mention] == top or _is_a_rival(mention, key, left)):
                given[key].append(mention)
                left = {}
            waiting[mention] = left
        waiting = {mention: scores for mention, scores in waiting.items() if scores}


def _is_a_rival(mention: Mention, key: str, others: Scores) -> bool:
    """Whether a value that lost a question still puts the winner in doubt."""
    if mention.kind == "name":
        return False  # any stray word may look like one
    return not others or bool(mention.evidence.get(key))


def _best(message: Message, mention: Mention, scores: Scores) -> list[str]:
    top = max(scores.values())
    keys = [key for key, each in scores.items() if each == top]
    keys = [key for key in keys if mention.values[key] is not None] or keys
    held = [key for key in keys if key in message.holders(mention)]
    changed = [key for key in keys if key not in held]
    return held[:1] if held and not (changed and message.signals_change) else changed


def _value(message: Message, question: Question, mentions: list[Mention]) -> Any:
    """None unless the mentions agree on one that is valid."""
    values: list[Any] = []
    for mention in sorted(mentions, key=lambda each: each.span.start):
        value = mention.values[question.id]
        values += [
            each for each in (value if isinstance(value, list) else [value]) if each not in values
        ]
    clauses = (message.clause_at(mention.span.start).span for mention in mentions)
    is_added = question.is_answered and any(
        message.text.has(each, Tag.ADDITION) for each in clauses
    )
    if None in values:
        return None
    if question.slot.validation.multiple:
        return _list(message, question, values, is_added)
    # "2 adults and 2 children" are not 2 people.
    is_sum = len({mention.evidence.get(question.id) for mention in mentions} - {None, 0}) > 1
    if (is_sum and question.type == "number") or (is_added and question.type == "choice"):
        return None
    if len(values) > 1 and message.signals_change:
        values = [value for value in values if not question.holds(value)]
    return values[0] if len(values) == 1 else None


def _list(message: Message, question: Question, values: list[Any], is_added: bool) -> Any:
    """None where it is unclear whether they join the options that were chosen or replace them."""
    present = question.slot.value if question.is_answered else []
    if is_added:
        return [*present, *(value for value in values if value not in present)]
    if present and set(values) == set(present):
        return present
    return values if not present or message.says(Tag.CHANGE, Tag.NO, Tag.HEDGE) else None
