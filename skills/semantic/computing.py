"""The heavy parts of a fit and an index. They run in a child process, so they use no database."""

from collections.abc import Mapping

from skills.semantic.encoders import encoder_with_id
from skills.services.knowledge.index import Index
from skills.services.knowledge.rows import Document, Row
from skills.services.knowledge.vectors import Packed, pack
from skills.services.matcher.meaning import fitting
from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.rows import Example


def encode(encoder_id: str, text: str) -> Floats:
    encoder = encoder_with_id(encoder_id)
    assert encoder
    return encoder.encode(text)


def fit(rows: list[Example], encoder_id: str, vectors: Mapping[str, Floats]) -> bytes:
    return fitting.fit(rows, encoder_with_id(encoder_id), vectors).to_bytes()


def encode_packed(encoder_id: str, texts: list[str]) -> list[Packed]:
    encoder = encoder_with_id(encoder_id)
    assert encoder
    return [pack(encoder.encode(text)) for text in texts]


def index(
    documents: list[Document], rows: list[Row], encoder_id: str, vectors: Mapping[bytes, Packed]
) -> bytes:
    return Index.of(documents, rows, encoder_id, vectors).to_bytes()
