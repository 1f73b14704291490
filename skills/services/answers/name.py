"""A short name of a person, place or thing, from a reply that says nothing else."""

from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.sentences.clauses import Mood, clauses_of
from skills.services.answers.sentences.names import (
    Name,
    as_typed,
    find_names,
    is_subject,
    with_its_number,
)
from skills.services.answers.sentences.roles import asked_roles, is_for_another
from skills.services.answers.sentences.tags import PLACE_ROLES, Tag, Tags
from skills.services.answers.sentences.text import Text
from skills.services.answers.sentences.whole_name import keep_whole_name
from skills.services.answers.sentences.word import Word
from skills.services.text.caching import cached_if_short

_LONGEST_ANSWER = 200
_SAYS_MORE = (
    Tag.NO,
    Tag.NEGATION,
    Tag.TROUBLE,
    Tag.WRONG,
    Tag.CHANGE,
    Tag.REPAIR,
    Tag.OTHER,
    Tag.ALTERNATIVE,
    Tag.DAY,
    Tag.SAME,
    Tag.MONTH,
    Tag.NUMBER_WORD,
)


def read_name(text: str, locale: Locale, prompt: Prompt = NO_PROMPT) -> str | None:
    if len(text) > _LONGEST_ANSWER or not prompt.was_asked or "@" in text:
        return None
    reply = Text(text, locale.language)
    roles, asked = _asked_by(prompt.question[-_LONGEST_ANSWER:], locale.language)
    keep_whole_name(reply, roles)
    names = find_names(reply)
    if len(names) != 1 or any(clause.mood is not Mood.STATEMENT for clause in clauses_of(reply)):
        return None
    name = with_its_number(reply, names[0], roles)
    rest = [index for index in range(len(reply)) if index not in name.span]
    if any(_says_more(reply[index]) and not reply.terms([index]) & asked for index in rest):
        return None
    return as_typed(reply, name, asked) if _answers(reply, name, roles) else None


@cached_if_short(1_024, longest=500)
def _asked_by(question: str, language: str) -> tuple[Tags, set[str]]:
    text = Text(question, language)
    return asked_roles(text), text.terms(range(len(text)))


def _says_more(word: Word) -> bool:
    if word.has(Tag.COURTESY, Tag.DETERMINER):
        return False
    is_thing = word.tags == {Tag.THING}
    return word.is_numeral or word.is_unknown or is_thing or word.has(*_SAYS_MORE)


def _answers(reply: Text, name: Name, asked: Tags) -> bool:
    """Not if it may be for another question: "in Lyon" to "Which hotel?"."""
    if is_subject(reply, name):
        return False
    if name.is_introduced and not name.is_marked and asked & PLACE_ROLES:
        return Tag.SELF in asked
    return name.suits(asked) and not is_for_another(name.roles, asked)
