"""Finds a red line's pattern in a draft, however either of them is spelt."""

from functools import lru_cache

import re2
import regex

from skills.services.text import patterns
from skills.services.text.normalising import fold

# Models write these for the plain characters that an author types.
_LOOKALIKES = str.maketrans("ʼ´′“”„‐‑‒–—−٪٫٬،؛؟یک", "'''\"\"\"------%.,,;?يك")
_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_EMPHASIS = regex.compile(r"[*`]|\b_++|(?<!_)_++\b")

_ESCAPE = r"\\[xpP]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]{1,3}|\\."
_MEMBER = rf"(?:{_ESCAPE}|.)"
_CLASS_PART = rf"\[:\^?[a-z]+:\]|(?P<low>{_MEMBER})(?:-(?!\])(?P<high>{_MEMBER}))?"
_CLASS_PARTS = regex.compile(_CLASS_PART, regex.DOTALL)
# RE2's syntax, as far as is needed to tell the characters that stand for themselves.
_PARTS = regex.compile(
    rf"""
    \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | {_ESCAPE}
    | (?P<opening>\[\^?+)(?P<members>(?>{_CLASS_PART})+?)\]
    | \(\?P?<[^>]*>
    | (?P<literal>(?:(?:[A-Za-z](?=\p{{M}}))?[^\x00-\x7f](?![*+?{{]))+|[^\x00-\x7f])
    """,
    regex.VERBOSE | regex.DOTALL,
)


def spellings(draft: str) -> tuple[str, str]:
    """As it was written, and folded without Markdown's emphasis. White space is collapsed."""
    return " ".join(draft.split()), " ".join(_folded(_EMPHASIS.sub("", draft)).split())


def is_found(pattern: str, as_written: str, folded: str) -> bool:
    return patterns.is_found(pattern, as_written) or patterns.is_found(_for_folded(pattern), folded)


def _folded(text: str) -> str:
    return fold(_IGNORABLE.sub("", text).translate(_LOOKALIKES))


@lru_cache(maxsize=1024)
def _for_folded(pattern: str) -> str:
    folded = _PARTS.sub(_folded_part, pattern)
    # A pattern for marks that folding removes has nothing left, and would be found everywhere.
    return pattern if patterns.is_found(folded, "") else folded


def _folded_part(part: regex.Match[str]) -> str:
    if part["members"]:
        return f"{part['opening']}{_CLASS_PARTS.sub(_with_folded_members, part['members'])}]"
    if part["quoted"]:
        return "".join(map(_escaped, _folded(part["quoted"])))
    if part["literal"]:
        return f"(?:{_escaped(_folded(part['literal']))})"
    return part[0]


def _with_folded_members(part: regex.Match[str]) -> str:
    """A range is folded only if it stays one, as ٠-٩ does and a whole script does not."""
    low, high = part["low"] or "", part["high"] or part["low"] or ""
    new_low, new_high = _folded(low), _folded(high)
    if low.isascii() or any(len(each) != 1 for each in (low, high, new_low, new_high)):
        return part[0]
    if ord(new_high) - ord(new_low) != ord(high) - ord(low):
        return part[0]
    return f"{part[0]}{_escaped(new_low)}-{_escaped(new_high)}"


def _escaped(text: str) -> str:
    return str(re2.escape(text))
