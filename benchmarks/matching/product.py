"""The product's own matchers, through its catalog and routing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from heapq import nlargest
from itertools import pairwise

import regex

from benchmarks.matching.sets import Task
from skills.evaluation.grading import Verdict, judge
from skills.services.catalog import Catalog, LiveSkill
from skills.services.definition import Definition, Trigger
from skills.services.matcher.meaning.encoder import Encoder, can_read
from skills.services.matcher.meaning.fit import Fit
from skills.services.matcher.meaning.fitting import fit
from skills.services.matcher.meaning.matcher import MeaningMatcher
from skills.services.matcher.meaning.rows import rows_of
from skills.services.settings import SpecialistSettings
from skills.services.text.normalising import normalise

NOW = datetime(2026, 1, 1, tzinfo=UTC)
KEYWORDS_PER_SKILL = 12  # this and the cube below did best on the dev splits


def by_meaning(task: Task, encoder: Encoder | None, *, titled: bool = False) -> list[Verdict]:
    """Only skills that are `titled` can be asked about."""
    triggers = {skill: Trigger(examples=texts) for skill, texts in task.examples.items()}
    rows = rows_of(triggers)
    readable = [row.text for row in rows if can_read(encoder, row.text)]
    vectors = {text: encoder.encode(text) for text in readable} if encoder else {}
    stored = Fit.from_bytes(fit(rows, encoder, vectors).to_bytes())
    matcher = MeaningMatcher(stored, encoder, "balanced", triggers)
    catalog = replace(_catalog(triggers, titled), meaning=matcher, encoder=matcher.encoder)
    return [judge(catalog, message, NOW) for message in task.messages]


def by_keywords(task: Task) -> list[Verdict]:
    """A skill's keywords are the words that are common in its examples, and rare in the others."""
    counts = {
        skill: Counter(word for text in texts for word in _words(text))
        for skill, texts in task.examples.items()
    }
    everywhere = sum(counts.values(), Counter())
    triggers = {}
    for skill, own in counts.items():
        worth = {word: count**3 / everywhere[word] for word, count in own.items()}
        triggers[skill] = Trigger(keywords=nlargest(KEYWORDS_PER_SKILL, worth, worth.__getitem__))
    catalog = _catalog(triggers)
    return [judge(catalog, message, NOW) for message in task.messages]


def _words(text: str) -> list[str]:
    """In Chinese, each pair of characters."""
    text = normalise(text)
    pairs = [a + b for run in regex.findall(r"\p{Han}+", text) for a, b in pairwise(run)]
    return list(dict.fromkeys(regex.findall(r"[^\W\p{Han}]{3,40}", text) + pairs))


def _catalog(triggers: Mapping[str, Trigger], titled: bool = False) -> Catalog:
    skills = []
    for slug, trigger in triggers.items():
        title = {"en": slug} if titled else None
        definition = Definition(name=slug, title=title, instructions=slug, trigger=trigger)
        skills.append(LiveSkill(slug, slug, 1, slug, definition, NOW))
    return Catalog.build(SpecialistSettings(prompt_assembler_enabled=True), skills)
