"""Which of a question's options an answer names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from skills.services.answers.lexicon import (
    Common,
    Found,
    Lexicon,
    Phrase,
    common_words,
    is_emoji,
    merged,
    table_language,
    without_article,
)
from skills.services.answers.locale import Locale
from skills.services.answers.numerals import has_false_digits
from skills.services.answers.position import read_position
from skills.services.answers.tokens import Token, tokenise, words_of
from skills.services.definition import Option
from skills.services.placeholders import spell
from skills.services.text import normalise

# Inside a sentence a name is known by this many tokens, which bounds the work at each of them.
_LONGEST_NAME = 60
_WORDS_OF_A_POLITE_REQUEST = 4
_HARMLESS = (Common.COURTESY, Common.FILLER)

Mention = Found[set[int]]


def names_of(option: Option) -> list[str]:
    """Everything that the option is called, normalised."""
    names = [*(option.label or {}).values(), spell(option.value), *option.synonyms]
    return list(dict.fromkeys(filter(None, map(normalise, names))))


def read_choice(text: str, options: Sequence[Option], locale: Locale) -> int | None:
    """The index of the one option that the text names."""
    names, whole = [names_of(option) for option in options], normalise(text)
    if exact := {index for index, its_names in enumerate(names) if whole in its_names}:
        return _only(exact)
    tokens = tokenise(text)
    phrases = {name: words_of(name) for its_names in names for name in its_names}
    labels = [[phrases[name] for name in _labels_of(option)] for option in options]
    mentions = _mentions(tokens, [[phrases[name] for name in its_names] for its_names in names])
    if mentions and _is_a_question_about(mentions, tokens, whole):
        return None
    chosen = _chosen(tokens, mentions, labels, _lexicon(table_language(locale)))
    if chosen:
        return _only(chosen)
    return None if has_false_digits(text) else read_position(tokens, labels, locale)


def _labels_of(option: Option) -> list[str]:
    shown = option.label.values() if option.label else [spell(option.value)]
    return list(filter(None, map(normalise, shown)))


def _mentions(tokens: list[Token], names: list[list[Phrase]]) -> list[Mention]:
    """Names that are neither inside a word nor inside a longer name, with who bears them."""
    bearers: dict[Phrase, set[int]] = defaultdict(set)
    for index, phrases in enumerate(names):
        for phrase in filter(None, phrases):
            bearers[tuple(map(without_article, phrase[:_LONGEST_NAME]))].add(index)
    stems = [token._replace(text=without_article(token.text)) for token in tokens]
    inside_words = {index for index, token in enumerate(tokens) if token.glued}
    mentions: list[Mention] = []
    for found in Lexicon(bearers).search(stems):
        is_new = not mentions or found.end > mentions[-1].end
        if is_new and inside_words.isdisjoint((found.start, found.end)):
            mentions.append(found)
    return mentions


def _is_a_question_about(mentions: list[Mention], tokens: list[Token], text: str) -> bool:
    """As in "Is shipping free with Plan Plus?", but not in "Plan Plus, please?"."""
    other_words = len(tokens) - sum(mention.end - mention.start for mention in mentions)
    return text.endswith(("?", "؟")) and other_words > _WORDS_OF_A_POLITE_REQUEST


def _chosen(
    tokens: list[Token], mentions: list[Mention], labels: list[list[Phrase]], words: Lexicon[Common]
) -> set[int]:
    """The options that are mentioned in earnest: not denied, asked about or hit by accident."""
    named = {index for mention in mentions for index in range(mention.start, mention.end)}
    rest = [token for index, token in enumerate(tokens) if index not in named]
    around: dict[int, set[Common | None]] = defaultdict(set)
    for found in words.read(rest):
        token = rest[found.start]
        if found.meaning not in _HARMLESS and (found.meaning or not is_emoji(token)):
            around[token.clause].add(found.meaning)
    if _ends_in_retraction(around, {tokens[index].clause for index in named}):
        return set()
    chosen: set[int] = set()
    is_clear = False
    is_crowded = bool(around) or any(m.meaning != mentions[0].meaning for m in mentions)
    for start, end, bearers in mentions:
        if any(around.get(tokens[start].clause, ())) or any(around.get(tokens[end - 1].clause, ())):
            continue
        if is_crowded and _is_easily_hit(tokens[start:end], words):
            # Too weak to choose an option, but as a label enough to put another in doubt.
            chosen.update(i for i in bearers or () if (tokens[start].text,) in labels[i])
        else:
            chosen.update(bearers or ())
            is_clear = True
    return chosen if is_clear else set()


def _ends_in_retraction(around: dict[int, set[Common | None]], naming: set[int]) -> bool:
    """As in "Red? No thanks", but not in "A refund, it does not fit"."""
    last = max(naming, default=0)
    return any(clause > last and None not in said for clause, said in around.items())


def _is_easily_hit(name: list[Token], words: Lexicon[Common]) -> bool:
    """A letter, a small number or an everyday word, such as "A", "2" or "No"."""
    if len(name) > 1:
        return False
    is_short = len(name[0].text) <= (2 if name[0].is_numeral else 1)
    return is_short or words.read(name)[0].meaning is not None


def _only(indexes: set[int]) -> int | None:
    return min(indexes) if len(indexes) == 1 else None


@cache
def _lexicon(language: str | None) -> Lexicon[Common]:
    return merged(language, common_words, Common.DOUBT)
