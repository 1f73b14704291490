"""What may stand for each `{slot}` of a form, and the fact that it states."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from skills.services.answers.dates.numeric import read_numeric
from skills.services.answers.dates.phrases import Trie, Words, spellings, split
from skills.services.answers.dates.resolve import Facts

_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)(?::[0-5]\d)?")
_DIGITAL = re.compile(r"([01]?\d|2[0-4])(?:\.|(?=\d[05]$))([0-5]\d)")
# Slots that state another slot's fact.
_FACT_OF = {
    "nth": "day",
    "day_digits": "day",
    "month_number": "month",
    "short_weekday": "weekday",
    "direction_before": "direction",
    "direction_between": "direction",
    "side_of_noon": "meridiem",
    "hour_name": "hour",
    "two_digits": "minute",
    "minute_after_hour": "minute",
    "fraction": "minute",
    "fraction_to": "minutes_to",
    "round_to": "minutes_to",
    "weeks_on": "offset",
    "week_unit": "unit",
    "week_span": "span",
    "loose_minutes": "unclear",
    "time_offset": "unclear",
}


class Slots:
    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self._tables: dict[str, Trie[Any]] = defaultdict(Trie)
        for name, table in (item for each in tables for item in each.items()):
            entries = enumerate(table, 1) if isinstance(table, list) else table.items()
            for key, shorthand in entries:
                value = int(key) if str(key).lstrip("-").isdecimal() else key
                for spelling in spellings(shorthand):
                    self._tables[name].add(split(spelling), value)

    def first_words(self) -> set[str]:
        """Besides digits, nothing else can begin to fill a slot."""
        return {word for table in self._tables.values() for word in table.children}

    def find(
        self, slot: str, words: Words, start: int, region: str | None
    ) -> list[tuple[int, Facts]]:
        """Where each way to fill the slot ends, and what it says."""
        if slot == "numeric":
            return [(start + 1, facts) for facts in read_numeric(words[start], region)]
        if slot in ("clock", "digital") or (slot == "hour" and words[start].startswith("0")):
            return [(start + 1, facts) for facts in _on_the_clock(slot, words[start])]
        fact = _FACT_OF.get(slot, slot)
        return [(end, {fact: value}) for end, value in self._values(slot, words, start)]

    def _values(self, slot: str, words: Words, start: int) -> Iterator[tuple[int, Any]]:
        word, end = words[start], start + 1
        match slot:
            case "day":
                yield from self._number(words, start, 31)
                yield from self._values("nth", words, start)
            case "nth":
                yield from self._tables["ordinal"].find(words, start)
                if _is_digits(word, 1, 2):
                    for suffix_end, _ in self._tables["ordinal_suffix"].find(words, end):
                        yield suffix_end, int(word)
            case "day_digits" if _is_digits(word, 1, 2):
                yield end, int(word)
            case "month_number":
                yield from self._number(words, start, 12)
            case "short_year" if _is_digits(word, 2):
                yield end, int(word)
            case "year":
                yield from self._year(words, start)
            case "from_days":
                yield from self._tables["days"].find(words, start)
            case "count":
                yield from self._number(words, start, 999)
            case "hour":
                yield from self._number(words, start, 24)
            case "minute" | "minutes_to":
                yield from self._number(words, start, 59)
                yield from self._tables["minute"].find(words, start)
            case "minute_after_hour":  # "2 7pm" is no time
                minutes = self._values("minute", words, start)
                yield from (each for each in minutes if each[1] >= 10 or each[0] > end)
                yield from self._values("two_digits", words, start)
            case "two_digits" if _is_digits(word, 2) and int(word) < 60:
                yield end, int(word)
            case _:
                yield from self._tables[slot].find(words, start)

    def _number(self, words: Words, start: int, most: int) -> list[tuple[int, int]]:
        found = list(self._tables["number"].find(words, start))
        if _is_digits(words[start], 1, 2, 3):
            found.append((start + 1, int(words[start])))
        return [(end, number) for end, number in found if number <= most]

    def _year(self, words: Words, start: int) -> Iterator[tuple[int, int]]:
        if _is_digits(words[start], 4):
            yield start + 1, int(words[start])
        spelled = [self._tables["digit"].find((word,), 0) for word in words[start : start + 4]]
        digits = "".join(str(digit) for found in spelled for _, digit in found)
        if len(digits) == 4:
            yield start + 4, int(digits)


def _on_the_clock(slot: str, word: str) -> list[Facts]:
    """Only the 24-hour clock writes a zero before the hour."""
    if slot == "hour":
        return [Facts(hour=int(word), is_24_hour=True)] if _is_digits(word, 1, 2) else []
    found = (_CLOCK if slot == "clock" else _DIGITAL).fullmatch(word)
    if not found:
        return []
    facts = Facts(hour=int(found[1]), minute=int(found[2]))
    return [facts | {"is_24_hour": True} if word.startswith("0") else facts]


def _is_digits(word: str, *lengths: int) -> bool:
    return len(word) in lengths and word.isascii() and word.isdecimal()
