"""Whether the customer means a value, or only mentions it."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from skills.services.answers.sentences.clauses import Mood
from skills.services.answers.sentences.tags import Tag
from skills.services.understanding.cues import roles_of
from skills.services.understanding.message import Mention, Message
from skills.services.understanding.questions import Question

# Their shape says what they are, so a story or a question may give them too.
_EVIDENT = ("text", "email", "phone")
_SMALL = (Tag.ARTICLE, Tag.DETERMINER, Tag.LINK, Tag.FOR, Tag.PREPOSITION)


class Stance(Enum):
    MEANT = auto()
    DENIED = auto()  # "not Friday", and the 2 of "2, sorry, 3"
    LEFT_OPEN = auto()  # "Friday or Saturday", "before Friday"


def stances(message: Message) -> dict[Mention, Stance]:
    found = dict.fromkeys(message.mentions, Stance.MEANT)
    found |= {each: Stance.LEFT_OPEN for each in message.mentions if _is_a_bound(message, each)}
    found |= dict.fromkeys(_denied(message), Stance.DENIED)
    for first, second in _pairs(message):
        between = range(first.span.stop, second.span.start)
        words = [message.text[index] for index in between if not message.text[index].has(*_SMALL)]
        if any(word.has(Tag.ALTERNATIVE) for word in words[:2]):
            found |= {
                each: Stance.LEFT_OPEN for each in (first, second) if found[each] is Stance.MEANT
            }
        elif found[first] is not Stance.MEANT and words and all(w.has(Tag.AND) for w in words):
            found[second] = found[first]  # "between 3 and 5"
        elif found[second] is Stance.MEANT and (old := _replaced(message, first, second)):
            found |= {first: Stance.MEANT} if old is second else {}
            found[old] = Stance.DENIED
    return found


def is_given(message: Message, mention: Mention, question: Question) -> bool:
    """Whether its clause offers it to this question. An answer changes only if that is meant."""
    clause = message.clause_at(mention.span.start)
    if question.holds(mention.values[question.id]):
        return clause.mood is Mood.STATEMENT
    if mention.kind in _EVIDENT and not question.is_answered:
        return clause.mood is not Mood.CONDITION or message.is_opening
    is_settled = question.is_answered and not message.signals_change
    match clause.mood:
        case Mood.STATEMENT:
            return question.is_open or _is_to_the_point(message, mention, question)
        case Mood.REQUEST:
            is_change = message.text.has(clause.span, Tag.CHANGE)
            return is_change or message.is_plain(clause) or not question.is_answered
        case Mood.TENTATIVE:
            has_subject = message.text.has(clause.span, Tag.SUBJECT)
            is_proposal = not has_subject or message.text.has(clause.span, Tag.WISH, Tag.COPULA)
            return is_proposal and message.is_plain(clause) and not is_settled
        case Mood.AVAILABILITY:
            return message.is_opening
        case Mood.STORY if mention.kind == "choice" and not question.is_answered:
            return not message.text.beside(mention.span.stop - 1, 1).has(Tag.REMARK)
        case Mood.STORY:
            is_past = (
                question.wording.is_about_the_past or question.slot.validation.prefer == "past"
            )
            return is_past and not is_settled
        case _:
            return False


def _is_to_the_point(message: Message, mention: Mention, question: Question) -> bool:
    """Unlike the days of "it is snowing today" and "yes, see you Friday"."""
    text, clause = message.text, message.clause_at(mention.span.start)
    if mention.evidence.get(question.id) or text.has(clause.span, Tag.CHANGE):
        return True
    is_wish = text.has(clause.span, Tag.WISH, Tag.JOURNEY)
    if not question.is_answered:
        return (
            is_wish or message.is_plain(clause) or (mention.kind == "choice" and message.is_opening)
        )
    if message.signals_change:
        return is_wish or message.is_plain(clause) or mention.kind in (*_EVIDENT, "choice", "name")
    is_chat = text[0].has(Tag.YES) and text.has(clause.span, Tag.PLAIN) and not is_wish
    return message.is_plain(clause) and not is_chat


def _pairs(message: Message) -> Iterator[tuple[Mention, Mention]]:
    """Neighbours that could answer the same question."""
    for first, second in pairwise(message.mentions):
        if first.values.keys() & second.values.keys() or first.kind == second.kind == "number":
            yield first, second


def _replaced(message: Message, first: Mention, second: Mention) -> Mention | None:
    """The one that gives way to the other: "change 2 to 3", "Friday, sorry, Saturday"."""
    text = message.text
    between = [text[i] for i in range(first.span.stop, second.span.start)]
    words = [word for word in between if not word.has(*_SMALL, Tag.COPULA, Tag.COURTESY)]
    if not all(word.has(Tag.NO, Tag.REPAIR, Tag.CHANGE, Tag.WRONG) for word in words):
        return None
    is_held = [
        any(message.questions[key].holds(value) for key, value in each.values.items())
        for each in (first, second)
    ]
    if not words:
        is_change = text.has(
            range(message.clause_at(first.span.start).span.start, first.span.start), Tag.CHANGE
        )
        return first if is_change and is_held[0] and any(w.has(Tag.TO) for w in between) else None
    if all(word.has(Tag.NO) for word in words) and is_held[1] and not is_held[0]:
        return second  # Spanish "3, no 2"
    is_correction = any(not word.has(Tag.CONJUNCTION) for word in words)
    return (
        first if is_correction and roles_of(message, second) <= roles_of(message, first) else None
    )


def _is_a_bound(message: Message, mention: Mention) -> bool:
    """ "Until Friday" is one, except to a question that asks until when."""
    text, index = message.text, mention.span.start
    if text.beside(mention.span.stop - 1, 1).has(Tag.BOUND_AFTER):
        return True
    while text.beside(index, -1).has(Tag.ARTICLE, Tag.DETERMINER, Tag.DATE):
        index -= 1
    before = text.beside(index, -1)
    if (
        not before.has(Tag.BOUND)
        or index - 1 in message.taken
        or mention.kind in (*_EVIDENT, "name")
    ):
        return False
    if mention.kind == "choice":
        return False  # "by card"
    return not any(
        before.has(Tag.END) and Tag.END in message.questions[key].wording.roles
        for key in mention.values
    )


def _denied(message: Message) -> Iterator[Mention]:
    for clause in message.clauses:
        inside = [each for each in message.mentions if each.span.start in clause.span]
        is_denying, position, denied = False, clause.span.start, set[str]()
        for mention in inside:
            before = range(position, mention.span.start)
            is_denying = _denies(
                message, before, is_denying and mention.kind not in denied, bool(denied)
            )
            is_refused = mention.kind == "choice" and message.text.beside(
                mention.span.start, -1
            ).has(Tag.NO)
            if mention.kind != "yes_no" and (
                is_denying or is_refused or _is_denied_after(message, mention, inside)
            ):
                denied.add(mention.kind)
                yield mention
            position = mention.span.stop


def _denies(message: Message, words: range, is_denying: bool, follows_value: bool) -> bool:
    """Whether a negation reaches past these words. It stops in "not Friday make it Monday"."""
    text = message.text
    for index in words:
        word = text[index]
        if word.has(Tag.NEGATION, Tag.DOUBT):
            is_denying = True
        elif word.has(Tag.WRONG) and not follows_value:
            is_denying = False
        elif word.has(Tag.CHANGE, Tag.REPAIR) and word.phrase.start == index:
            is_denying = is_denying and text[index - 1].has(
                Tag.NEGATION, Tag.TO, Tag.PLAIN, Tag.WISH
            )
    return is_denying


def _is_a_thing(message: Message, mention: Mention) -> bool:
    """Headphones that don't work are the ones meant. A morning that doesn't work is not."""
    is_noun = any(message.text[index].is_unknown for index in mention.span)
    return mention.kind == "choice" and is_noun


def _is_denied_after(message: Message, mention: Mention, neighbours: list[Mention]) -> bool:
    """As in "Friday doesn't work", but not in "3 not 2"."""
    text, clause = message.text, message.clause_at(mention.span.start).span
    for index in range(mention.span.stop, clause.stop):
        word = text[index]
        if index in message.taken:
            if any(each.kind == mention.kind and index in each.span for each in neighbours):
                return False
            continue
        is_last_no = word.has(Tag.NO) and index == clause.stop - 1
        if word.has(Tag.TROUBLE):
            return mention.kind not in _EVIDENT and not _is_a_thing(message, mention)
        if word.has(Tag.NEGATION, Tag.WRONG) or is_last_no:
            later = next((each for each in neighbours if each.span.start > index), None)
            between = range(word.phrase.stop, later.span.start) if later else None
            is_for_next = between is not None and all(text[i].has(*_SMALL) for i in between)
            return not (is_for_next and word.has(Tag.NEGATION))
        if word.has(Tag.SUBJECT) and not text[index + 1].has(Tag.NEGATION, Tag.SUBJECT):
            return False
    return False
