"""Small files of each kind, and what is read from them."""

import io
import zlib

import openpyxl
import pytest

from skills.import_export.archive import zipped
from skills.import_export.articles.reading import read_articles
from skills.import_export.skill_set import File
from skills.services.errors import Refusal


def file(name, data):
    return File(name, data.encode() if isinstance(data, str) else data)


def zip_of(files):
    return zipped([file(name, data) for name, data in files.items()])


def specs(name, data):
    articles = read_articles([file(name, data)]).articles
    return [article.spec.model_dump(exclude_defaults=True) for article in articles]


def warnings(name, data):
    return " ".join(map(str, read_articles([file(name, data)]).warnings))


def refused(name, data):
    with pytest.raises(Refusal) as refusal:
        read_articles([file(name, data)])
    assert name in str(refusal.value)
    return str(refusal.value)


def workbook(*rows, merged=()):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(saved)
    return saved.getvalue()


PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x\nEI Q "


def line(text, y, size=10, x=50):
    """Draws the text from left to right, each character half as wide as it is high."""
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def pdf(*pages, trailer="", unicode="/ToUnicode /Identity-H"):
    """Each page is its drawing commands, or their deflated bytes."""
    info = "/CIDSystemInfo <</Registry (Adobe) /Ordering (Identity)>>"
    font = (
        f"<</Type /Font /Subtype /Type0 /BaseFont /Sans /Encoding /Identity-H {unicode} "
        f"/DescendantFonts [<</Subtype /CIDFontType2 /BaseFont /Sans /DW 500 {info}>>]>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 842]>>",
        font,
    ]
    for page in pages:
        data = (zlib.compress(page.encode()) if isinstance(page, str) else page).decode("latin-1")
        objects += [
            f"<</Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R "
            "/Resources <</Font <</F 3 0 R>>>>>>",
            f"<</Length {len(data)} /Filter /FlateDecode>>\nstream\n{data}\nendstream",
        ]
    body, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<</Root 1 0 R /Size {len(objects) + 1} {trailer}>>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF\n".encode("latin-1")
