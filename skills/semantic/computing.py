"""The heavy parts of a fit. The server calls them in a child process, so they use no database."""

from collections.abc import Mapping

from skills.semantic.encoders import encoder_with_id
from skills.services.matcher.meaning import fitting
from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.rows import Example


def encode(encoder_id: str, text: str) -> Floats:
    encoder = encoder_with_id(encoder_id)
    assert encoder
    return encoder.encode(text)


def fit(rows: list[Example], encoder_id: str, vectors: Mapping[str, Floats]) -> bytes:
    return fitting.fit(rows, encoder_with_id(encoder_id), vectors).to_bytes()
