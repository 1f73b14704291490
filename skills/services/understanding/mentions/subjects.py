"""A yes/no question answered by its subject: "a shared ride is fine", "no breakfast"."""

from collections.abc import Iterator

from skills.services.answers.sentences.tags import Tag
from skills.services.answers.sentences.text import Text
from skills.services.understanding.message import Mention, Message
from skills.services.understanding.questions import Question


def find_subjects(message: Message) -> Iterator[Mention]:
    text = message.text
    for question in message.of_type("yes_no"):
        if _may_confirm(message, question):
            continue
        for clause in filter(message.is_plain, message.clauses):
            terms = text.terms(clause.span)
            if name := next((name for name in question.wording.names if name <= terms), None):
                span = _span_of(text, clause.span, name)
                value = _stand(text, clause.span, span) if message.is_free(span) else None
                if value is not None:
                    yield Mention("yes_no", span, {question.id: value})


def _may_confirm(message: Message, question: Question) -> bool:
    """A confirmation is answered only when it is asked, and only with a yes or a no."""
    last = [each for each in message.questions.values() if each.slot.prompt][-1:]
    is_summary = "{{" in question.slot.prompt or question in last
    return is_summary or Tag.CONFIRMATION in question.wording.tags


def _span_of(text: Text, clause: range, terms: frozenset[str]) -> range:
    size = 2 if any(text[index].is_unspaced for index in clause) else 1
    starts = [index for index in clause if text.terms(range(index, index + size)) & terms]
    return range(starts[0], min(starts[-1] + size, clause.stop))


def _stand(text: Text, clause: range, subject: range) -> bool | None:
    """For the subject or against it."""
    before = range(clause.start, subject.start)
    lead = [index for index in before if not text[index].has(Tag.DETERMINER, Tag.ARTICLE)]
    if negations := {text[index].phrase for index in clause if text[index].has(Tag.NEGATION)}:
        return False if len(negations) == 1 and text.has(before, Tag.NEGATION) else None
    if text.has(lead[-1:], Tag.NO):
        return False
    if text.has(clause, Tag.WRONG, Tag.HEDGE, Tag.OTHER, Tag.TROUBLE):
        return None
    is_included = text.has(lead[-1:], Tag.WITH) and not text.has(lead[-2:-1], Tag.PLAIN)
    is_wanted = is_included or text.has(lead[-1:], Tag.WISH, Tag.COURTESY)
    is_remark = text.has(range(subject.stop, clause.stop), Tag.COPULA)
    is_bare = all(text[index].has(Tag.CONJUNCTION) for index in lead) and not is_remark
    return True if is_wanted or is_bare or text.has(clause, Tag.YES) else None
