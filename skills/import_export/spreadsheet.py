"""CSV that streams, and that Excel opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import regex
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_CHUNK_CHARS = 64 * 1024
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
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, header))
    yield (_BYTE_ORDER_MARK + _emptied(buffer)).encode()
    for row in rows:
        writer.writerow(map(_cell, row))
        if buffer.tell() >= _CHUNK_CHARS:
            yield _emptied(buffer).encode()
    yield _emptied(buffer).encode()


def _cell(value: object) -> object:
    """An apostrophe keeps a text from being run as a formula."""
    return f"'{value}" if isinstance(value, str) and _NEEDS_QUOTE.match(value) else value


def _emptied(buffer: io.StringIO) -> str:
    text = buffer.getvalue()
    buffer.seek(0)
    buffer.truncate()
    return text
