"""What the words around a value say of the question that it is for."""

from skills.services.answers.sentences.roles import are_opposed, lead_in, preposition_before
from skills.services.answers.sentences.tags import GRAMMAR, TIME_ROLES, WAYS, Tag, Tags
from skills.services.answers.sentences.text import Text
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import Question

_DASHES = ("-", "–", "—", "~")
_OWNERS = frozenset({Tag.MINE, Tag.THEIRS})
_BETWEEN_NAME_AND_VALUE = GRAMMAR | {Tag.CHANGE, Tag.WRONG, Tag.NAMING, Tag.NUMBER}


def score(message: Message, mention: Mention, question: Question) -> float | None:
    """None if the words say that it is for some other question."""
    total = mention.evidence.get(question.id, 0)
    if mention.kind == "name":
        return total
    said, asked = roles_of(message, mention), question.wording.roles
    if are_opposed(said & (WAYS | TIME_ROLES), asked):
        return None
    if are_opposed(said & _OWNERS, asked) and not said & asked:
        total -= Weight.PROMPT
    text = message.text
    lead = lead_in(text, mention.span.start, message.taken)
    terms = text.terms(index for index in lead if not text[index].has(Tag.DATE, Tag.TIME))
    is_echo = mention.kind != "number" and not terms.isdisjoint(question.words)
    total += Weight.NAME * is_named(message, mention.span, question)
    return total + Weight.ROLE * bool(said & asked) + Weight.PROMPT * is_echo


def is_named(message: Message, span: range, question: Question) -> bool:
    """Whether a word for this question, and no other, labels the value: "rooms: 2"."""
    near = _label_of(message, span, question)
    rivals = [each for each in message.of_type(question.type) if each is not question]
    terms = message.text.terms(near) & question.names
    if terms.difference(*(each.names for each in rivals)):
        return True
    tags = question.called.difference(*(each.called for each in rivals))
    return any(
        message.text[i].tags & tags and not message.text[i].has(Tag.PREPOSITION) for i in near
    )


def _label_of(message: Message, span: range, question: Question) -> list[int]:
    text = message.text
    lead = lead_in(text, span.start, message.taken)
    if not lead and text[span.start - 1].has(Tag.WRONG):
        lead = lead_in(text, span.start - 1, message.taken)  # "the day is wrong, Friday"
    stop = lead.stop
    while stop > lead.start and text[stop - 1].tags & _BETWEEN_NAME_AND_VALUE:
        if question.type == "number" and text[stop - 1].has(Tag.FOR):
            return []  # "a room for 2"
        stop -= 1
    is_unspaced = text[stop - 1].is_unspaced
    size = 4 if is_unspaced else (1 if question.type == "number" else 2)
    return [*range(max(lead.start, stop - size), lead.stop)]


def roles_of(message: Message, mention: Mention) -> Tags:
    """Such as where from, whose, or until when."""
    text, span = message.text, mention.span
    lead = lead_in(text, span.start, message.taken)
    preposition = preposition_before(text, span.start, lead)
    if mention.kind == "choice":
        before = text.beside(span.start, -1)
        is_owned = before.is_unknown and before.text.endswith("'s")
        return preposition & WAYS | (frozenset({Tag.THEIRS}) if is_owned else before.tags & _OWNERS)
    if mention.kind in ("date", "time"):
        return (
            _by_verb(message, mention, lead)
            or preposition & TIME_ROLES
            or _by_order(message, mention)
        )
    return frozenset()


def _by_verb(message: Message, mention: Mention, lead: range) -> Tags:
    """It tells questions apart, but bars none: one may "return it" on the day of collection."""
    text, stop = message.text, mention.span.stop
    if len(message.of_type(mention.kind)) < 2:
        return frozenset()
    after = text.beside(stop - 1, 1)
    near = [stop] if after.has(Tag.TRAILING) else []
    near += [
        index
        for index in reversed(lead)
        if not text[index].has(Tag.TRAILING) or lead.start - 1 not in message.taken
    ]
    if after.has(Tag.FOR, Tag.COPULA):
        near += [stop + 1, stop + 2]  # "Friday for check-out"
    verbs = (
        text[index].tags & TIME_ROLES for index in near if not text[index].has(Tag.PREPOSITION)
    )
    return next(filter(None, verbs), frozenset())


def _by_order(message: Message, mention: Mention) -> Tags:
    alike = [each.span for each in message.mentions if each.kind == mention.kind]
    if len(alike) != 2 or message.says(Tag.CHANGE) or not is_range(message.text, *alike):
        return frozenset()
    return frozenset({Tag.START if mention.span == alike[0] else Tag.END})


def is_range(text: Text, first: range, second: range) -> bool:
    """As "Friday to Monday" and "Friday - Monday" are."""
    is_dash = text.typed[text[first.stop - 1].end : text[second.start].start].strip() in _DASHES
    return is_dash or text[first.stop].tags >= {Tag.END, Tag.PREPOSITION}
