"""Finds the passages that answer a message."""

import logging
from collections.abc import Collection
from copy import copy

import numpy as np

from skills.services import limits
from skills.services.knowledge import Found, Passage, thresholds
from skills.services.knowledge.index import HEAVY, LIGHT, Hit, Index
from skills.services.knowledge.small_talk import is_small_talk
from skills.services.knowledge.vagueness import vague_vector
from skills.services.knowledge.words import subject_words
from skills.services.matcher.meaning.encoder import Encoder, can_read
from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.values import values_in, without_values
from skills.services.text.language import base_language

logger = logging.getLogger(__name__)

_LONGEST_TEXT = 2_000
_MOST_RESULTS = 3
_CANDIDATES = 20
_TRANSLATION = 0.75  # how alike two passages must be
_LOOSE_TRANSLATION = 0.5  # enough if each is the other's nearest
_FOREIGN_BY_WORDS = 0.8  # words cannot tell a translation, so any other language counts less
_OWN_PASSAGES = 3  # so many of one article may all answer, and are no rivals
_WITHOUT_A_SUBJECT = 0.7  # "where are you?" must be close to an article's own words


class ArticleSearch:
    """`live` has the ids of the enabled articles, since the index may be a moment older."""

    def __init__(self, index: Index, encoder: Encoder | None, live: Collection[str]) -> None:
        self.index, self.encoder = index, encoder
        # It stays when `with_encoder` swaps the other, which is for customers' messages alone.
        self._multilingual = encoder if encoder and len(encoder.scripts) > 1 else None
        self._is_live = np.array([source.id in live for source in index.sources])[index.articles]

    def with_encoder(self, encoder: Encoder | None) -> "ArticleSearch":
        """The same, with its messages' vectors from elsewhere, if they are of the same model."""
        twin = copy(self)
        if encoder and encoder.id == self.index.encoder:
            twin.encoder = encoder
        return twin

    def search(self, text: str, language: str) -> Found:
        if is_small_talk(text):
            return Found()
        words = text[:_LONGEST_TEXT]
        words = without_values(words, set(filter(self.index.words.has, values_in([words]))))
        language = base_language(language)
        vector = self._vector_of(text, language)
        weights = HEAVY if self._multilingual else LIGHT
        hits = self.index.hits(words, vector, self._is_live, weights)
        ranked = self._in_language(_best_of_each(hits), language, vector is None)[:_CANDIDATES]
        if not ranked:
            return Found()
        scale, crowding = self._scale(ranked[0], vector)
        threshold = scale.threshold(self._rivals(ranked, hits), crowding)
        if not subject_words(words):
            threshold = max(threshold, _WITHOUT_A_SUBJECT)
        results = [hit for hit in ranked[:_MOST_RESULTS] if hit.score >= threshold]
        near = [hit for hit in ranked[len(results) :] if hit.score >= scale.near]
        return Found(
            [self._passage(hit, hits) for hit in results],
            [self._passage(hit, hits) for hit in near[: limits.NEAR_MISSES]],
        )

    def _vector_of(self, text: str, language: str) -> Floats | None:
        if self.encoder and self.index.vectors.pairs.size and can_read(self.encoder, text):
            try:
                vector = self.encoder.encode(text)
                if self._multilingual:
                    return vector - vague_vector(self._multilingual, language)
                return vector
            except Exception:  # as in matching, a model's fault must not fail the turn
                logger.exception("Searching articles by meaning failed")
        return None

    def _scale(self, best: Hit, vector: Floats | None) -> tuple[thresholds.Scale, float]:
        if vector is None or not self.encoder or not self.index.vectors.is_encoded[best.row]:
            return thresholds.BY_WORDS, self.index.crowding_by_words
        scale = thresholds.BY_MEANING_MULTILINGUAL if self._multilingual else thresholds.BY_MEANING
        return scale, self.index.crowding_by_meaning

    def _in_language(self, ranked: list[Hit], language: str, by_words: bool) -> list[Hit]:
        """An article gives its place to its translation into the language."""
        own = [hit for hit in ranked if self.index.languages[hit.article] == language]
        if len(own) in (0, len(ranked)):
            return ranked
        chosen, foreign = list(own), [hit for hit in ranked if hit not in own]
        for hit in foreign[:_CANDIDATES]:
            if translation := self._translation(hit, own, foreign):
                chosen.append(translation)
            else:
                share = _FOREIGN_BY_WORDS if by_words else 1
                chosen.append(hit._replace(score=hit.score * share))
        return _best_of_each(sorted(chosen, key=lambda hit: -hit.score))

    def _translation(self, hit: Hit, own: list[Hit], foreign: list[Hit]) -> Hit | None:
        """With the hit's score, or halfway to it if it is less surely a translation."""
        nearest, likeness = self._nearest(hit, own)
        if likeness >= _TRANSLATION:
            return nearest._replace(score=hit.score)
        languages = self.index.languages
        peers = [each for each in foreign if languages[each.article] == languages[hit.article]]
        if likeness >= _LOOSE_TRANSLATION and self._nearest(nearest, peers)[0] == hit:
            return nearest._replace(score=(hit.score + nearest.score) / 2)
        return None

    def _nearest(self, hit: Hit, others: list[Hit]) -> tuple[Hit, float]:
        """Translations have different questions, so an article's opening stands in for one."""
        row, *rows = (
            each.row if self.index.passage(each.row) else self.index.first_row(each.article)
            for each in (hit, *others)
        )
        likeness = self.index.vectors.likeness(row, rows)
        return others[likeness.argmax()], float(likeness.max())

    def _rivals(self, ranked: list[Hit], hits: list[Hit]) -> list[float]:
        """Neither a translation nor a copy is one. A lone manual's other passages are."""
        (best, *others), languages = ranked, self.index.languages
        rivals = [
            hit.score
            for hit in self.index.unlike(best.row, others)
            if languages[hit.article] == languages[best.article]
        ]
        if len(rivals) < thresholds.RIVALS:
            own = [hit.score for hit in self._passages_among(hits, best.article)]
            rivals = sorted(rivals + own[_OWN_PASSAGES:], reverse=True)
        return rivals

    def _passage(self, hit: Hit, hits: list[Hit]) -> Passage:
        """A question's row stands for its article's best passage."""
        text = self.index.passage(hit.row)
        if not text:
            rows = [each.row for each in self._passages_among(hits, hit.article)]
            text = self.index.passage(rows[0] if rows else self.index.first_row(hit.article))
        return Passage(self.index.sources[hit.article], text, round(min(hit.score, 1.0), 4))

    def _passages_among(self, hits: list[Hit], article: int) -> list[Hit]:
        return [hit for hit in hits if hit.article == article and self.index.passage(hit.row)]


def _best_of_each(hits: list[Hit]) -> list[Hit]:
    best: dict[int, Hit] = {}
    for hit in hits:
        best.setdefault(hit.article, hit)
    return list(best.values())
