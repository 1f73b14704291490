"""E-mail addresses and phone numbers, found inside a sentence."""

from functools import cache

import phonenumbers
import regex
from email_validator import EmailNotValidError, validate_email

from skills.services.answers.lexicon import Phrase, common_words
from skills.services.answers.locale import Locale
from skills.services.answers.tokens import UNSPACED_CLASS, words_of
from skills.services.answers.words import known_languages, word_table
from skills.services.scripts import script_of
from skills.services.text import fold_digits, plain

_WORD = regex.compile(rf"[^\s<>。、{UNSPACED_CLASS}]+")
_CAPTION = r"(?:mailto|(?:e-?)?mail|correo|courriel|[^\p{Latin}\d@:]+):"
_BEFORE_ADDRESS = regex.compile(
    rf"""[\p{{Ps}}\p{{Pi}}\p{{So}}\p{{M}}"'`*.,:;!?¿¡،-]*+(?:{_CAPTION})?"""
)
_UP_TO_LAST_LETTER = regex.compile(r".*[\p{L}\p{N}][\p{M}--\p{Variation_Selector}]*", regex.V1)
_LONGEST_ADDRESS = 254
_SPACE_AT_A_SIGN = regex.compile(r"\w_ [\w.]++@|\w [._][\w.]++@|@[\w.-]++ \.[a-z]")
_WORD_THEN_ADDRESS = regex.compile(r"([a-z]++)\.? (\w[^\s@]*+@\S++)")
_BRACKETED_CODE = regex.compile(r"[(\[] ?(\+ ?[0-9]{1,3}) ?[)\]]")
_CODE_BEFORE = regex.compile(r"(?r)\+ ?[0-9]{1,3}\W{0,5}")
_NORTH_AMERICA = 1
_LONGEST_WITHOUT_CODE = 10
_MOBILE = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE_OR_MOBILE)


def read_email(text: str) -> str | None:
    """The word with the @ is taken or rejected whole: a part of it is someone else's address."""
    text = plain(text).lower()
    text = _dictated(text) or text
    words = (_unwrapped(word) for word in _WORD.findall(text) if "@" in word)
    found = {word for word in words if "@" in word[1:]}
    if len(found) != 1 or _is_split(text):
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
    text = _BRACKETED_CODE.sub(r"\1 ", regex.sub(r"[ \t]+", " ", fold_digits(plain(text))))
    matches = phonenumbers.PhoneNumberMatcher(
        text,
        locale.region,
        leniency=phonenumbers.Leniency.POSSIBLE,
        max_tries=20,
    )
    found = {
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        for match in matches
        # Cut off from its country code, a number would be given the region's.
        if _can_exist(match.number) and not _CODE_BEFORE.match(text, endpos=match.start)
    }
    return found.pop() if len(found) == 1 else None


def _is_split(text: str) -> bool:
    """A space slipped into the address: "ann. lee@example.com" is not lee's."""
    if pair := _WORD_THEN_ADDRESS.fullmatch(text):
        return (pair[1],) not in _not_names() and pair[1] not in pair[2]
    return _SPACE_AT_A_SIGN.search(text) is not None


def _dictated(text: str) -> str | None:
    """The address, if the whole text is one with words for its signs: "ann at example dot com"."""
    words = text.split()
    if len(words) < 3 or len(words) % 2 == 0 or len(text) > _LONGEST_ADDRESS:
        return None
    signs = [_signs().get(word) for word in words[1::2]]
    if None in signs or words_of(words[0]) in _not_names():
        return None
    return words[0] + "".join(
        f"{sign}{word}" for sign, word in zip(signs, words[2::2], strict=True)
    )


@cache
def _signs() -> dict[str, str]:
    tables = [word_table(language, "email") for language in known_languages()]
    signs = {"at": "@", "dot": "."}
    return {word: signs[name] for table in tables for name in signs for word in table.get(name, [])}


@cache
def _not_names() -> set[Phrase]:
    words: set[Phrase] = set()
    for language in known_languages():
        words.update(common_words(language))
        words.update(map(words_of, word_table(language, "email").get("not_names", [])))
    return words


def _unwrapped(word: str) -> str:
    """Without the sentence's punctuation around it."""
    found = _UP_TO_LAST_LETTER.match(_BEFORE_ADDRESS.sub("", word, count=1))
    return found[0] if found else ""


def _can_exist(number: phonenumbers.PhoneNumber) -> bool:
    """Looser than "valid", which refuses ranges opened since the library's release."""
    reason = phonenumbers.is_possible_number_with_reason(number)
    if reason != phonenumbers.ValidationResult.IS_POSSIBLE:  # such as one without its area code
        return False
    if phonenumbers.is_valid_number(number):
        return True
    digits = phonenumbers.national_significant_number(number)
    if digits[0] == "0" or (digits[0] == "1" and number.country_code == _NORTH_AMERICA):
        return False
    return not any(map(_is_mobile, _likely_meant(number.country_code or 0, digits)))


def _likely_meant(country_code: int, digits: str) -> list[str]:
    """A digit left out, one or two too many, or another country's number without its plus."""
    local = [f"+{country_code}{each}" for each in (digits + "0", digits[:-1], digits[:-2])]
    return [*local, f"+{digits}"] if len(digits) > _LONGEST_WITHOUT_CODE else local


def _is_mobile(text: str) -> bool:
    try:
        return phonenumbers.number_type(phonenumbers.parse(text)) in _MOBILE
    except phonenumbers.NumberParseException:
        return False
