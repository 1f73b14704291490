"""What an index is made of: a row for each passage, and one for each other way to ask."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b

from skills.services.knowledge import Source
from skills.services.knowledge.passages import cut

KEY_BYTES = 16


@dataclass(frozen=True)
class Document:
    """An enabled article."""

    source: Source
    text: str
    language: str
    questions: list[str]


@dataclass(frozen=True)
class Row:
    article: int  # its position among the documents
    heading: str  # the article's title with the passage's headings, or a question
    whole: str  # the heading with the passage
    passage: str  # as a customer gets it; a question has none


def rows_of(documents: Iterable[Document]) -> Iterator[Row]:
    """An article's rows are together, its passages first."""
    for at, document in enumerate(documents):
        title = document.source.title
        for section in cut(title, document.text):
            heading = ": ".join((title, *section.headings))
            yield Row(at, heading, f"{heading}\n{section.body}", section.text)
        for question in document.questions:
            yield Row(at, question, question, "")


def key_of(text: str) -> bytes:
    """By which a text's vector is found again in the last index."""
    return blake2b(text.encode(), digest_size=KEY_BYTES).digest()
