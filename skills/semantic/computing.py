"""The heavy parts of a fit. The server calls them in a child process, so they use no database."""

from collections.abc import Mapping

from skills.semantic.encoders import current_encoder
from skills.services.matcher.meaning import fitting
from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.rows import Example


def encode(text: str) -> Floats:
    encoder = current_encoder()
    assert encoder
    return encoder.encode(text)


def fit(rows: list[Example], vectors: Mapping[str, Floats]) -> bytes:
    return fitting.fit(rows, current_encoder(), vectors).to_bytes()
