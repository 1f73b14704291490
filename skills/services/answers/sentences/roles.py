"""The part that a value plays, such as where from or until when, in a question and in a reply."""

from collections.abc import Collection

from skills.services.answers.sentences.tags import ASKING, PLACE_ROLES, TIME_ROLES, Tag, Tags
from skills.services.answers.sentences.text import Text

_ROLES = PLACE_ROLES | TIME_ROLES | {Tag.PERSON, Tag.THEIRS}
_OPPOSITES = ({Tag.FROM, Tag.TO}, {Tag.START, Tag.END}, {Tag.MINE, Tag.THEIRS})
_REACH = 8  # words


def asked_roles(prompt: Text) -> Tags:
    """A preposition counts at either end or beside the question word, so not in "like to go"."""
    nouns: set[Tag] = set()
    prepositions: set[Tag] = set()
    for index, word in enumerate(prompt.words):
        if not word.has(Tag.PREPOSITION):
            nouns |= word.tags & _ROLES
            continue
        following = prompt.beside(word.phrase.stop - 1, 1)
        is_first = not prompt.beside(word.phrase.start, -1).text and index == word.phrase.start
        if is_first or not following.text or following.tags & ASKING:
            prepositions |= word.tags & _ROLES
    if Tag.AT in nouns:  # "In which hotel?" asks for no city
        prepositions.discard(Tag.IN)
    elif Tag.IN in nouns:
        prepositions.discard(Tag.AT)
    return settled(frozenset(prepositions), frozenset(nouns))


def settled(surer: Tags, others: Tags) -> Tags:
    """Both, without the others that contradict the surer ones."""
    return surer | {role for role in others if not are_opposed(frozenset({role}), surer)}


def are_opposed(said: Tags, asked: Tags) -> bool:
    return any(said & pair and asked & pair and not said & asked & pair for pair in _OPPOSITES)


def is_for_another(said: Tags, asked: Tags) -> bool:
    """Whether the words give it a role that the question lacks. One goes to the city one is in."""
    fitting = asked | {Tag.TO} if Tag.IN in asked else asked
    return bool(said and asked & PLACE_ROLES and not said & fitting)


def lead_in(text: Text, start: int, taken: Collection[int] = ()) -> range:
    """The words that lead up to a value, back to punctuation, a conjunction or another value."""
    first = start
    while start - first < _REACH and first - 1 not in taken:
        word = text[first - 1]
        is_caption = first == start and text.typed[word.end : text[start].start].strip() == ":"
        if not word.text or word.has(Tag.CONJUNCTION):
            break
        if not text.beside(first, -1).text and not is_caption:
            break
        first -= 1
    return range(first, start)


def preposition_before(text: Text, start: int, lead: range) -> Tags:
    """The tags of the preposition that governs a value. The "to" of "change it to" has none."""
    skipped = (Tag.ARTICLE, Tag.DETERMINER, Tag.RELATION, Tag.THEIRS, Tag.MINE, Tag.DATE)
    for index in reversed(lead):
        word = text[index]
        if word.has(Tag.PREPOSITION, Tag.FOR):
            is_change = word.has(Tag.TO) and _follows_change(text, range(lead.start, index))
            return frozenset() if is_change else word.tags
        is_noun = word.tags & PLACE_ROLES and index == start - 1
        if not (word.has(*skipped) or is_noun or word.text.endswith("'s")):
            break
    return frozenset()


def _follows_change(text: Text, before: range) -> bool:
    """As in "change the day to", but not in "change that and go to" or "make it to Sam"."""
    return text.has(before, Tag.CHANGE) and not text[before.stop - 1].has(Tag.PLAIN, Tag.TO)
