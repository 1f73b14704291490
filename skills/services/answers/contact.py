"""E-mail addresses and phone numbers, found inside a sentence."""

import phonenumbers
import regex
from email_validator import EmailNotValidError, validate_email

from skills.services.answers.locale import Locale
from skills.services.answers.tokens import UNSPACED_CLASS
from skills.services.scripts import script_of
from skills.services.text import fold_digits, plain

_WORD = regex.compile(rf"[^\s<>。、{UNSPACED_CLASS}]+")
_CAPTION = r"(?:mailto|(?:e-?)?mail|correo|courriel|[^\p{Latin}\d@:]+):"
_BEFORE_ADDRESS = regex.compile(
    rf"""[\p{{Ps}}\p{{Pi}}\p{{So}}\p{{M}}"'`*.,:;!?¿¡،-]*+(?:{_CAPTION})?"""
)
_UP_TO_LAST_LETTER = regex.compile(r".*[\p{L}\p{N}][\p{M}--\p{Variation_Selector}]*", regex.V1)
_LONGEST_ADDRESS = 254
_NORTH_AMERICA = 1


def read_email(text: str) -> str | None:
    """The word with the @ is taken or rejected whole: a part of it is someone else's address."""
    words = (_unwrapped(word) for word in _WORD.findall(plain(text).lower()) if "@" in word)
    found = {word for word in words if "@" in word[1:]}
    if len(found) != 1:
        return None
    address = found.pop()
    scripts = {script_of(c) for c in address.partition("@")[0] if c.isalpha()}
    if len(address) > _LONGEST_ADDRESS or len(scripts) > 1:
        return None
    try:
        return validate_email(address, check_deliverability=False).normalized
    except EmailNotValidError:
        return None


def read_phone(text: str, locale: Locale) -> str | None:
    matches = phonenumbers.PhoneNumberMatcher(
        fold_digits(plain(text)),
        locale.region,
        leniency=phonenumbers.Leniency.POSSIBLE,
        max_tries=20,
    )
    found = {
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        for match in matches
        if _can_exist(match.number)
    }
    return found.pop() if len(found) == 1 else None


def _unwrapped(word: str) -> str:
    """Without the sentence's punctuation around it."""
    found = _UP_TO_LAST_LETTER.match(_BEFORE_ADDRESS.sub("", word, count=1))
    return found[0] if found else ""


def _can_exist(number: phonenumbers.PhoneNumber) -> bool:
    """Looser than "valid", which refuses ranges opened since the library's release."""
    reason = phonenumbers.is_possible_number_with_reason(number)
    if reason != phonenumbers.ValidationResult.IS_POSSIBLE:  # such as one without its area code
        return False
    first_digit = phonenumbers.national_significant_number(number)[0]
    if first_digit == "0" or (first_digit == "1" and number.country_code == _NORTH_AMERICA):
        return phonenumbers.is_valid_number(number)
    return True
