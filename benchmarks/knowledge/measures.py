"""Saves articles and searches them through the product's own actions."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from itertools import cycle
from time import perf_counter
from unittest.mock import patch
from uuid import uuid4

import numpy as np

from benchmarks.knowledge.sets import Faq, Half
from benchmarks.measuring import compare, print_heading, texts_encoded
from skills.actions.articles import ArticleSpec, save_articles, search
from skills.actions.organizations import create_organization
from skills.actions.specialists import create_specialist
from skills.catalog.live import catalog_of
from skills.models import Specialist
from skills.models.article import stored_index
from skills.roles import Actor
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.semantic.indexing import Effort, update_index
from skills.services import limits
from skills.services.knowledge import Knowledge
from skills.services.matcher.meaning.fit import Floats

SIZES = (100, 10_000)
_ROW = "{:<12}{:>9}{:>12}{:>14}{:>7}{:>10}{:>9}{:>9}{:>10}"


class Bench:
    def __init__(self) -> None:
        self.actor = Actor.command(create_organization("bench").id)

    def specialist_with(self, articles: Mapping[str, Mapping[str, str]]) -> Specialist:
        specialist = create_specialist(self.actor, {"slug": uuid4().hex})
        self.save(specialist, articles)
        return specialist

    def save(self, specialist: Specialist, articles: Mapping[str, Mapping[str, str]]) -> None:
        specs = {key: ArticleSpec.model_validate(each) for key, each in articles.items()}
        save_articles(self.actor, specialist, specs)
        update_index(specialist, Effort(most=2 * limits.PASSAGES, otherwise=0))
        specialist.refresh_from_db()


def report_quality(bench: Bench, faqs: Sequence[Faq], half: Half) -> None:
    heads = "articles answerable unanswerable first in-three rightly wrongly declined"
    print(_ROW.format("", *heads.split()))
    for faq in faqs:
        counts = _judge(bench.specialist_with(faq.articles), faq.half(half))
        asked, others = counts["answerable"], counts["unanswerable"]
        shares = [counts[name] / asked for name in ("first", "in three", "rightly", "wrongly")]
        shown = (f"{share:.1%}" for share in (*shares, counts["declined"] / others))
        print(_ROW.format(faq.name, len(faq.articles), asked, others, *shown), flush=True)


def _judge(specialist: Specialist, questions: Mapping[str, str | None]) -> Counter[str]:
    keys = {str(id_): key for id_, key in specialist.articles.values_list("id", "source_key")}
    counts: Counter[str] = Counter()
    for text, right in questions.items():
        found = search(specialist, text)
        ranked = [keys[each.source.id] for each in found.results + found.near_misses]
        if right is None:
            counts.update({"unanswerable": 1, "declined": int(not found.results)})
            continue
        is_first = ranked[:1] == [right]
        counts.update(
            {"answerable": 1, "first": int(is_first), "in three": int(right in ranked[:3])}
        )
        if found.results:
            counts["rightly" if is_first else "wrongly"] += 1
    return counts


def report_costs(bench: Bench, faq: Faq) -> None:
    """Each search encodes its question, since there are more of them than the encoder remembers."""
    trials = []
    for size in SIZES:
        articles = _shuffled(faq, size)
        with _encoding_by_lines():
            specialist = bench.specialist_with(articles)
        indexed = perf_counter()
        edit = {"0": {**articles["0"], "text": "This has been rewritten."}}
        encoded = texts_encoded(partial(bench.save, specialist, edit))
        edited = perf_counter()
        knowledge = catalog_of(specialist).knowledge
        loaded = perf_counter()
        print(
            f"{size:,} passages: {len(stored_index(specialist).get().data) / 1e6:.1f} MB, "
            f"loaded in {loaded - edited:.3f} s; "
            f"an edit takes {edited - indexed:.2f} s and encodes {encoded}",
            flush=True,
        )
        assert knowledge
        trials.append(partial(_milliseconds_to_search, knowledge, cycle(faq.questions)))
    print_heading("ms", *(f"{size:,}" for size in SIZES))
    compare("a search", trials, rounds=500, warm_up=20)


def _encoding_by_lines() -> AbstractContextManager[object]:
    """A passage's vector is the mean of its lines', which spares minutes of encoding."""
    of_line = cache(OnnxEncoder.encode)

    def encode(encoder: OnnxEncoder, text: str) -> Floats:
        total = np.sum([of_line(encoder, line) for line in text.splitlines()], axis=0)
        return np.asarray(total / np.linalg.norm(total), np.float32)

    return patch.object(OnnxEncoder, "encode", encode)


def _shuffled(faq: Faq, size: int) -> dict[str, dict[str, str]]:
    """Articles of one passage each, all different, made of the FAQ's titles and sentences."""
    chance, originals = random.Random(size), list(faq.articles.values())
    sentences = [s[:250] for each in originals for s in re.split(r"(?<=\.) |\n+", each["text"])]
    sentences = [sentence for sentence in sentences if not sentence.startswith("#")]
    return {
        str(number): {
            "title": chance.choice(originals)["title"],
            "text": "\n".join([*chance.sample(sentences, 4), str(number % 100)]),
        }
        for number in range(size)
    }


def _milliseconds_to_search(knowledge: Knowledge, questions: Iterator[str]) -> float:
    text, start = next(questions), perf_counter()
    knowledge.search(text, "en")
    return (perf_counter() - start) * 1_000
