"""Normalisation: what keywords, options and messages are compared as."""

import unicodedata
from collections.abc import Iterator
from typing import Literal

import regex

from skills.services.text.chinese import simplified_forms

_DIGIT = regex.compile(r"[\p{Nd}--0-9]", regex.V1)
_INVISIBLE = regex.compile(r"[\p{Bidi_Control}\u00ad\u200b-\u200d\u2060\ufeff]")
# Arabic's vowels and tatweel, Hebrew's points, and an emoji's style and skin tone.
_ORNAMENT = regex.compile(
    r"[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"
    r"\p{Variation_Selector}\p{Emoji_Modifier}]"
)
# Of Cyrillic only ё: й and ї are letters of their own.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}еЕ])\p{Mn}+")
_HAN = regex.compile(r"\p{Han}+")
# Sorting a run of marks takes quadratic time, and no language stacks more than thirty.
_PILED_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_VARIANTS: dict[int, int | str] = {
    **str.maketrans("أإآٱةىیکہۀ", "ااااهييكهه"),
    **str.maketrans("ıđĐłŁøØħĦ’‘ʼ‐", "idDlLoOhH'''-"),
    **str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"}),
}
_SHORT_TEXT = 200
_EDGE_CHARACTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")
_LAST_EDGE_CHARACTER = regex.compile(r"(?r)[\p{L}\p{N}]\p{M}*")


def fold_digits(text: str) -> str:
    """Any script's digits as ASCII."""
    if text.isascii():
        return text
    return _DIGIT.sub(lambda found: str(unicodedata.decimal(found[0], found[0])), text)


def trim(text: str) -> str:
    """Without the white space and invisible marks that keyboards leave at either end."""
    return text.strip("".join({c for c in set(text) if c.isspace() or _INVISIBLE.match(c)}))


def plain(text: str) -> str:
    """In NFKC and without invisible marks, but otherwise as it was typed."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text)
    return _in_form("NFKC", text) if len(text) <= _SHORT_TEXT else _in_bounded_nfkc(text)


def normalise(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    text = text.replace("´", "'")  # some keyboards' apostrophe, of which NFKC makes a space
    return " ".join(fold(plain(text).casefold()).split())


def fold(text: str) -> str:
    """One spelling for a character's variants. Case and white space stay."""
    text = _ORNAMENT.sub("", plain(text))
    text = _in_form("NFC", _ACCENTS.sub("", _in_form("NFD", text)))
    text = _HAN.sub(lambda run: run[0].translate(simplified_forms()), text)
    return fold_digits(text).translate(_VARIANTS)


def bare(text: str) -> str:
    """Normalised, and without punctuation or emoji around it: "Cancel!" is "cancel"."""
    text = normalise(text)
    first, last = _EDGE_CHARACTER.search(text), _LAST_EDGE_CHARACTER.search(text)
    return text[first.start() : last.end()] if first and last else text


def occurrences(term: str, text: str) -> Iterator[int]:
    """Where `term` starts in `text`, overlaps included."""
    start = text.find(term) if term else -1
    while start >= 0:
        yield start
        start = text.find(term, start + 1)


def _in_bounded_nfkc(text: str) -> str:
    """ﷺ stands for 18 characters. In a text that is mostly such signs, they stay as they are."""
    forms = {each: unicodedata.normalize("NFKC", each) for each in set(text)}
    swelling = {ord(each): form for each, form in forms.items() if len(form) > 2}
    if not swelling or len(text.translate(swelling)) <= 2 * len(text):
        return _in_form("NFKC", text)
    short = {ord(each): form for each, form in forms.items() if len(form) <= 2}
    return _in_form("NFC", text.translate(short))


def _in_form(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    return unicodedata.normalize(form, _PILED_MARKS.sub(r"\1", text))
