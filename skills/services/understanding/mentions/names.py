"""Names, which any words could be. One that was not asked for needs evidence."""

from collections.abc import Iterator
from dataclasses import replace

from skills.services.answers.sentences import names
from skills.services.answers.sentences.clauses import Mood
from skills.services.answers.sentences.names import Name
from skills.services.answers.sentences.roles import is_for_another, lead_in
from skills.services.answers.sentences.tags import PEOPLE, PLACE_ROLES, WAYS, Tag, Tags
from skills.services.understanding.cues import is_named
from skills.services.understanding.message import Mention, Message, Weight
from skills.services.understanding.questions import Question


def find_named(message: Message, with_digits: bool) -> Iterator[Mention]:
    """Names with digits are found before the numbers, and the others in what those leave."""
    questions = message.of_type("name")
    found = _candidates(message) if questions else []
    led = {index for name in found if name.is_marked or name.roles for index in name.span}
    for name in found:
        if with_digits and not any(message.text[index].is_numeral for index in name.span):
            continue
        # Without a capital, a name among other unknown words may be any of them.
        others = set(message.clause_at(name.span.start).span).difference(name.span, led)
        is_clear = name.is_marked or not any(map(message.is_strange, others))
        mention = Mention("name", name.span, {})
        for question in questions:
            if (evidence := _evidence(message, question, name, is_clear)) is not None:
                mention.values[question.id] = _value(message, question, name)
                mention.evidence[question.id] = evidence
        if mention.values:
            yield mention


def _candidates(message: Message) -> list[Name]:
    text, found = message.text, list[Name]()
    for name in names.find_names(text, message.taken):
        if not name.is_marked and _is_no_answer(message, name):
            continue
        if message.open and message.open.type == "name" and name.span.stop not in message.taken:
            is_wanted = any(not each.is_answered for each in message.of_type("number"))
            roles = message.open.wording.roles if is_wanted else frozenset()
            name = names.with_its_number(text, name, roles)
        if found and found[-1].span.stop + 1 == name.span.start:
            if _is_rest_of(message, found[-1], name):
                found[-1] = replace(found[-1], span=range(found[-1].span.start, name.span.stop))
                continue
            if Tag.TO in name.preposition and not found[-1].roles:  # "Lyon to Paris"
                found[-1] = replace(found[-1], preposition=frozenset({Tag.FROM}))
        found.append(name)
    return found


def _is_rest_of(message: Message, first: Name, second: Name) -> bool:
    """As in "at the Museum in Harlem", where no city is asked for."""
    asked = _asked(message)
    is_unasked = second.preposition & {Tag.IN, Tag.AT, Tag.TO} and not second.preposition & asked
    is_venue = first.roles & {Tag.AT, Tag.TO, Tag.EVENT} and asked.isdisjoint({*PEOPLE, Tag.FROM})
    return bool(is_unasked and is_venue) and first.is_marked and second.is_marked


def _asked(message: Message) -> Tags:
    return frozenset().union(*(each.wording.roles for each in message.of_type("name")))


def _is_no_answer(message: Message, name: Name) -> bool:
    """The questions' own words are none, nor is "spare" in "spare ticket"."""
    text = message.text
    is_own = all(text[index].is_unknown and message.is_echo(index) for index in name.span)
    describes = text.beside(name.span.stop - 1, 1).tags == {Tag.THING}
    return is_own or describes or names.is_subject(text, name)


def _value(message: Message, question: Question, name: Name) -> str | None:
    text, last = message.text, name.span.stop - 1
    owned = [each.span.start for each in message.mentions if each.kind == "choice"]
    owns = last + 1 in owned or text.beside(last, 1).tags >= {Tag.THING, Tag.PLAIN}
    if owns and text[last].text.endswith("'s"):
        return text.cut(name.span)[:-2]  # "Sam's savings account"
    value = names.as_typed(text, name, question.names | question.wording.terms)
    return message.read([question], value)[question.id] if question.slot.validation.regex else value


