"""Whether the customer stands by a value, denies it or leaves it open."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.understanding.cues import roles_of
from skills.services.understanding.message import Mention, Message

_SMALL = (Tag.ARTICLE, Tag.DETERMINER, Tag.LINK, Tag.FOR, Tag.PREPOSITION)


class Stance(Enum):
    MEANT = auto()
    DENIED = auto()  # "not Friday", and the 2 of "2, sorry, 3"
    LEFT_OPEN = auto()  # "Friday or Saturday", "before Friday"


def stances(message: Message) -> dict[Mention, Stance]:
    found = dict.fromkeys(message.mentions, Stance.MEANT)
    found |= {each: Stance.LEFT_OPEN for each in message.mentions if _is_a_bound(message, each)}
    found |= dict.fromkeys(_denied(message), Stance.DENIED)
    for first, second in pairwise(message.mentions):
        if not (first.values.keys() & second.values.keys() or first.kind == second.kind):
            continue
        between = message.text.words[first.span.stop : second.span.start]
        words = [word for word in between if not word.has(*_SMALL)]
        if any(word.has(Tag.ALTERNATIVE) for word in words[:2]):
            meant = [each for each in (first, second) if found[each] is Stance.MEANT]
            found |= dict.fromkeys(meant, Stance.LEFT_OPEN)
        elif found[first] is not Stance.MEANT and words and all(w.has(Tag.AND) for w in words):
            found[second] = found[first]  # "between 3 and 5"
        elif len(between) == 1 and between[0].has(Tag.AND) and _is_unplaced_number(first, second):
            found[second] = Stance.DENIED  # "the kids are 5 and 7"
        elif found[second] is Stance.MEANT and (old := _replaced(message, first, second)):
            found |= {first: Stance.MEANT, old: Stance.DENIED}
    return found


def _is_unplaced_number(first: Mention, second: Mention) -> bool:
    is_bare = len(first.span) == len(second.span) == 1
    return first.kind == second.kind == "number" and is_bare and not first.values


def _replaced(message: Message, first: Mention, second: Mention) -> Mention | None:
    """The one that gives way to the other: "change 2 to 3", "Friday, sorry, Saturday"."""
    text, between = message.text, range(first.span.stop, second.span.start)
    words = [text[i] for i in between if not text[i].has(*_SMALL, Tag.COPULA, Tag.COURTESY)]
    if not all(word.has(Tag.NO, Tag.REPAIR, Tag.CHANGE, Tag.WRONG) for word in words):
        return None
    if not words:
        lead = range(message.clause_at(first.span.start).span.start, first.span.start)
        is_change = text.has(lead, Tag.CHANGE) and text.has(between, Tag.TO)
        return first if is_change and message.holders(first) else None
    is_no = all(word.has(Tag.NO) for word in words)
    if is_no and message.holders(second) and not message.holders(first):
        return second  # Spanish "3, no 2"
    is_correction = not all(word.has(Tag.CONJUNCTION) for word in words)
    is_alike = roles_of(message, second) <= roles_of(message, first)
    return first if is_correction and is_alike else None


def _is_a_bound(message: Message, mention: Mention) -> bool:
    """As "until Friday" is, except to a question that asks until when."""
    text, index = message.text, mention.span.start
    if mention.kind not in ("date", "time", "number"):
        return False
    if text.beside(mention.span.stop - 1, 1).has(Tag.BOUND_AFTER):
        return True
    while text.beside(index, -1).has(Tag.ARTICLE, Tag.DETERMINER, Tag.DATE):
        index -= 1
    before = text.beside(index, -1)
    asks_end = any(Tag.END in message.questions[key].wording.roles for key in mention.values)
    is_asked = asks_end and before.has(Tag.END)
    return before.has(Tag.BOUND) and index - 1 not in message.taken and not is_asked


def _denied(message: Message) -> Iterator[Mention]:
    """A negation reaches all of "not Friday at 3pm", but only the first of "not 2 3"."""
    for clause in message.clauses:
        inside = [each for each in message.mentions if each.span.start in clause.span]
        is_denying, position, kinds = False, clause.span.start, set[str]()
        for mention in inside:
            before = range(position, mention.span.start)
            is_denying = is_denying and mention.kind not in kinds
            is_denying = _denies(message.text, before, is_denying, follows_value=bool(kinds))
            lead = message.text.beside(mention.span.start, -1)
            is_refused = lead.has(Tag.EXCEPTION) or (mention.kind == "choice" and lead.has(Tag.NO))
            is_denied = is_denying or is_refused or _is_denied_after(message, mention, inside)
            if is_denied and mention.kind != "yes_no":
                kinds.add(mention.kind)
                yield mention
            position = mention.span.stop


def _denies(text: Text, words: range, is_denying: bool, follows_value: bool) -> bool:
    """Whether a negation reaches past these words. It stops in "not Friday make it Monday"."""
    for index in words:
        word = text[index]
        if word.has(Tag.NEGATION, Tag.DOUBT):
            is_denying = True
        elif word.has(Tag.WRONG) and not follows_value:
            is_denying = False
        elif word.has(Tag.CHANGE, Tag.REPAIR) and word.phrase.start == index:
            # "I can't make it" and "not able to make it" go on denying.
            is_governed = text[index - 1].has(Tag.NEGATION, Tag.INFINITIVE) or not follows_value
            is_denying = is_denying and is_governed and not text[index - 1].has(Tag.YES)
    return is_denying


def _is_denied_after(message: Message, mention: Mention, neighbours: list[Mention]) -> bool:
    """As in "Friday doesn't work", but not in "3 not 2"."""
    text, clause = message.text, message.clause_at(mention.span.start).span
    later = [each for each in neighbours if each.span.start >= mention.span.stop]
    stop = next((each.span.start for each in later if each.kind == mention.kind), clause.stop)
    for index in (each for each in range(mention.span.stop, stop) if each not in message.taken):
        word = text[index]
        if word.has(Tag.TROUBLE):
            # Headphones that don't work are the ones meant. A morning that doesn't is not.
            is_thing = mention.kind == "choice" and any(text[i].is_unknown for i in mention.span)
            return not (is_thing or mention.is_evident)
        if word.has(Tag.NEGATION):
            following = next((each.span.start for each in later if each.span.start > index), None)
            between = range(word.phrase.stop, following or 0)
            return following is None or not all(text[i].has(*_SMALL) for i in between)
        if word.has(Tag.WRONG) or (word.has(Tag.NO) and index == clause.stop - 1):
            return True
        if word.has(Tag.SUBJECT) and not text[index + 1].has(Tag.NEGATION, Tag.SUBJECT):
            return False
    return False
