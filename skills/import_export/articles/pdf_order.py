"""Glyphs into text, in the order in which it is read. A PDF holds Arabic only as it looks."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from skills.import_export.articles.pdf_glyphs import Glyph

_SPACE = 0.15  # the least gap between two words, in font sizes
# Letters for Unicode's bidirectional classes: right to left, left to right, number, separator.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "S"}
_LEFT_TO_RIGHT = re.compile(r"(?:N+S?)*+L(?:[^R]*[LN])?|N+(?:SN+)*|.")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?|.")
_MIRRORED = str.maketrans("()[]{}«»", ")(][}{»«")
# Ligatures, the shapes of Arabic letters, and the radicals that fonts give for Chinese characters.
_SHAPES = re.compile("[\ufb00-\ufdef\ufe70-\ufefc\u2f00-\u2fdf]")


def _is_right_to_left(glyphs: list[Glyph]) -> bool:
    """Of a paragraph. Arabic often has long Latin names in it, but not the reverse."""
    kinds = [_kind(glyph.text) for glyph in glyphs]
    return 2 * kinds.count("R") > kinds.count("L")


def line_texts(lines: list[list[Glyph]]) -> list[str]:
    """The text of each line of one paragraph."""
    backwards = _is_right_to_left([glyph for line in lines for glyph in line])
    pieces = [list(_in_order(line, backwards)) for line in lines]
    # Some programs name a mirrored bracket by its look, and others by its meaning.
    turned = "".join(text for line in pieces for text, is_turned in line if is_turned)
    first_bracket = re.search(r"[][(){}«»]", turned)
    mirror = _MIRRORED if first_bracket and first_bracket[0] in ")]}»" else {}
    texts = ("".join(t.translate(mirror) if is_turned else t for t, is_turned in p) for p in pieces)
    return [" ".join(_SHAPES.sub(_letters, text).split()) for text in texts]


def _in_order(line: list[Glyph], backwards: bool) -> Iterator[tuple[str, bool]]:
    """Each piece of text, and whether it was drawn from right to left."""
    if backwards or any(_kind(glyph.text) == "R" for glyph in line):
        line = _left_to_right(line)
    texts = list(_spaced(line))
    if backwards:
        yield from _turned(texts)
        return
    for run in _RIGHT_TO_LEFT.finditer("".join(map(_kind, texts))):
        part = texts[run.start() : run.end()]
        yield from _turned(part) if run[0][0] == "R" else [(part[0], False)]


def _turned(texts: list[str]) -> Iterator[tuple[str, bool]]:
    """From right to left, but for the numbers and Latin words."""
    for run in reversed(list(_LEFT_TO_RIGHT.finditer("".join(map(_kind, texts))))):
        yield "".join(texts[run.start() : run.end()]), len(run[0]) == 1


def _left_to_right(line: list[Glyph]) -> list[Glyph]:
    """Each vowel mark joins the letter that it stands on."""
    letters = sorted((replace(g) for g in line if not _is_mark(g)), key=lambda g: g.start)
    starts = [letter.start for letter in letters]
    for mark in filter(_is_mark, line) if letters else ():
        under = bisect_right(starts, mark.start + _SPACE * mark.size) - 1
        letters[max(under, 0)].text += mark.text
    return letters


def _spaced(line: list[Glyph]) -> Iterator[str]:
    for before, glyph in zip([*line[:1], *line], line, strict=False):
        if max(glyph.start - before.end, before.start - glyph.end) > _SPACE * glyph.size:
            yield " "
        yield glyph.text


def _is_mark(glyph: Glyph) -> bool:
    return all(map(unicodedata.combining, glyph.text))


def _kind(text: str) -> str:
    return _KINDS.get(unicodedata.bidirectional(text[0]), " ") if text else " "


def _letters(shape: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", shape[0]).lstrip()