def _evidence(message: Message, question: Question, name: Name, is_clear: bool) -> float | None:
    """None if the name cannot be for this question."""
    text, asked = message.text, question.wording.roles
    is_month = len(name.span) == 1 and text[name.span.start].has(Tag.MONTH)
    if not name.suits(asked) or (is_month and asked.isdisjoint(PEOPLE)):
        return None
    is_common = text.beside(name.span.start, -1).has(Tag.DETERMINER) and not name.is_marked
    by_noun = 0 if is_common else _by_noun(message, question, name, is_clear)
    is_thing = is_common and not name.is_family  # "a view", "my knee"
    if evidence := by_noun + (0 if is_thing else _by_role(message, question, name, is_clear)):
        return evidence
    is_state = name.is_introduced and not name.is_marked and Tag.SELF not in asked  # "I'm broke"
    if not is_clear or is_state:
        return None
    if question.is_open:
        return 0
    is_candidate = question.is_answered and not is_thing and not is_for_another(name.roles, asked)
    return 0 if is_candidate and _replaces(message, question, name) else None


def _replaces(message: Message, question: Question, name: Name) -> bool:
    """ "No, make it lyon" and "not paris, lyon" change a name. "No, rubbish" does not."""
    text = message.text
    if text.has(message.clause_at(name.span.start).span, Tag.CHANGE):
        return True
    is_present_said = str(question.slot.value).casefold() in text.typed.casefold()
    is_contrast = is_present_said and message.says(Tag.NEGATION)
    is_marked_change = name.is_marked and message.signals_change
    return is_contrast or is_marked_change or question.holds(text.cut(name.span))


def _by_noun(message: Message, question: Question, name: Name, is_clear: bool) -> float:
    """As in "the city is Lyon" and "Hotel Ibis"."""
    text, asked = message.text, question.wording.roles
    lead = lead_in(text, name.span.start, message.taken)
    is_linked = text.has(lead[-1:], Tag.LINK, Tag.FOR) and not text.has(lead[-1:], Tag.JOINER)
    is_label = not name.roles and not is_linked and is_named(message, name.span, question)
    if name.nouns & asked - WAYS or is_label:
        # Without a capital, "hotel suggestions" has the same shape as "hotel ibis".
        is_pointed_at = name.preposition or text.has(
            lead, Tag.COPULA, Tag.NAMING, Tag.CHANGE, Tag.SELF
        )
        is_titled = text[name.span.start].text in text.vocabulary.abbreviations
        is_sure = name.is_marked or is_pointed_at or is_titled or message.signals_change
        return Weight.UNIT if is_sure else 0
    is_overruled = name.preposition & (PLACE_ROLES - asked)
    return Weight.NAME if name.nouns & asked and is_clear and not is_overruled else 0


def _by_role(message: Message, question: Question, name: Name, is_clear: bool) -> float:
    text, asked = message.text, question.wording.roles
    if name.is_introduced and Tag.SELF in asked:
        return Weight.ROLE if name.is_marked or len(name.span) > 1 else 0
    if not name.is_marked and not _is_led_to(message, question, name, is_clear):
        return 0
    said, lead = name.preposition & PLACE_ROLES, lead_in(text, name.span.start, message.taken)
    if Tag.IN in said and text.has(lead[-1:], Tag.ARTICLE):
        said |= {Tag.AT}  # "in the Marriott"
    is_trip = name.is_marked and (
        Tag.TO in name.nouns or text.has(lead[-2:-1], Tag.JOURNEY, Tag.TO)
    )
    if Tag.TO in name.roles and is_trip and Tag.TO not in _asked(message):
        said |= {Tag.IN}  # "I'm going to Lyon"
    if said & asked:
        return Weight.ROLE
    is_echo = not text.terms(lead[-2:]).isdisjoint(question.wording.terms)
    is_next = not said and not text.has(lead[-1:], Tag.LINK)
    return Weight.PROMPT if name.is_marked and is_echo and is_next else 0


def _is_led_to(message: Message, question: Question, name: Name, is_clear: bool) -> bool:
    """Whether a preposition makes a name of small letters, as in "at the window" it does not."""
    text, clause = message.text, message.clause_at(name.span.start)
    first = text[name.span.start]
    if text.beside(name.span.start, -1).has(Tag.ARTICLE) and not question.is_open:
        return False
    if name.roles == {Tag.WITH} and first.text.isascii():
        return False  # "with insurance"
    if Tag.LINK in name.preposition and name.span.start - 1 > clause.span.start:
        # "De" and "من" mostly mean "of": "un billet de train".
        is_route = text.beside(name.span.stop - 1, 1).has(Tag.TO)
        return is_route or text[name.span.start - 2].has(Tag.JOURNEY, Tag.FROM)
    is_wish = text.has(clause.span, Tag.WISH, Tag.JOURNEY) or clause.mood is Mood.REQUEST
    is_route = bool(name.roles & WAYS) and message.says(Tag.FROM) and message.says(Tag.TO)
    return is_clear or is_wish or is_route
