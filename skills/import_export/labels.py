"""The slug that a label in someone's file stands for."""

import hashlib
import re
import unicodedata

import regex

from skills.services import limits
from skills.services.text.normalising import plain

_SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
_ACCENTS = regex.compile(r"(?<=[a-z])\p{Mn}+")
_DIGEST_CHARS = 10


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
