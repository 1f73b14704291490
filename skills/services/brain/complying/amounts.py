"""Finds amounts of money, and compares them by value and currency."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex

from skills.services.brain.complying.currencies import Currencies, codes_of, in_digits, spellings
from skills.services.brain.complying.material import Field, Material
from skills.services.brain.complying.words import END, FLAGS, START, any_of, pattern, tables

_NUMERAL = r"(?:[0-9]{1,3}(?:[ '][0-9]{3}(?![0-9])){1,5}|[0-9]+)(?:[.,٫٬][0-9]+)*"
_NUMERALS = re.compile(_NUMERAL)
_BARE_NUMBER = re.compile(r"-?([0-9]{1,20}(?:[.,][0-9]{1,20})?)")
_LONGEST_NUMERAL = 30
_NEAR = 40  # characters
_GAP = r"[ *_]{0,4}"
# A draft's "Item 1 - 73 USD" is no range, but a source has the benefit of the doubt.
_RANGE = r"(?:[-–~]| ?{{range_words}} ?)"
_RANGE_OR_LIST = r" ?(?:[-–~]|{{range_words}}|{{list_words}}) ?"
_MONEY_CUE = START + "{{money_cues}}"
_IN_THOUSANDTHS = frozenset({"BHD", "JOD", "KWD", "LYD", "OMR", "TND"})


class Amount(NamedTuple):
    values: frozenset[Decimal]  # "1.500" dinars has two
    currencies: Currencies
    written: str = ""


def unknown_amounts(draft: str, material: Material) -> Iterator[str]:
    amounts = list(_stated(in_digits(draft)))
    # Reading a long source's number words is slow, and seldom needed.
    for spell in (str, in_digits):
        if amounts:
            spelt = ([(key, spell(text)) for key, text in each] for each in material.documents)
            wanted = {_first_digit(str(value)) for each in amounts for value in each.values}
            given = (each for fields in spelt for each in _given(fields, wanted))
            amounts = _not_among(amounts, given)
    return (amount.written for amount in amounts)


def _not_among(amounts: list[Amount], given: Iterable[Amount]) -> list[Amount]:
    known: dict[Decimal, set[Currencies]] = {}
    for amount in given:
        for value in amount.values:
            known.setdefault(value, set()).add(amount.currencies)
    return [
        amount
        for amount in amounts
        if not any(
            not (currencies and amount.currencies) or currencies & amount.currencies
            for value in amount.values
            for currencies in known.get(value, ())
        )
    ]


def _stated(draft: str) -> Iterator[Amount]:
    for numeral in _NUMERALS.finditer(draft):
        amount = _amount_at(numeral, _RANGE)
        # Pounds may be a weight, and livres books.
        if amount and (
            not pattern("{{doubtful_currencies}}$").search(amount.written)
            or _follows_money_cue(numeral)
        ):
            yield amount


def _given(fields: list[Field], first_digits: set[str]) -> Iterator[Amount]:
    """Of those in prose, only the ones that begin with one of these digits, to save time."""
    named = [value for key, value in fields if "currency" in key.lower()]
    currencies = frozenset(code for each in named for code in codes_of(each))
    for key, value in fields:
        if number := _BARE_NUMBER.fullmatch(value.strip()):
            yield from _in_field(key, number[1], currencies)
            continue
        for numeral in _NUMERALS.finditer(value):
            if first_digits.isdisjoint(map(_first_digit, numeral[0].split())):
                continue
            if amount := _amount_at(numeral, _RANGE_OR_LIST):
                yield amount
                # "Size 42 120 USD"
                yield amount._replace(values=_values(numeral[0].split()[-1], amount.currencies))
            elif _is_bare_price(numeral):
                yield Amount(_values(numeral[0], frozenset()), frozenset())


def _first_digit(numeral: str) -> str:
    return numeral.lstrip("0.,٫")[:1]


def _in_field(path: str, number: str, currencies: Currencies) -> Iterator[Amount]:
    """A tool's number may be money unless its key says otherwise."""
    key = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", path.rpartition(".")[2]).lower().split()
    if key and key[-1] in tables()["keys"]["not_money"]:
        return
    exact = Decimal(number.replace(",", "."))
    if set(key) & set(tables()["keys"]["in_hundredths"]):
        yield Amount(frozenset({exact / 100}), currencies)
    else:
        yield Amount(_values(number, currencies) | {exact, round(exact, 2)}, currencies)


