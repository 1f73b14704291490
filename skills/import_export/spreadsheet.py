"""CSV that streams, and that Excel opens as it was meant."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace

import regex
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

# Spreadsheets skip blanks before a formula, and some take the full-width signs too.
_NEEDS_QUOTE = regex.compile(r"[\t\r\n]|[\s\p{C}]*+[=+\-@＝＋－＠]")


def download(
    name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chunks(header, rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
    )


def chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    writer = csv.writer(SimpleNamespace(write=str.encode))  # so `writerow` returns the line
    yield codecs.BOM_UTF8  # without it, Excel does not read UTF-8
    for row in chain([header], rows):
        yield writer.writerow(map(_cell, row))


def _cell(value: object) -> object:
    """An apostrophe keeps a text from being run as a formula."""
    return f"'{value}" if isinstance(value, str) and _NEEDS_QUOTE.match(value) else value
