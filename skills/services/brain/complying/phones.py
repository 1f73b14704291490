"""Finds phone numbers, which only their shape or the words before them tell from other digits."""

import re
from collections.abc import Iterator

from skills.services.brain.complying.material import Material
from skills.services.brain.complying.words import END, START, pattern

_SHORTEST, _SHORTEST_HOTLINE, _LONGEST = 7, 5, 15
_CUE_CHARS = 45
_DIGITS = re.compile(r"(?:\(?\+ ?|\()?[0-9]+(?:(?:\)[ .-]?| ?\(|[ .-])[0-9]+)*")
_SPELT = re.compile(r"\b1-8[0-9]{2}-[A-Z0-9][A-Z0-9-]{5,9}[A-Z]\b")  # 1-800-KETTLES
_DATE_OR_SUM = re.compile(
    r"(?:(?:19|20)\d\d[.-][01]?\d[.-][0-3]?\d|[0-3]?\d[.-][0-3]?\d[.-](?:19|20)?\d\d)(?:$|[ -])"
    r"|(?:19|20)\d\d-(?:19|20)\d\d$|\d+\.\d\d?$|\d\d?\.\d\d-\d\d?\.\d\d$|[012]\d[03]0-[012]\d[03]0$"
)
_PHONE_SHAPE = re.compile(
    r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}$"  # North America
    r"|\(?0[1-9]\d{0,3}\)?(?:[ .-]\d{2,8}){2,4}$|[48]00-\d{3,4}-\d{3,4}$"
)
_CUE = "(?r)" + START + "(?:(?P<phone>{{phone_cues}})|{{reference_cues}})" + END
_UNIT = r" ?(?:{{units}}" + END + r"|[%\p{Sc}]|[:,/]\d)"


def unknown_phones(draft: str, material: Material, region: str | None) -> Iterator[str]:
    yield from (each for each in _SPELT.findall(draft) if each not in material.text)
    numbers = [found[0] for found in _DIGITS.finditer(draft) if _is_phone(found, region)]
    if numbers:
        known = _Known(material.text, region)
        yield from (number for number in numbers if not known.has(number))


def _is_phone(found: re.Match[str], region: str | None) -> bool:
    written, text, count = found[0], found.string, len(_digits(found[0]))
    before = text[max(0, found.start() - _CUE_CHARS) : found.start()]
    if count < _SHORTEST_HOTLINE or re.search(r"(?:[A-Za-z]-?|[#$€£¥_])$", before):
        return False
    if "+" in written:
        return count > _SHORTEST
    if _DATE_OR_SUM.match(written):
        return False
    cue = pattern(_CUE).search(before)  # the nearest
    if cue and not cue["phone"] and len(before) - cue.end() < _CUE_CHARS // 2:
        return False
    if cue and cue["phone"] and count >= _SHORTEST:
        return True
    if pattern(_UNIT).match(text, found.end()):
        return False
    if cue and cue["phone"]:
        return written.isdecimal() and len(before) - cue.end() < 10
    return count > _SHORTEST and (bool(_PHONE_SHAPE.match(written)) or _is_valid(written, region))


def _is_valid(written: str, region: str | None) -> bool:
    """Bare digits are more often an order's, unless they begin as a dialled number does."""
    import phonenumbers  # slow to load

    if written.isdecimal() and (len(written) < 10 or (len(written) == 10 and written[0] != "0")):
        return False
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written, region))
    except phonenumbers.NumberParseException:
        return False


class _Known:
    """The material's numbers, of any kind. Each may stand beside others, with a space between."""

    def __init__(self, text: str, region: str | None) -> None:
        from phonenumbers import country_code_for_region

        self._country = str(country_code_for_region(region)) if region else None
        self._whole: set[str] = set()
        for written in (each for each in _DIGITS.findall(text) if len(each) >= _SHORTEST_HOTLINE):
            groups = written.split()
            for start in range(len(groups)):
                self._whole.update(digits for digits, _ in _beginnings(groups[start : start + 8]))
        self._ends = {
            each[cut:].lstrip("0") for each in self._whole for cut in range(len(each) - 6)
        }

    def has(self, written: str) -> bool:
        """Also if a count follows it: "0800 123 456 24 hours a day"."""
        groups = written.split()
        return any(
            self._has(digits, written.lstrip("(").startswith(("+", "00")))
            for digits, taken in _beginnings(groups[:8])
            if len(_digits("".join(groups[taken:]))) < _SHORTEST_HOTLINE - 1
        )

    def _has(self, digits: str, has_country: bool) -> bool:
        if digits in self._whole or (not has_country and digits in self._ends):
            return True
        countries = [self._country] if self._country else [digits[:n] for n in (1, 2, 3)]
        national = (digits.removeprefix(country).lstrip("0") for country in countries)
        return any(len(each) >= _SHORTEST and each in self._whole for each in national)


def _beginnings(groups: list[str]) -> Iterator[tuple[str, int]]:
    """The digits of the first group, of the first two and so on, without a dialling prefix."""
    digits = ""
    for taken, group in enumerate(groups, 1):
        digits = (digits + _digits(group.replace("(0)", ""))).lstrip("0")
        if len(digits) > 2 * _LONGEST:
            return
        yield digits, taken


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
