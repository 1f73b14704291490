"""The slug and the title that a label in someone's file stands for."""

import hashlib
import re
import unicodedata

import regex

from skills.services import limits
from skills.services.text.normalising import plain

_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
_ACCENTS = regex.compile(r"(?<=[a-z])\p{Mn}+")
_DIGEST_CHARS = 10
_ENDS_IN_DIGEST = re.compile(rf".*-[0-9a-f]{{{_DIGEST_CHARS}}}")
_SEPARATORS = re.compile(r"[_/.-]+")
_HUMP = regex.compile(r"(?<=\p{L}\p{Ll})(?=\p{Lu}\p{Ll})")
_ACRONYM_CHARS = 3


def slug_of(label: str) -> str:
    """Imports find their skills again by this, so what it returns must never change."""
    folded = " ".join(plain(label).casefold().split())
    latin = _ACCENTS.sub("", unicodedata.normalize("NFD", folded))
    slug = "-".join(_SLUG.findall(latin))
    loses_letters = any(c.isalnum() and not c.isascii() for c in latin)
    if slug and len(slug) <= limits.SLUG_CHARS and not loses_letters:
        return slug
    # The digest tells apart the labels that differ only in what a slug cannot hold.
    digest = hashlib.sha256(folded.encode(errors="replace")).hexdigest()[:_DIGEST_CHARS]
    stem = slug[: limits.SLUG_CHARS - _DIGEST_CHARS - 1].rstrip("-_")
    return f"{stem or 'skill'}-{digest}"


def title_of(label: str) -> str | None:
    """`card_arrival` as "Card arrival". None for a code, which would tell a customer nothing."""
    if not any(map(str.isalpha, label)) or _ENDS_IN_DIGEST.fullmatch(label):
        return None
    if len(label.split()) > 1:  # somebody wrote it to be read
        words = label.replace("_", " ").split()
    else:
        words = _SEPARATORS.sub(" ", label).split()
        if len(words) == 1:
            words = _HUMP.sub(" ", words[0]).split()
        words = [word.lower() if word.istitle() else word for word in words]
    if label.isupper() and len(label) > _ACRONYM_CHARS:
        words = [word.lower() for word in words]
    title = " ".join(words)
    return title[0].upper() + title[1:] if words[0].islower() else title
