"""Which of a question's options an answer names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from skills.services.answers.lexicon import (
    Common,
    Found,
    Lexicon,
    Phrase,
    table_language,
    without_article,
)
from skills.services.answers.locale import Locale
from skills.services.answers.numerals import has_false_digits
from skills.services.answers.position import Labels, digits_in, read_position
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.remainder import CHOICE, NUMBER, Remainder, lexicon
from skills.services.answers.roles import Role
from skills.services.answers.tokens import Token, is_question, tokenise, words_of
from skills.services.definition import Option
from skills.services.flow.placeholders import to_text
from skills.services.text.normalising import normalise

# Inside a sentence a name is known by this many tokens, which bounds the work at each of them.
_LONGEST_NAME = 60
_SET_PHRASES = (Common.COURTESY, Common.NEGATION, Common.QUESTION, Common.DOUBT)
_HARMLESS = (Common.COURTESY, Common.FILLER, Common.LEAD, Common.VERB)

Mention = Found[set[int]]


def names_of(option: Option) -> list[str]:
    """Everything that the option is called, normalised."""
    names = [*(option.label or {}).values(), to_text(option.value), *option.synonyms]
    return list(dict.fromkeys(filter(None, map(normalise, names))))


def read_choice(
    text: str, options: Sequence[Option], locale: Locale, prompt: Prompt = NO_PROMPT
) -> int | None:
    """The index of the one option that the text names."""
    labels = [[tokenise(label) for label in _labels_of(option)] for option in options]
    names, whole = _typed_names(options, labels), normalise(text)
    if exact := {index for index, its_names in enumerate(names) if whole in its_names}:
        return _only(exact)
    if is_question(text):
        return None
    tokens, language = tokenise(text), table_language(locale)
    phrases = [list(map(words_of, its_names)) for its_names in names]
    if mentions := _in_earnest(_mentions(tokens, phrases), tokens, labels, language):
        index = _only({index for mention in mentions for index in mention.meaning or ()})
        taken = {index for mention in mentions for index in range(mention.start, mention.end)}
        if index is not None and _is_chosen(text, tokens, taken, phrases, language, prompt):
            return index
    position = None if has_false_digits(text) else read_position(tokens, labels, locale)
    if position is None:
        return None
    remainder = _remainder(phrases, language, replace(prompt, was_asked=True))
    return position.option if remainder.allows(text, tokens, position.taken) else None


def _typed_names(options: Sequence[Option], labels: Sequence[Labels]) -> list[list[str]]:
    """Among Grade 5 to 9, "4" is not the option whose hidden value happens to be 4."""
    shown = [set(map(str, digits_in(each))) for each in labels]
    positions = {str(index + 1) for index in range(len(options))} if any(shown) else set()
    return [
        [
            name
            for name in names_of(option)
            if name not in positions or name in numbers or name != to_text(option.value)
        ]
        for option, numbers in zip(options, shown, strict=True)
    ]


def _labels_of(option: Option) -> list[str]:
    shown = option.label.values() if option.label else [to_text(option.value)]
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


def _in_earnest(
    mentions: list[Mention], tokens: list[Token], labels: Sequence[Labels], language: str | None
) -> list[Mention]:
    """Without those hit by accident: Morning in "good morning", the value "a" in "a refund"."""
    set_phrase_at: dict[int, range] = {}
    everyday: set[int] = set()
    for start, end, meaning in lexicon(CHOICE, language).read(tokens):
        if meaning in _SET_PHRASES:
            set_phrase_at |= dict.fromkeys(range(start, end), range(start, end))
        if meaning in _HARMLESS:
            everyday.update(range(start, end))
    shown = {tuple(token.text for token in label) for each in labels for label in each}
    mentions = [
        mention
        for mention in mentions
        if len(set_phrase_at.get(mention.start, ())) <= mention.end - mention.start
    ]
    return [
        mention
        for mention in mentions
        if not everyday.issuperset(range(mention.start, mention.end))
        or tuple(token.text for token in tokens[mention.start : mention.end]) in shown
    ] or mentions


def _is_chosen(
    text: str,
    tokens: list[Token],
    taken: set[int],
    names: list[list[Phrase]],
    language: str | None,
    prompt: Prompt,
) -> bool:
    """Whether the rest of the text leaves the option that it names standing."""
    name = [tokens[index] for index in taken]
    if all(token.is_numeral for token in name):
        return Remainder(NUMBER, language, prompt).allows(text, tokens, taken)  # "4 people"
    is_easily_hit = len(name) == 1 and len(name[0].text) == 1  # the A of "I need a refund"
    prompt = replace(prompt, was_asked=prompt.was_asked or is_easily_hit)
    remainder = _remainder(names, language, prompt)
    is_asked_about = any(each.role is Role.QUESTION for each in remainder.read(tokens, taken))
    return not is_asked_about and remainder.allows(text, tokens, taken)


def _remainder(names: list[list[Phrase]], language: str | None, prompt: Prompt) -> Remainder:
    """A question may list its options, but part of another one's name is a further value."""
    words = (word for phrases in names for phrase in phrases for word in phrase)
    return Remainder(CHOICE, language, prompt, never_echoed=words)


def _only(indexes: set[int]) -> int | None:
    return min(indexes) if len(indexes) == 1 else None
