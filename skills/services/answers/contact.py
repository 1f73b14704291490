"""E-mail addresses and phone numbers, found inside a sentence."""

import re
import unicodedata

import phonenumbers
from email_validator import EmailNotValidError, validate_email

from skills.services.answers.locale import Locale
from skills.services.text import fold_digits

_ADDRESS = re.compile(r"(?<![a-z0-9.+_'%-])[a-z0-9.+_'%-]+@[a-z0-9.-]+")


def read_email(text: str) -> str | None:
    text = unicodedata.normalize("NFKC", text).lower()
    found = {address.strip(".'-") for address in _ADDRESS.findall(text)}
    if len(found) != 1:
        return None
    try:
        return validate_email(found.pop(), check_deliverability=False).normalized
    except EmailNotValidError:
        return None


def read_phone(text: str, locale: Locale) -> str | None:
    matches = phonenumbers.PhoneNumberMatcher(
        fold_digits(text), locale.region, leniency=phonenumbers.Leniency.POSSIBLE, max_tries=20
    )
    found = {
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        for match in matches
        if phonenumbers.is_possible_number_with_reason(match.number)
        == phonenumbers.ValidationResult.IS_POSSIBLE  # not a local number without its area code
    }
    return found.pop() if len(found) == 1 else None
