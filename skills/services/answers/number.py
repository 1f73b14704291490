import re

from skills.services.answers.locale import Locale
from skills.services.text import normalise

_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d{1,15})?")


def read_number(text: str, locale: Locale) -> int | float | None:
    text = normalise(text)
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text)
    return int(number) if number.is_integer() else number
