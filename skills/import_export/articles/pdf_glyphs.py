"""The glyphs that a PDF's page draws, with where it draws them."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Matrix, decode_text

UNKNOWN = "\ufffd"
_BOLD = re.compile("bold|black|heavy", re.IGNORECASE)


@dataclass(slots=True)
class Glyph:
    text: str  # a ligature has several letters, in the order in which they are read
    start: float  # along its line, from the left
    end: float
    baseline: float  # from the foot of the page
    size: float
    is_bold: bool


@dataclass
class Page:
    height: float
    glyphs: list[Glyph] = field(default_factory=list)  # in the order in which they are drawn
    pictured: float = 0  # the share of the page that images cover


def page_of(page: PDFPage, resources: PDFResourceManager) -> Page:
    left, bottom, right, top = page.mediabox
    width, height = abs(right - left), abs(top - bottom)
    device = _Device(resources, Page(width if page.rotate % 180 else height), width * height)
    PDFPageInterpreter(resources, device).process_page(page)
    return device.page


class _Device(PDFTextDevice):
    """pdfminer's own converters give Arabic backwards, and ignore `ActualText`."""

    def __init__(self, resources: PDFResourceManager, page: Page, area: float) -> None:
        super().__init__(resources)
        self.page, self._area = page, area or 1
        self._spans: list[tuple[int, object]] = []

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        size: float,
        scaling: float,
        rise: float,
        cid: int,
        *_: Any,
    ) -> float:
        try:
            text = font.to_unichr(cid).replace("\0", UNKNOWN)
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        advance = font.char_width(cid) * size * scaling
        a, b, c, d, x, y = matrix
        dx, dy = (-c, -d) if font.is_vertical() else (a, b)  # the way that the line runs
        if scale := math.hypot(dx, dy):
            start, baseline = (x * dx + y * dy) / scale, (y * dx - x * dy) / scale
            end, height = start + abs(advance) * scale, abs(size) * math.hypot(c, d)
            is_bold = bool(_BOLD.search(str(font.fontname)))
            self.page.glyphs.append(Glyph(text, start, end, baseline, height, is_bold))
        return advance

    def render_image(self, name: str, stream: Any) -> None:
        a, b, c, d, _, _ = self.ctm or (0,) * 6
        self.page.pictured += abs(a * d - b * c) / self._area

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        actual = props.get("ActualText") if isinstance(props, dict) else None
        self._spans.append((len(self.page.glyphs), actual))

    def end_tag(self) -> None:
        """A span may say what its glyphs stand for, as those of a ligature or an Arabic letter."""
        first, actual = self._spans.pop() if self._spans else (0, None)
        if isinstance(actual, bytes) and (drawn := self.page.glyphs[first:]):
            whole = max(drawn, key=lambda glyph: glyph.end - glyph.start)
            drawn = [glyph for glyph in drawn if glyph.end > glyph.start] or drawn
            whole.start, whole.end = min(g.start for g in drawn), max(g.end for g in drawn)
            whole.text = decode_text(actual)
            self.page.glyphs[first:] = [whole]
