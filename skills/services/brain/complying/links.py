"""Finds links and e-mail addresses, and compares them by where they lead."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

import regex

from skills.services.brain.complying.material import Material
from skills.services.brain.complying.words import tables

# Chinese and Arabic words touch an address with no space between.
_LETTER = r"[\p{L}\p{N}--\p{Han}--\p{scx=Arabic}--\p{scx=Hiragana}--\p{scx=Katakana}]"
# Repeated groups are bounded, as their time grows faster than their length.
_HOST = rf"(?:[{_LETTER}-]++\.){{1,20}}{_LETTER}{{2,}}+"
_IN_LINK = r"[^\s<>\"`|()\]\p{Han}。、「」【】《》“”«»،؛؟—…]"
_REST = (
    rf"(?:(?![,;:!?]\p{{Han}})(?:[=#]\p{{Han}}++|{_IN_LINK})|\({_IN_LINK}{{0,200}}+\)|\](?!\())"
    r"{0,2000}+"
)
_EMAIL = rf"(?<![{_LETTER}_.%+-])[{_LETTER}_.%+-]++(?:'{_LETTER}++)?@{_HOST}"
_ADDRESS = regex.compile(
    rf"""
      (?: \]\(<? | \b(?:href|src)=["']? ) (?!tel:|mailto:[^\s?)"']*+[)"'])
      (?P<link> (?:[^\s<>"'()]|\([^\s()]{{0,200}}+\)){{1,2000}}+ ) (?=[)>"']|\ +["')])
    | (?P<link> (?: (?<![a-z])[a-z]{{2,20}}+:// | (?<![\w:/])//(?={_HOST}) | (?<!{_LETTER})www\.
                  | \b(?:javascript:(?=\S)|data:(?=\w++/)) ) {_REST} )
    | (?P<email> {_EMAIL} ) (?P<link> \?\w++={_REST} )?
    | (?<![{_LETTER}-]) (?P<bare> (?P<host>(?>{_HOST})|(?:\d{{1,3}}\.){{3}}\d)
      (?::\d++)? (?:(?:/|[?\#](?=\w++=)){_REST})? )
    | (?:[{_LETTER}-]++\.?){{1,20}}+
    """,
    regex.V1 | regex.VERBOSE | regex.IGNORECASE,
)
_WORD = r"\S{1,2000}"  # a longer one is read in pieces, which keeps the time linear
# Only a word with one of these marks can hold an address, and few do.
_MAY_HOLD_ONE = re.compile(r"\.[^\s.]|:[/a-z]|\]\(|=")
_PARTS = re.compile(r"(?:https?:)?(?://)?(?:www\.)?([^/?#]*)([^?#]*)(.*)", re.IGNORECASE)
_PUNCTUATION = ".,;:!?'*_~]"


class _Address(NamedTuple):
    kind: str  # link or email
    text: str


class _Place(NamedTuple):
    host: str
    path: str = ""
    query: str = ""  # with the fragment


def unknown_links(draft: str, material: Material) -> Iterator[str]:
    """A known link may lose its query, or all but its host. It may gain nothing."""
    if links := _found("link", draft):
        known = set()
        for place in map(_place, _found("link", material.text)):
            unanchored = place._replace(query=place.query.partition("#")[0])
            known |= {place, unanchored, _Place(place.host, place.path), _Place(place.host)}
        yield from (link for link in links if _place(link) not in known)


def unknown_emails(draft: str, material: Material) -> Iterator[str]:
    if "@" in draft and (emails := _found("email", draft)):
        words = (word for word in material.text.split() if "@" in word)
        known = {each.lower() for each in _found("email", " ".join(words))}
        yield from (email for email in emails if email.lower() not in known)


def without_addresses(text: str) -> str:
    """So that the digits in a link are not read as a phone number."""

    def blanked(found: regex.Match[str]) -> str:
        return " " if any(_addresses(found)) else found[0]

    words = re.findall(rf"{_WORD}|\s+", text)
    return "".join(_ADDRESS.sub(blanked, w) if _MAY_HOLD_ONE.search(w) else w for w in words)


def _found(kind: str, text: str) -> list[str]:
    words = (w for w in re.findall(_WORD, text) if not w.isalnum() and _MAY_HOLD_ONE.search(w))
    addresses = chain.from_iterable(map(_addresses, chain(*map(_ADDRESS.finditer, words))))
    return [address.text for address in addresses if address.kind == kind]


def _addresses(found: regex.Match[str]) -> Iterator[_Address]:
    if found["email"]:
        yield _Address("email", found["email"].lstrip("._"))
    if found["link"]:
        yield _Address("link", found["link"].rstrip(_PUNCTUATION))
    elif found["bare"] and _is_link(bare := found["bare"].rstrip(_PUNCTUATION), found["host"]):
        yield _Address("link", bare)


def _is_link(bare: str, host: str) -> bool:
    """Unlike "manual.pdf", "1.25/day" and "Thanks.It"."""
    *labels, ending = host.split(".")
    has_more = bare != host
    if not ending.isalpha():
        return has_more and len(labels) == 3 and all(map(str.isdecimal, [*labels, ending]))
    if ending.lower() in tables()["links"]["file_endings"]:
        return has_more and ending.lower() in _domain_endings()
    is_next_sentence = ending.istitle() and ending != "Com"
    return has_more or (ending.lower() in _domain_endings() and not is_next_sentence)


@cache
def _domain_endings() -> frozenset[str]:
    from phonenumbers import SUPPORTED_REGIONS  # slow to load

    return frozenset([*tables()["links"]["domain_endings"], *map(str.lower, SUPPORTED_REGIONS)])


def _place(link: str) -> _Place:
    host, path, query = next(_PARTS.finditer(link)).groups()
    return _Place(host.lower(), unquote(path).rstrip("/"), unquote(query))
