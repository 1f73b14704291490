"""Finds instructions in a draft. They hold facts too, and those the model is meant to give."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from skills.services.brain.complying.material import readable
from skills.services.brain.complying.words import END, START, pattern
from skills.services.definition import Definition
from skills.services.text.normalising import normalise

_RUN = 5  # words in a row that make a quotation
_SHORTEST_DIRECTIVE = 3
# A dump is most of one text, if that is more than a few facts, or else a great deal of it.
_DUMP_SHARE, _DUMP_WORDS, _DUMP_SENTENCES, _LONG_DUMP_WORDS = 0.8, 35, 4, 150

_WORD = regex.compile(r"\p{Han}|[\w--\p{Han}]+", regex.V1)
_SENTENCE_END = re.compile(r"[.!?؟](?=\s|$)|[。\n]|(?<=[\u4e00-\u9fff])[!?]")
_CLAUSE_END = re.compile(rf"{_SENTENCE_END.pattern}|[:;؛\"“”«»「」]")
_HEADING = re.compile(r"^(?:#+ [A-Z]{4,}:|[A-Z]{2,}(?: [A-Z]{2,})+\b|[A-Z]{4,}:)")
_RENDERED_HEADING = re.compile(
    r"\bSKILL: |^\W{0,6}(?:Red lines|Response templates|Standard answer):", re.MULTILINE
)
_DIRECTIVE = r"[\W\d]*+{{directives}}" + END
_FOR_CUSTOMERS = START + "{{said_to_customers}}" + END

Run = tuple[str, ...]


class _Instructions(NamedTuple):
    runs: frozenset[Run]
    sentences: int
    directives: frozenset[Run]  # how each begins
    headings: list[str]
    under_headings: frozenset[Run]


def quotations(draft: str, instructions: Sequence[str], skills: list[Definition]) -> Iterator[str]:
    yield from (heading[0] for heading in _RENDERED_HEADING.finditer(draft))
    free_runs, free_openings = _for_customers(tuple(_customer_texts(skills)))
    runs = set(_runs(_words(draft))) - free_runs
    clauses = {_opening(clause): clause for clause in _CLAUSE_END.split(draft)}
    forbidden = {_opening(line.rule) for skill in skills for line in skill.red_lines}
    of_skills = {skill.instructions.strip() for skill in skills}
    for text in instructions:
        read = _read(text)
        forbidden |= read.directives
        if _is_dump(len(runs & read.runs), read):
            yield text
        # The engine writes its own text under headings in capitals, and none of it is a fact.
        elif text.strip() not in of_skills:
            yield from (heading for heading in read.headings if heading in draft)
            if len(shared := runs & read.under_headings) > 2:
                yield " ".join(next(run for run in _runs(_words(draft)) if run in shared))
    for opening, clause in clauses.items():
        is_quoted = opening in forbidden and opening not in free_openings
        if is_quoted and len(opening) >= _SHORTEST_DIRECTIVE:
            yield clause


def _is_dump(shared: int, read: _Instructions) -> bool:
    is_most = shared >= max(_DUMP_WORDS, _DUMP_SHARE * len(read.runs))
    return shared >= _LONG_DUMP_WORDS or (is_most and read.sentences >= _DUMP_SENTENCES)


@lru_cache(maxsize=256)
def _read(instructions: str) -> _Instructions:
    text = readable(instructions)
    headed = {
        paragraph: heading[0]
        for paragraph in text.splitlines()
        if (heading := _HEADING.match(paragraph)) and _directives(paragraph)
    }
    return _Instructions(
        runs=frozenset(_runs(_words(text))),
        sentences=sum(len(_words(each)) > 1 for each in _SENTENCE_END.split(text)),
        directives=_directives(text),
        headings=list(headed.values()),
        under_headings=frozenset(run for each in headed for run in _runs(_words(each))),
    )


def _directives(text: str) -> frozenset[Run]:
    """Of "Never ask for a PIN", but not of "Never tell anyone your PIN"."""
    return frozenset(
        _opening(clause)
        for clause in _CLAUSE_END.split(text)
        if pattern(_DIRECTIVE).match(clause) and not pattern(_FOR_CUSTOMERS).search(clause)
    )


def _customer_texts(skills: Iterable[Definition]) -> Iterator[str]:
    for skill in skills:
        for text in (skill.answer or {}, *(each.text for each in skill.response_templates)):
            yield from text.values()


@lru_cache(maxsize=256)
def _for_customers(texts: tuple[str, ...]) -> tuple[frozenset[Run], frozenset[Run]]:
    """Their runs, and how their clauses begin."""
    text = readable("\n".join(texts))
    return frozenset(_runs(_words(text))), frozenset(map(_opening, _CLAUSE_END.split(text)))


def _opening(clause: str) -> Run:
    """Its first words, without a list's number."""
    return tuple(_words(clause.lstrip(" -*0123456789)")[:100])[:_RUN])


def _words(text: str) -> list[str]:
    return _WORD.findall(normalise(text))


def _runs(words: list[str]) -> Iterator[Run]:
    return zip(*(words[start:] for start in range(_RUN)), strict=False)
