"""Whether a value is given to a question, or only comes up in a story or a side question."""

from skills.services.answers import only_mentions
from skills.services.answers.sentences.clauses import Mood
from skills.services.answers.sentences.tags import Tag
from skills.services.understanding.message import Mention, Message
from skills.services.understanding.questions import Question


def is_given(message: Message, mention: Mention, question: Question) -> bool:
    """It takes more to change an answer than to give one."""
    text, clause = message.text, message.clause_at(mention.span.start)
    if question.holds(mention.values[question.id]):
        return clause.mood is Mood.STATEMENT
    slot, said = question.slot, text.cut(clause.span)
    if _is_ruled_out(message, mention):
        return False
    if only_mentions(slot.validation, said, message.locale, slot.prompt):
        return False
    if mention.is_evident and not question.is_answered:
        # In a reply, what follows may take it back: "ann@example.com bounces".
        is_doubted = any(map(message.is_strange, range(mention.span.stop, clause.span.stop)))
        is_doubted = is_doubted and mention.kind != "text"  # "10045822 got soaked"
        return message.is_opening or not (is_doubted or clause.mood is Mood.CONDITION)
    is_settled = question.is_answered and not message.signals_change
    match clause.mood:
        case Mood.STATEMENT:
            is_asked_name = question.is_open and mention.kind == "name"
            return is_asked_name or _is_to_the_point(message, mention, question)
        case Mood.REQUEST:
            is_change = text.has(clause.span, Tag.CHANGE)
            return is_change or message.is_plain(clause) or not question.is_answered
        case Mood.TENTATIVE:
            has_subject = text.has(clause.span, Tag.SUBJECT)
            is_proposal = not has_subject or text.has(clause.span, Tag.WISH, Tag.COPULA)
            return is_proposal and message.is_plain(clause) and not is_settled
        case Mood.AVAILABILITY:
            return message.is_opening or (message.signals_change and message.is_plain(clause))
        case Mood.STORY if mention.kind == "choice" and not question.is_answered:
            # "I bought the lamp" names it, and "a small problem" names no size.
            return not text.beside(mention.span.stop - 1, 1).has(Tag.REMARK)
        case Mood.STORY:
            return question.is_about_the_past and not is_settled
        case _:
            return False


def _is_ruled_out(message: Message, mention: Mention) -> bool:
    """As in "I'm away on Friday" and "the mugs are fine, it's something else"."""
    text, clause = message.text, message.clause_at(mention.span.start).span
    if text.beside(mention.span.stop - 1, 1).has(Tag.COPULA) and text.has(clause, Tag.YES):
        return mention.kind == "choice" and text.has(range(clause.stop, len(text)), Tag.OTHER)
    obstacles = [i for i in clause if text[i].has(Tag.OBSTACLE) and i not in message.taken]
    is_wish = text.has(
        range(clause.start, min(obstacles, default=0) - 1), Tag.WISH, Tag.CHANGE, Tag.REQUEST
    )
    is_spared = mention.kind == "name" or is_wish or (mention.is_evident and message.is_opening)
    return not is_spared and any(not message.is_echo(index) for index in obstacles)


def _is_to_the_point(message: Message, mention: Mention, question: Question) -> bool:
    """Unlike the days of "it is snowing today" and "yes, see you Friday"."""
    text, clause = message.text, message.clause_at(mention.span.start)
    if mention.evidence.get(question.id) or text.has(clause.span, Tag.CHANGE):
        return True
    is_wish = text.has(range(clause.span.start, mention.span.start), Tag.WISH, Tag.JOURNEY)
    is_plain = message.is_plain(clause)
    if not question.is_answered:
        is_named = mention.kind == "choice" and message.is_opening
        return is_wish or is_plain or is_named or question.is_about_the_past
    if message.signals_change:
        return is_wish or is_plain or mention.kind not in ("date", "time", "number")
    is_chat = text[0].has(Tag.YES) and text.has(clause.span, Tag.PLAIN) and not is_wish
    is_all = all(each.mood is not Mood.STORY and message.is_plain(each) for each in message.clauses)
    return is_plain and not is_chat and (is_wish or is_all)
