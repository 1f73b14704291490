"""Cuts an article into passages, each of which can be sent to a customer as it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from skills.services import limits

_HEADING = regex.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = regex.compile(r" {0,3}(={3,}|-{3,})[ \t]*")
_FENCE = regex.compile(r" {0,3}(`{3,}|~{3,})")
_TABLE_HEAD = regex.compile(r"\|.*\n\|[-:| ]+\n")
# Where a long section may be cut, the best first: after a paragraph, a line, a sentence, a word.
# What ends in a colon introduces what follows, and stays with it.
_BREAKS = [
    regex.compile(rf"(?r){pattern}")
    for pattern in (r"(?<![:：\s])[ \t]*\n\n", r"(?<![:：\s])[ \t]*\n", r"[.!?؟]\s|[。！？]", r"\s")
]
_WORDS = regex.compile(r"[\p{L}\p{N}]")
_HEADING_CHARS = 200


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]  # those that it stands under, the outermost first
    body: str

    @property
    def text(self) -> str:
        """With its own heading, without which "Yes, for €20." says nothing."""
        return f"{self.headings[-1]}\n{self.body}" if self.headings else self.body


def cut(title: str, markdown: str) -> list[Section]:
    """There is at least one. A heading that only repeats the title is left out."""
    sections = [
        Section(tuple(each for each in headings if each.casefold() != title.casefold()), part)
        for headings, body in _sections(markdown)
        if _WORDS.search(body)
        for part in _parts(body)
    ]
    return sections or [Section((), part) for part in _parts(markdown)]


def _sections(markdown: str) -> Iterator[tuple[list[str], str]]:
    above: dict[int, str] = {}
    lines: list[str] = []
    fence = ""
    for line in markdown.splitlines():
        if mark := _FENCE.match(line):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        if not fence and (found := _HEADING.fullmatch(line)):
            level, heading = len(found[1]), found[2].rstrip().rstrip("#").rstrip()
        elif not fence and _UNDERLINE.fullmatch(line) and _ends_in_a_lone_line(lines):
            level, heading = 1 if "=" in line else 2, lines.pop().strip()
        else:
            lines.append(line)
            continue
        yield list(above.values()), "\n".join(lines)
        above = {outer: text for outer, text in above.items() if outer < level}
        above[level], lines = heading.strip("*_")[:_HEADING_CHARS], []
    yield list(above.values()), "\n".join(lines)


def _ends_in_a_lone_line(lines: list[str]) -> bool:
    before, last = ["", "", *lines[-2:]][-2:]
    return not before.strip() and 0 < len(last.strip()) <= _HEADING_CHARS


def _parts(body: str) -> Iterator[str]:
    """Of about equal length, so that the last is no scrap. A table's parts each get its head."""
    body, start, table_head = body.strip(), 0, ""
    while (left := len(body) - start) > limits.PASSAGE_CHARS:
        share = left // -(-left // limits.PASSAGE_CHARS)
        window = start + share // 3, start + min(share * 5 // 4, limits.PASSAGE_CHARS)
        found = next(filter(None, (each.search(body, *window) for each in _BREAKS)), None)
        end = found.end() if found else start + share
        part = table_head + body[start:end]
        if part.strip():
            yield part.strip()
        heads = _TABLE_HEAD.findall(part) if body[end - 2 : end + 1] == "|\n|" else []
        start, table_head = end, heads[-1] if heads and len(heads[-1]) < share // 3 else ""
    yield (table_head + body[start:]).strip()
