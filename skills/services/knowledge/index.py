"""A specialist's articles, ready to be scored against a message."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skills.services.knowledge import Source
from skills.services.knowledge.rows import KEY_BYTES, Document, Row, key_of
from skills.services.knowledge.vectors import Packed, VectorIndex, pack, unpack
from skills.services.knowledge.words import WordIndex
from skills.services.matcher.meaning.fit import Floats
from skills.services.text.language import base_language

_SHORTLIST = 100  # rows that are scored in full
_COPY = 0.95  # passages that are so alike say the same
_SAMPLE = 100  # headings that are tried as questions


class WordWeights(NamedTuple):
    """What words add to a score by meaning."""

    heading: float
    whole: float


LIGHT = WordWeights(0.15, 0.15)
HEAVY = WordWeights(0.2, 0.45)  # for a multilingual model, which misreads more words


class Hit(NamedTuple):
    score: float
    article: int
    row: int


@dataclass(frozen=True)
class Index:
    sources: list[Source]
    languages: list[str]  # by article, without regions
    encoder: str
    # What a heading typically scores in another article than its own.
    crowding_by_words: float
    crowding_by_meaning: float
    articles: NDArray[np.intp]  # by row, and so sorted
    texts: NDArray[np.uint8]  # the passages in UTF-8, end to end
    bounds: NDArray[np.intp]  # where each row's starts
    keys: NDArray[np.uint8]  # of the texts of `vectors.pairs`
    words: WordIndex
    vectors: VectorIndex

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        rows: Sequence[Row],
        encoder: str,
        vectors: Mapping[bytes, Packed],
    ) -> "Index":
        """A row whose vectors are missing is found by its words alone."""
        keys = [(key_of(row.heading), key_of(row.whole)) for row in rows]
        passages = [row.passage.encode() for row in rows]
        index = cls(
            sources=[document.source for document in documents],
            languages=[base_language(document.language) for document in documents],
            encoder=encoder,
            crowding_by_words=0,
            crowding_by_meaning=0,
            articles=np.array([row.article for row in rows]),
            texts=np.frombuffer(b"".join(passages), np.uint8),
            bounds=np.cumsum([0, *map(len, passages)]),
            keys=np.frombuffer(b"".join(map(b"".join, keys)), np.uint8).reshape(-1, 2, KEY_BYTES),
            words=WordIndex.of([row.heading for row in rows], [row.whole for row in rows]),
            vectors=VectorIndex.of(_pairs(rows, keys, vectors)),
        )
        return replace(
            index,
            crowding_by_words=index._crowding(rows, by_meaning=False),
            crowding_by_meaning=index._crowding(rows, by_meaning=True),
        )

    @property
    def size(self) -> int:
        """About the bytes that it holds."""
        parts = (*vars(self).values(), *vars(self.words).values(), *vars(self.vectors).values())
        return 500 * len(self.sources) + sum(getattr(part, "nbytes", 0) for part in parts)

    def hits(
        self,
        text: str,
        vector: Floats | None,
        is_live: NDArray[np.bool_],
        weights: WordWeights = LIGHT,
    ) -> list[Hit]:
        """The best of the rows that are live, in order."""
        heading, whole = self.words.scores(text)
        alone = 0.4 * heading + 0.6 * whole
        beside = weights.heading * heading + weights.whole * whole
        is_encoded, rough = self.vectors.is_encoded, alone
        if vector is not None:
            rough = np.where(is_encoded, self.vectors.rough_scores(vector) + beside, alone)
        most = min(_SHORTLIST, len(rough))
        rows = np.where(is_live, -rough, np.inf).argpartition(most - 1)[:most]
        rows = np.sort(rows[is_live[rows]])
        scores = alone[rows]
        if vector is not None:
            together = self.vectors.scores(vector, rows) + beside[rows]
            scores = np.where(is_encoded[rows], together, scores)
        order = (-scores).argsort(kind="stable")
        columns = scores[order], self.articles[rows[order]], rows[order]
        return list(map(Hit, *(column.tolist() for column in columns)))

    def unlike(self, row: int, hits: Sequence[Hit]) -> list[Hit]:
        """Those that do not repeat the row. A table may give one answer to many questions."""
        text = self.passage(row)
        hits = [hit for hit in hits if not text or self.passage(hit.row) != text]
        likeness = self.vectors.likeness(row, [hit.row for hit in hits])
        return [hit for hit, alike in zip(hits, likeness, strict=True) if alike < _COPY]

    def passage(self, row: int) -> str:
        """Empty for a question's row."""
        return self.texts[self.bounds[row] : self.bounds[row + 1]].tobytes().decode()

    def first_row(self, article: int) -> int:
        return int(self.articles.searchsorted(article))

    def vectors_by_key(self) -> dict[bytes, Packed]:
        """A question's row has its own vector only as its heading's."""
        return {
            self.keys[row, part].tobytes(): self.vectors.pairs[row, part]
            for row in np.flatnonzero(self.vectors.is_encoded)
            for part in (1, 0)
        }

    def to_bytes(self) -> bytes:
        arrays = vars(self.words) | vars(self.vectors)
        arrays |= {name: getattr(self, name) for name in _ARRAYS}
        facts = {name: getattr(self, name) for name in _FACTS}
        facts["sources"] = [astuple(source) for source in self.sources]
        file = io.BytesIO()
        np.savez(file, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Index":
        arrays = dict(np.load(io.BytesIO(data)))
        facts = json.loads(arrays["facts"].tobytes())
        facts["sources"] = [Source(*source) for source in facts["sources"]]
        of_words = arrays | {"count": len(arrays["articles"])}
        return cls(
            **facts,
            **{name: arrays[name] for name in _ARRAYS},
            words=WordIndex(**_fields_of(WordIndex, of_words)),
            vectors=VectorIndex(**_fields_of(VectorIndex, arrays)),
        )

    def _crowding(self, rows: Sequence[Row], *, by_meaning: bool) -> float:
        tried = np.flatnonzero(self.vectors.is_encoded) if by_meaning else np.arange(len(rows))
        languages = np.array(self.languages)[self.articles]
        best = []
        for row in tried[:: len(tried) // _SAMPLE + 1]:
            others = (self.articles != self.articles[row]) & (languages == languages[row])
            vector = unpack(self.vectors.pairs[row, 0]) if by_meaning else None
            hits = self.hits(rows[row].heading, vector, others)
            best += [hit.score for hit in self.unlike(row, hits)[:1]]
        return median(best or [0.0])


_FACTS = ("languages", "encoder", "crowding_by_words", "crowding_by_meaning")
_ARRAYS = ("articles", "texts", "bounds", "keys")


def _fields_of(kind: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(kind)}


def _pairs(
    rows: Sequence[Row], keys: Sequence[tuple[bytes, bytes]], vectors: Mapping[bytes, Packed]
) -> list[tuple[Packed, Packed] | None]:
    """A question is read with its article's opening, as a title is."""
    pairs: list[tuple[Packed, Packed] | None] = []
    openings: dict[int, Packed | None] = {}
    for row, (heading_key, whole_key) in zip(rows, keys, strict=True):
        heading, whole = vectors.get(heading_key), vectors.get(whole_key)
        opening = openings.setdefault(row.article, whole)
        if not row.passage and whole is not None and opening is not None:
            whole = pack(unpack(whole) + unpack(opening))
        pairs.append(None if heading is None or whole is None else (heading, whole))
    return pairs
