"""What the customer wants changed without saying to what."""

from skills.services.answers.sentences.clauses import Clause, Mood
from skills.services.answers.sentences.tags import TIME_ROLES, Tag
from skills.services.understanding.assigning import Assignment
from skills.services.understanding.message import Message
from skills.services.understanding.questions import Question

_MAY_OBJECT = (Mood.STATEMENT, Mood.REQUEST, Mood.TENTATIVE, Mood.STORY)
_OBJECTIONS = (Tag.CHANGE, Tag.WRONG, Tag.OTHER)
_AROUND_A_NOUN = (Tag.NO, Tag.NEGATION, Tag.ARTICLE, Tag.DETERMINER, Tag.COPULA, Tag.COURTESY)


def called_wrong(message: Message, assignment: Assignment) -> list[str]:
    """The answered questions that are to be asked again, in the flow's order."""
    keys = set(assignment.unsettled)
    for clause in _objecting(message, assignment):
        keys |= _named(message, clause)
    keys -= {*assignment.values, *(key for tied in assignment.tied.values() for key in tied)}
    return [key for key, each in message.questions.items() if key in keys and each.is_answered]


def objects(message: Message, assignment: Assignment) -> bool:
    """Whether a change is wanted that no value explains: "make it the other thing", "no, lyon"."""
    if assignment.used or not any(each.is_answered for each in message.questions.values()):
        return False
    is_unread = any(
        each.mood is Mood.STATEMENT and not message.is_plain(each) for each in message.clauses
    )
    is_no = message.text[0].has(Tag.NO) and not message.text.beside(0, 1).is_unknown  # "no fever"
    is_contradiction = is_no and not message.says(Tag.NEGATION, Tag.DOUBT)
    return bool(_objecting(message, assignment)) or (is_contradiction and is_unread)


def _objecting(message: Message, assignment: Assignment) -> list[Clause]:
    """Not those about the open question: "let me find the other address"."""
    return [
        clause
        for clause in message.clauses
        if clause.mood in _MAY_OBJECT
        and assignment.used.isdisjoint(clause.span)
        and _is_objection(message, clause)
        and not (message.open and message.open.id in _named(message, clause))
    ]


def _is_objection(message: Message, clause: Clause) -> bool:
    """As "wrong day" and "no, the day" are. "Don't change the day" is none."""
    text = message.text
    words = [index for index in clause.span if index not in message.taken]
    first = next((index for index in words if text[index].has(*_OBJECTIONS)), None)
    if first is None:
        is_denial = text.has(words, Tag.NO, Tag.NEGATION) or text[clause.span.start - 1].has(Tag.NO)
        is_short = sum(not text[index].has(*_AROUND_A_NOUN) for index in words) <= 2
        return is_denial and is_short and bool(_named(message, clause, at_least=2))
    before = range(clause.span.start, first)
    if text.has(before, Tag.NEGATION):
        return False
    if text.has(words, Tag.WRONG):
        return True
    if text.has(before, Tag.ERRAND, Tag.PAST):
        return False
    # "Later" and "someone else" say too little by themselves.
    is_pointed = text[first + 1].has(Tag.PRONOUN_ONE) or bool(_named(message, clause))
    is_no = text[0].has(Tag.NO) and not text[1].has(Tag.COURTESY)  # unlike "no thanks"
    return is_pointed or is_no or message.says(Tag.CHANGE, Tag.REPAIR)


def _named(message: Message, clause: Clause, at_least: int = 1) -> set[str]:
    """The questions that the clause names best."""
    scores = {key: _naming(message, clause, each) for key, each in message.questions.items()}
    best = max([at_least, *scores.values()])
    return {key for key, score in scores.items() if score == best}


def _naming(message: Message, clause: Clause, question: Question) -> int:
    """How well the clause names the question."""
    if question.type == "yes_no" and question.is_open:
        return 0
    text, wording = message.text, question.wording
    words = [
        index
        for index in clause.span
        if index not in message.taken
        and not text[index].has(*_OBJECTIONS, Tag.COURTESY, Tag.PREPOSITION)
    ]
    echoes = text.terms(index for index in words if not text[index].has(Tag.WISH, Tag.PLAIN))
    return (
        2 * len(text.terms(words) & question.names)
        + 2 * text.has(words, *question.called)
        + any(text[index].thing in wording.things for index in words)
        + text.has(words, *wording.roles & TIME_ROLES)
        + bool(echoes & wording.terms and question.type != "number")
    )
