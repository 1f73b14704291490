"""Where a topic or keyword hits a text. Both are normalised."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skills.services.definition import KeywordMatch
from skills.services.text.scripts import is_word_boundary, joins_words, script_of

_SHORT_WORD = 3
# What may be written onto a short word, by its script and length. With only two letters, most of
# Arabic's one-letter prefixes make another word: برد is "cold", and no form of رد.
_PREFIXES = {
    ("Arabic", 2): re.compile("و?ل?|[وف]?(?:[بك]?ال|لل)"),
    ("Arabic", 3): re.compile("[وف]?(?:[بل]?[ايتن]?|[بك]?ال|لل)"),
    ("Hebrew", 2): re.compile("ו?[בלה]?"),
    ("Hebrew", 3): re.compile("ו?ש?[בלכמ]?ה?"),
}
_LONGEST_PREFIX = 4


def squeezed(text: str) -> str:
    """Without what spellings differ in, to rule most terms out quickly."""
    return text.replace(" ", "").replace("-", "").replace("'", "")


def starts_of(term: str, text: str, mode: KeywordMatch = "auto") -> Iterator[int]:
    if term and squeezed(term) in squeezed(text):
        for found in _any_spelling(term, mode == "substring").finditer(text):
            if _hits_at(term, text, *found.span(1), mode):
                yield found.start()


@lru_cache(maxsize=4_096)
def _any_spelling(term: str, is_anywhere: bool) -> re.Pattern[str]:
    """Finds "e-mail" for "email" and the reverse, "check-in" for "check in", "cant" for "can't"."""
    parts = []
    for before, character, after in zip(f" {term}", term, f"{term[1:]} ", strict=False):
        # Between digits a hyphen is a range or a code, and "1-2" is not "12".
        is_inside = before.isalnum() and after.isalnum() and not (before + after).isdecimal()
        if is_inside and character in "- '":
            parts.append({"-": "[- ]?", " ": "[- ]", "'": "'?"}[character])
        elif (before + character).isalnum() and not (before + character).isdecimal():
            # No other apostrophe, or "id" would be found in "I'd".
            parts.append(("[-']?" if before + character == "nt" else "-?") + character)
        else:
            parts.append(re.escape(character))
    start = "" if is_anywhere else _not_inside_a_word(term[0])
    return re.compile(f"{start}(?=({''.join(parts)}))")


def _not_inside_a_word(first: str) -> str:
    """Rules out most of the places that `_hits_at` would, and far more quickly."""
    if script_of(first) is None or joins_words(first):
        return ""
    return "(?<![a-z0-9])" if first.isascii() else f"(?<!{re.escape(first)})"


def _hits_at(term: str, text: str, start: int, end: int, mode: KeywordMatch) -> bool:
    if mode == "substring":
        return True
    starts_word, ends_word = is_word_boundary(text, start), is_word_boundary(text, end)
    if mode == "word":
        return starts_word and ends_word
    length = sum(map(str.isalnum, term))
    may_go_on = length > _SHORT_WORD or joins_words(term[-1])
    return (ends_word or may_go_on) and (starts_word or _may_start_inside(text, start, length))


def _may_start_inside(text: str, start: int, length: int) -> bool:
    prefixes = _PREFIXES.get((script_of(text[start]) or "", max(length, 2)))
    if prefixes is None:
        return joins_words(text[start])
    return any(
        is_word_boundary(text, at) and prefixes.fullmatch(text, at, start)
        for at in range(max(start - _LONGEST_PREFIX, 0), start)
    )
