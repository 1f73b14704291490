"""Finds amounts of money, and compares them by value and currency."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex

from skills.services.brain.complying.material import Field, Material
from skills.services.brain.complying.words import END, FLAGS, START, any_of, pattern, tables

_NUMERAL = r"(?:[0-9]{1,3}(?:[ '][0-9]{3}(?![0-9])){1,5}|[0-9]+)(?:[.,٫٬][0-9]+)*"
_NUMERALS = re.compile(_NUMERAL)
_BARE_NUMBER = re.compile(r"-?([0-9]{1,20}(?:[.,][0-9]{1,20})?)")
_LONGEST_NUMERAL = 30
_NEAR = 40  # characters
_GAP = r"[ *_]{0,4}"
_MONEY_CUE = START + "{{money_cues}}"
_IN_THOUSANDTHS = frozenset({"BHD", "JOD", "KWD", "LYD", "OMR", "TND"})

Currencies = frozenset[str]  # the codes that it may be in. None at all means any.


class Amount(NamedTuple):
    values: frozenset[Decimal]  # "1.500" dinars has two
    currencies: Currencies
    written: str = ""


def unknown_amounts(draft: str, material: Material) -> Iterator[str]:
    if not (amounts := list(_stated(draft))):
        return
    known: dict[Decimal, set[Currencies]] = {}
    for amount in (each for fields in material.documents for each in _given(fields)):
        for value in amount.values:
            known.setdefault(value, set()).add(amount.currencies)
    for amount in amounts:
        given = (each for value in amount.values for each in known.get(value, ()))
        if not any(not (each and amount.currencies) or each & amount.currencies for each in given):
            yield amount.written


def _stated(draft: str) -> Iterator[Amount]:
    for numeral in _NUMERALS.finditer(draft):
        amount = _amount_at(numeral, "{{range_words}}")
        # Pounds may be a weight, and livres books.
        if amount and (
            not pattern("{{doubtful_currencies}}$").search(amount.written)
            or _follows_money_cue(numeral)
        ):
            yield amount


def _given(fields: list[Field]) -> Iterator[Amount]:
    named = [value for key, value in fields if "currency" in key.lower()]
    currencies = frozenset(code for each in named for code in _codes(each))
    for key, value in fields:
        if number := _BARE_NUMBER.fullmatch(value.strip()):
            yield from _in_field(key, number[1], currencies)
            continue
        for numeral in _NUMERALS.finditer(value):
            if amount := _amount_at(numeral, "(?:{{range_words}}|{{list_words}})"):
                yield amount
                # "Size 42 120 USD"
                yield amount._replace(values=_values(numeral[0].split()[-1], amount.currencies))
            elif _is_bare_price(numeral):
                yield Amount(_values(numeral[0], frozenset()), frozenset())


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
    """ "The fee is 5", or a table's cell."""
    text, (start, end) = numeral.string, numeral.span()
    if text[max(0, start - 8) : start].rstrip().endswith("|"):
        return text[end : end + 20].lstrip(" ")[:1] in ("|", "\n", "")
    count = r"(?: ?{{range_words}} ?\d+)?[ -]?(?:%|[:/]\d|{{units}})"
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
    # The 2 of "2 $50 cards" counts them, and the 3 of "5 USD 3 times" is no more money.
    currencies = _codes(sides[0]["currency"])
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
    spellings = sorted(_currencies(), key=len, reverse=True)
    signs = [each for each in spellings if each.isupper() or not each.isalpha()]
    after, before = (
        "|".join(f"(?-i:{each})" if each.isupper() and each.isalpha() else regex.escape(each)
                 for each in group) + r"|\p{Sc}"
        for group in (spellings, [*signs, *tables()["currency_rules"]["also_before"]])
    )  # fmt: skip
    joiner = rf" ?{joiners} ?"
    scale = "|".join(each for words in tables()["scales"].values() for each in words)
    cents = r"(?<=€)(?P<cents>\d\d)(?!\d)|(?: {{list_words}})? ?(?P<cents>\d\d?) {{cents}}"
    head = (
        rf"(?r)(?<!\d ?(?=[^\d ]+ )){START}(?P<currency>{before}){_GAP}"
        rf"(?P<other>{_NUMERAL}(?:-|–))?"
    )
    tail = (
        rf"(?:{joiner}{_NUMERAL}(?={_GAP}(?:{after})))?"
        rf"(?: ?(?P<scale>{scale})(?:{END})(?: de| d')?)?"
        rf"(?:{_GAP}(?! \p{{Sc}}\d|{any_of('not_currencies')})(?P<currency>{after}){END}"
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


def _codes(spelling: str) -> Currencies:
    return _currencies().get(spelling, _currencies().get(spelling.lower(), frozenset()))


@cache
def _currencies() -> dict[str, Currencies]:
    """By spelling. A code stands for itself."""
    codes = {key: frozenset(key.split()) - {"any"} for key in tables()["currencies"]}
    named = {word: codes[key] for key, words in tables()["currencies"].items() for word in words}
    return {code: frozenset({code}) for each in codes.values() for code in each} | named
