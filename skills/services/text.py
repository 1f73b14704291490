"""Normalisation: what keywords, options and messages are compared as."""

import unicodedata
from collections.abc import Iterator

import regex

_DIGIT = regex.compile(r"[\p{Nd}--0-9]", regex.V1)
_INVISIBLE = regex.compile(r"[\p{Bidi_Control}\u00ad\u200b-\u200d\u2060\ufeff]")
_ARABIC_ORNAMENT = regex.compile(r"[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]")
_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_VARIANTS = str.maketrans("أإآٱةى’‘", "ااااهي''")
_EDGE_CHARACTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")
_LAST_EDGE_CHARACTER = regex.compile(r"(?r)[\p{L}\p{N}]\p{M}*")


def fold_digits(text: str) -> str:
    """Any script's digits as ASCII."""
    return _DIGIT.sub(lambda found: str(unicodedata.decimal(found[0], found[0])), text)


def trim(text: str) -> str:
    """Without the white space and invisible marks that keyboards leave at either end."""
    return text.strip("".join({c for c in set(text) if c.isspace() or _INVISIBLE.match(c)}))


def normalise(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    text = _ARABIC_ORNAMENT.sub("", unicodedata.normalize("NFKC", text.casefold()))
    text = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))
    text = unicodedata.normalize("NFC", text)
    return " ".join(fold_digits(text).translate(_VARIANTS).split())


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
