from skills.services.answers.locale import Locale
from skills.services.answers.numerals import has_false_digits, read_numeral
from skills.services.text import normalise


def read_number(text: str, locale: Locale) -> int | float | None:
    number = None if has_false_digits(text) else read_numeral(normalise(text), locale)
    if number is None or abs(number) >= 2**63:
        return None
    return int(number) if number.denominator == 1 else float(number)
