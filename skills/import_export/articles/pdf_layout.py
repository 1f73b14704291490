"""A PDF's glyphs as Markdown: its lines, paragraphs and headings, without running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from skills.import_export.articles.pdf_glyphs import Glyph, Page
from skills.import_export.articles.pdf_order import line_texts

_MARGIN = 0.08  # of a page's height, where running heads and page numbers stand
_LARGER = 1.12  # than the body's type, for a heading
_HEADING_CHARS = 200
_FULL_LINE = 0.7  # of a paragraph's width; a shorter line was ended on purpose
_NARROWEST_COLUMN = 14  # in font sizes
_CELL_GAP = 2.5
_WRAP = "\0"  # marks where a line ended in a hyphen
_BULLET = re.compile(r"^[•●○◦▪■‣\uf0b7\uf0a7]\s*")
_ITEM = re.compile(r"(?:-|\d{1,2}[.)])\s")
_SENTENCE_END = re.compile(r"[.!?:。！？：؟][\"”’)]?$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]")


@dataclass
class _Line:
    glyphs: list[Glyph]
    page: int
    baseline: float
    width: float
    size: float
    is_bold: bool
    in_margin: bool

    @cached_property
    def is_table_row(self) -> bool:
        ink = sorted((glyph.start, glyph.end) for glyph in self.glyphs if glyph.text.strip())
        return any(start - end > _CELL_GAP * self.size for (_, end), (start, _) in pairwise(ink))


def markdown_of(pages: list[Page]) -> str:
    lines = [line for number, page in enumerate(pages) for line in _lines(page, number)]
    if not lines:
        return ""
    [(body, _)] = Counter(line.size for line in lines for _ in line.glyphs).most_common(1)
    lines = _without_running_heads(lines, body, len(pages))
    is_all_bold = all(line.is_bold for line in lines if line.size == body)
    blocks = [(lines[0], _text(lines)) for lines in _paragraphs(lines)]

    def rank(line: _Line, text: str) -> float:
        """A heading's size, or 0."""
        is_bold = line.is_bold and line.size >= body and not is_all_bold and "\n" not in text
        stands_out = line.size >= body * _LARGER or (
            is_bold and not text.endswith(".") and not line.is_table_row
        )
        return line.size if stands_out and len(text) <= _HEADING_CHARS else 0

    sizes = sorted({rank(*block) for block in blocks}, reverse=True)
    markdown = "\n\n".join(
        f"{'#' * min(sizes.index(size) + 1, 6)} {' '.join(text.split())}"
        if (size := rank(line, text))
        else re.sub(r"(?m)^(?=#+ )", r"\\", text)
        for line, text in blocks
    )
    return _dehyphenated(markdown)


def _dehyphenated(text: str) -> str:
    """A hyphen at a line's end goes only if the text has the word without it elsewhere."""
    words = set(re.findall(r"\w+", text.lower()))

    def rejoin(found: re.Match[str]) -> str:
        whole = found[1] + found[2]
        return whole if whole.isalpha() and whole.lower() in words else found[0]

    return re.sub(rf"\b(\w++)-{_WRAP}(\w+)", rejoin, text).replace(_WRAP, "")


def _lines(page: Page, number: int) -> Iterator[_Line]:
    """In the order in which they are drawn, which keeps a page's columns apart."""
    rows: list[list[Glyph]] = []
    for glyph in page.glyphs:
        first = rows[-1][0] if rows else None
        if first and abs(glyph.baseline - first.baseline) <= 0.7 * max(glyph.size, first.size):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    for row in rows:
        if ink := [glyph for glyph in row if glyph.text.strip()]:
            middle = sorted(ink, key=lambda glyph: glyph.size)[len(ink) // 2]
            width = max(glyph.end for glyph in ink) - min(glyph.start for glyph in ink)
            is_bold = all(glyph.is_bold for glyph in ink)
            in_margin = not _MARGIN < middle.baseline / (page.height or 1) < 1 - _MARGIN
            size = round(middle.size, 1) or 1
            yield _Line(row, number, middle.baseline, width, size, is_bold, in_margin)


def _without_running_heads(lines: list[_Line], body: float, pages: int) -> list[_Line]:
    """Those in the margin of most pages, in the same words but for the page's number."""

    def wording(line: _Line) -> tuple[int, str] | None:
        text = "".join(glyph.text for glyph in line.glyphs)
        if line.size > body or not (line.in_margin or text.strip() == str(line.page + 1)):
            return None
        return round(line.baseline), re.sub(rf"(?<!\d){line.page + 1}(?!\d)|{pages}\s*$", "", text)

    counts = Counter(filter(None, map(wording, lines)))
    running = {each for each, count in counts.items() if count > max(1, pages / 2)}
    return [line for line in lines if wording(line) not in running]


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    steps = Counter(round(_step(*pair), 1) for pair in pairwise(lines) if 0 < _step(*pair) < 2.1)
    spacing = max(steps, key=steps.__getitem__, default=0)
    paragraphs = [[line] for line in lines[:1]]
    for before, line in pairwise(lines):
        if (before.size, before.is_bold) != (line.size, line.is_bold):
            goes_on = False
        elif line.page != before.page or _step(before, line) < 0:  # in the next page or column
            goes_on = not _SENTENCE_END.search(line_texts([before.glyphs])[0])
        else:
            goes_on = _step(before, line) <= max(1.5, spacing * 1.15)
        if goes_on:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _step(before: _Line, line: _Line) -> float:
    return (before.baseline - line.baseline) / line.size


def _text(lines: list[_Line]) -> str:
    """Lines that were only wrapped are joined."""
    texts = [_BULLET.sub("- ", text) for text in line_texts([line.glyphs for line in lines])]
    full = max(_FULL_LINE * max(line.width for line in lines), _NARROWEST_COLUMN * lines[0].size)
    parts = texts[:1]
    for line, (before, text) in zip(lines, pairwise(texts), strict=False):
        if line.width < full or line.is_table_row or _ITEM.match(text):
            parts.append("\n")
        elif re.search(r"\S[-\xad]$", before):
            parts.append(_WRAP)
        elif not _UNSPACED.search(before[-1:] + text[:1]):
            parts.append(" ")
        parts.append(text)
    return "".join(parts).replace("\xad", "")
