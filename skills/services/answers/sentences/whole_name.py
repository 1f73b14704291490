"""A short reply to a name question is one name, though its words may mean something else too."""

from skills.services.answers.lexicon import without_article
from skills.services.answers.sentences.tags import ASKING, PEOPLE, WAYS, Tag, Tags
from skills.services.answers.sentences.text import Text
from skills.services.answers.sentences.word import Word

_MOST_WORDS = 4
_LEADS = (Tag.COPULA, Tag.NAMING, Tag.SELF, Tag.INTRODUCTION)
_STANCES = {Tag.YES, Tag.NO, Tag.NEGATION, Tag.DOUBT, Tag.CHANGE, Tag.REPAIR, Tag.WRONG, Tag.OTHER}
_CARRIERS = {Tag.COURTESY, Tag.PREPOSITION, Tag.FOR, Tag.MINE, Tag.OBJECT, Tag.ERRAND, Tag.SAME}
_NEVER = ASKING | WAYS | _STANCES | _CARRIERS | {Tag.ALTERNATIVE, Tag.REQUEST, Tag.MERIDIEM}
_BOOKED = frozenset({Tag.AT, Tag.EVENT, Tag.WITH})


def keep_whole_name(text: Text, asked: Tags) -> None:
    """Takes the tags off "Call of Duty", "He Wei" or "it's Sunday Adeyemi"."""
    leads = [index for index, word in enumerate(text.words) if word.has(*_LEADS)]
    words = text.words[max(leads, default=-1) + 1 :]
    if not 0 < len(words) <= _MOST_WORDS or words[0].pause != words[-1].pause:
        return
    if _is_a_title(words, asked) or (asked & PEOPLE and _is_a_person(words)):
        for word in words:
            word.tags, word.is_name = frozenset(), True


def _is_a_title(words: list[Word], asked: Tags) -> bool:
    """Each word has a capital, and one is in no table."""
    main = [word for word in words if not (word.has(Tag.JOINER) and word is not words[0])]
    if words[0].is_numeral and len(words) > 1 and words[1].glued:
        return len(words) == 2 and words[1].typed.istitle() and words[1].has(Tag.NUMBER_WORD)
    if not all(word.typed.istitle() and word.tags.isdisjoint(_NEVER) for word in main):
        return False
    # A phone gives the first word a capital: "Try Luigi". "Boston Friday" is two answers.
    is_noun = words[0].has(Tag.NOUN_TOO) and asked.isdisjoint(_BOOKED)
    is_verb = words[0].has(Tag.WISH, Tag.EVENT) and not is_noun
    has_day = any(
        word.has(Tag.DAY) and not (word.has(Tag.WEEKDAY) and (word is words[0] or asked & PEOPLE))
        for word in words
    )
    parts = {Tag.NAME_PART} if not any(word.has(Tag.DAY) for word in words) else set()
    is_told = any(word.tags <= parts for word in words)
    return (
        len(words) > 1 and is_told and not is_verb and not has_day and not words[-1].has(Tag.THING)
    )


def _is_a_person(words: list[Word]) -> bool:
    """Without capitals too: "bill", "جمعة علي"."""
    if len(words) == 1:
        return words[0].tags == frozenset({Tag.THING})
    is_day = words[0].has(Tag.WEEKDAY) and without_article(words[0].text) == words[0].text
    return is_day and all(word.is_unknown and not word.is_unspaced for word in words[1:])
