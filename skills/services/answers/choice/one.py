"""One option, by its name, its position, its hours or a part of its label."""

from dataclasses import replace

from skills.services.answers.choice.hours import read_hours
from skills.services.answers.choice.menu import Menu
from skills.services.answers.choice.parts import find_part
from skills.services.answers.choice.position import read_position
from skills.services.answers.lexicon import Common, Found, without_article
from skills.services.answers.numerals import has_false_digits
from skills.services.answers.remainder import CHOICE, NUMBER, PART_OF_CHOICE, Topic, lexicon
from skills.services.answers.roles import Role
from skills.services.answers.tokens import Token, is_question, tokenise
from skills.services.text.normalising import normalise

_SET_PHRASES = (Common.COURTESY, Common.NEGATION, Common.QUESTION, Common.DOUBT)
_HARMLESS = (Common.COURTESY, Common.FILLER, Common.LEAD, Common.PROPOSAL, Common.VERB)

Mention = Found[set[int]]


def read_one(text: str, menu: Menu) -> int | None:
    whole = normalise(text)
    if exact := {index for index, names in enumerate(menu.names) if whole in names}:
        return menu.the_one(exact, text)
    if is_question(text) and not menu.prompt.was_asked:
        return None
    index = read_tokens(text, tokenise(text), menu)
    return read_hours(text, menu) if index is None else index


def read_tokens(text: str, tokens: list[Token], menu: Menu) -> int | None:
    """The option that these tokens of the text name."""
    found = (reader(text, tokens, menu) for reader in (_by_name, _by_position, _by_part))
    return next((index for index in found if index is not None), None)


def mentions_in(tokens: list[Token], menu: Menu) -> list[Mention]:
    """Names that are neither inside a word nor inside a longer name, with who bears them."""
    stems = [token._replace(text=without_article(token.text)) for token in tokens]
    inside_words = {index for index, token in enumerate(tokens) if token.glued}
    mentions: list[Mention] = []
    for found in menu.lexicon.search(stems):
        is_new = not mentions or found.end > mentions[-1].end
        if is_new and inside_words.isdisjoint((found.start, found.end)):
            mentions.append(found)
    return _in_earnest(mentions, tokens, menu)


def _by_name(text: str, tokens: list[Token], menu: Menu) -> int | None:
    mentions = mentions_in(tokens, menu)
    bearers = {frozenset(mention.meaning or ()) for mention in mentions}
    named = {menu.the_one(each, text) for each in bearers}
    taken = {index for mention in mentions for index in range(mention.start, mention.end)}
    is_chosen = len(named) == 1 and _stands(text, tokens, taken, menu, CHOICE)
    return named.pop() if is_chosen else None


def _by_position(text: str, tokens: list[Token], menu: Menu) -> int | None:
    position = None if has_false_digits(text) else read_position(tokens, menu.labels, menu.locale)
    if position is None:
        return None
    remainder = menu.remainder(CHOICE, replace(menu.prompt, was_asked=True))
    return position.option if remainder.allows(text, tokens, position.taken) else None


def _by_part(text: str, tokens: list[Token], menu: Menu) -> int | None:
    part = find_part(tokens, menu) if menu.prompt.was_asked else None
    if part is None or has_false_digits(text) or menu.the_one([part.option], text) is None:
        return None
    label = " ".join(menu.captions[part.option])
    return part.option if _stands(text, tokens, part.taken, menu, PART_OF_CHOICE, label) else None


def _in_earnest(mentions: list[Mention], tokens: list[Token], menu: Menu) -> list[Mention]:
    """Without those hit by accident: Morning in "good morning", the value "a" in "a refund"."""
    set_phrase_at: dict[int, range] = {}
    everyday: set[int] = set()
    for start, end, meaning in lexicon(CHOICE, menu.language).read(tokens):
        if meaning in _SET_PHRASES:
            set_phrase_at |= dict.fromkeys(range(start, end), range(start, end))
        if meaning in _HARMLESS:
            everyday.update(range(start, end))
    shown = {tuple(token.text for token in label) for each in menu.labels for label in each}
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


def _stands(
    text: str, tokens: list[Token], taken: set[int], menu: Menu, topic: Topic, label: str = ""
) -> bool:
    """Whether the rest of the text leaves the option that it names standing."""
    name, prompt = [tokens[index] for index in taken], menu.prompt
    if all(token.is_numeral for token in name):  # "4 people", which may answer "4 guests"
        counted = replace(prompt, text=f"{label}\n{prompt.text}")
        return menu.remainder(NUMBER, counted).allows(text, tokens, taken)
    is_easily_hit = len(name) == 1 and len(name[0].text) == 1  # the A of "I need a refund"
    remainder = menu.remainder(topic, replace(prompt, was_asked=prompt.was_asked or is_easily_hit))
    is_asked_about = any(each.role is Role.QUESTION for each in remainder.read(tokens, taken))
    return not is_asked_about and remainder.allows(text, tokens, taken)