def _is_bare_price(numeral: re.Match[str]) -> bool:
    """As in "the fee is 5", or in a table's cell."""
    text, (start, end) = numeral.string, numeral.span()
    if text[max(0, start - 8) : start].rstrip().endswith("|"):
        return text[end : end + 20].lstrip(" ")[:1] in ("|", "\n", "")
    count = "(?:" + _RANGE + r"\d+)?[ -]?(?:%|[:/]\d|{{units}})"
    return _follows_money_cue(numeral) and not pattern(count).match(text, end)


def _follows_money_cue(numeral: re.Match[str]) -> bool:
    before = numeral.string[max(0, numeral.start() - _NEAR) : numeral.start()]
    return bool(pattern(_MONEY_CUE).search(re.split(r"[0-9。\n]|\. ", before)[-1]))


def _amount_at(numeral: re.Match[str], joiners: str) -> Amount | None:
    text, (start, end) = numeral.string, numeral.span()
    if len(numeral[0]) > _LONGEST_NUMERAL:
        return None
    before, after = _beside(joiners)
    tail = after.match(text, end, end + 2 * _NEAR)
    head = before.match(text, max(0, start - _NEAR), start)
    assert tail  # all of it is optional
    sides = [side for side in (tail, head) if side and side["currency"]]
    if not sides or (tail["cents"] is None and _is_fraction(text, start)):
        return None
    currencies = codes_of(sides[0]["currency"])
    values = _values(numeral[0], currencies)
    if tail["scale"]:
        values = frozenset(value * _scale(tail["scale"]) for value in values)
    if tail["cents"]:
        values = frozenset(value + Decimal(tail["cents"]) / 100 for value in values)
    first = head.start() if head and not head["other"] else start
    return Amount(values, currencies, text[first : tail.end()].strip(" *_"))


def _is_fraction(text: str, start: int) -> bool:
    """The 50 of "12€50"."""
    return bool(re.fullmatch(r"[0-9]€", text[max(0, start - 2) : start]))


@cache
def _beside(joiners: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """What may stand before a number and after it. A range's currency is that of both ends."""
    names = sorted(spellings(), key=len, reverse=True)
    signs = [each for each in names if each.isupper() or not each.isalpha()]
    after, before = (
        "|".join(f"(?-i:{each})" if each.isupper() and each.isalpha() else regex.escape(each)
                 for each in group) + r"|\p{Sc}"
        for group in (names, [*signs, *tables()["currency_rules"]["also_before"]])
    )  # fmt: skip
    scale = "|".join(each for words in tables()["scales"].values() for each in words)
    cents = r"(?<=€)(?P<cents>\d\d)(?!\d)|(?: {{list_words}})? ?(?P<cents>\d\d?) {{cents}}"
    # The 3 of "5 USD 3 times" is no money, and nor is the 2 of "2 $50 cards".
    head = (
        rf"(?r)(?<!\d ?(?=[^\d ]+ )){START}(?P<currency>{before}){_GAP}"
        rf"(?P<other>{_NUMERAL}(?:-|–))?"
    )
    tail = (
        rf"(?:{joiners}{_NUMERAL}(?={_GAP}(?:{after})))?"
        rf"(?: ?(?P<scale>{scale})(?:{END})(?: de| d')?)?"
        rf"(?:{_GAP}(?!(?<= )\p{{Sc}}\d|{any_of('not_currencies')})(?P<currency>{after}){END}"
        rf"(?:{cents})?)?"
    )
    return pattern(head), pattern(tail)


def _values(numeral: str, currencies: Currencies) -> frozenset[Decimal]:
    whole, *rest = re.split(r"[.,٫]", re.sub(r"[ '٬]", "", numeral))
    if not rest:
        return frozenset({Decimal(whole)})
    grouped = Decimal("".join([whole, *rest]))
    decimal = Decimal("".join([whole, *rest[:-1], ".", rest[-1]]))
    marks = set(re.findall(r"[.,٫]", numeral))
    if len(rest[-1]) != 3 or len(marks) > 1 or "٫" in marks or whole == "0":
        return frozenset({decimal})
    return frozenset({grouped, decimal} if currencies & _IN_THOUSANDTHS else {grouped})


def _scale(word: str) -> int:
    scales = tables()["scales"].items()
    return next(int(n) for n, words in scales if regex.fullmatch("|".join(words), word, FLAGS))
