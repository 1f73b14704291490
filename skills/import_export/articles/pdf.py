"""An article in a PDF that has text."""

import io
import zlib
from itertools import islice

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, resolve1

from skills.import_export.articles.document import DAMAGED, Document
from skills.import_export.articles.markdown import titled, titled_by_first_line
from skills.import_export.articles.pdf_glyphs import UNKNOWN, Page, page_of
from skills.import_export.articles.pdf_layout import markdown_of
from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.errors import Invalid

_EDGE_BYTES = 2_048  # within which a PDF's first and last marks stand
_STAMP_GLYPHS = 50  # a scanner's name or a page's number, which is all the text that a scan has
_MOST_UNKNOWN = 0.05
_OCR = "Run it through text recognition (OCR), or import the document that it was made from."


def parse_pdf(file: File) -> Document:
    pages = _pages(file)
    scans = [
        str(number)
        for number, page in enumerate(pages, 1)
        if page.pictured > 0.5 and len(page.glyphs) < _STAMP_GLYPHS
    ]
    text = markdown_of(pages)
    if not text.strip() or len(scans) > len(pages) / 2:
        raise Invalid.at(file.name, f"This PDF has no text: it is scanned or blank. {_OCR}")
    if (unknown := text.count(UNKNOWN)) > _MOST_UNKNOWN * len(text):
        raise Invalid.at(file.name, f"This PDF's fonts do not say which letters they draw. {_OCR}")
    document = titled_by_first_line(titled(text))
    if not document.text:  # its one line is not a heading, then
        document = Document(text=document.title)
    if scans:
        document.warnings.append(f"Left out: pages that are only pictures ({', '.join(scans)}).")
    if unknown:
        document.warnings.append(f"Signs that could not be read are shown as {UNKNOWN}.")
    return document


def _pages(file: File) -> list[Page]:
    sources = _sources(file)
    resources, pages, glyphs = PDFResourceManager(), [], 0
    for source in sources:
        if not all(_is_whole(resolve1(content)) for content in source.contents):
            raise Invalid.at(file.name, DAMAGED)
        pages.append(page_of(source, resources))
        if (glyphs := glyphs + len(pages[-1].glyphs)) > limits.ARTICLE_CHARS:
            most = f"{limits.ARTICLE_CHARS:,} characters"
            raise Invalid.at(file.name, f"This is longer than the limit of {most}. Split it.")
    return pages


def _sources(file: File) -> list[PDFPage]:
    if b"%PDF-" not in file.data[:_EDGE_BYTES]:
        raise Invalid.at(file.name, "This is not a PDF, although it is named as one.")
    if b"%%EOF" not in file.data.rstrip(b"\0")[-_EDGE_BYTES:]:
        raise Invalid.at(file.name, DAMAGED)
    try:
        document = PDFDocument(PDFParser(io.BytesIO(file.data)))
    except PDFEncryptionError:
        message = "This PDF is encrypted with a password. Save a copy without one."
        raise Invalid.at(file.name, message) from None
    sources = list(islice(PDFPage.create_pages(document), limits.PDF_PAGES + 1))
    if len(sources) > limits.PDF_PAGES:
        message = f"This PDF has more than the limit of {limits.PDF_PAGES} pages. Split it."
        raise Invalid.at(file.name, message)
    if len(sources) < resolve1(resolve1(document.catalog["Pages"]).get("Count", 0)):
        raise Invalid.at(file.name, DAMAGED)
    return sources


def _is_whole(content: object) -> bool:
    """pdfminer passes over what is lost or corrupt, which would import a part as the whole."""
    if not isinstance(content, PDFStream):
        return False
    filters = [name for name, _ in content.get_filters()]
    is_deflated = bool(filters) and filters[0] in LITERALS_FLATE_DECODE
    if not is_deflated or content.decipher or not (data := content.rawdata or b"").strip():
        return True
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)  # bare, as some programs write no checksum
    checksum = zlib.adler32(inflater.decompress(data[2:])).to_bytes(4)
    written = inflater.unused_data[:4]
    return inflater.eof and (len(written) < 4 or written == checksum)
