"""E-mail addresses and phone numbers, found inside a sentence."""

from functools import cache

import phonenumbers
import regex
from email_validator import EmailNotValidError, validate_email

from skills.services.answers.lexicon import Phrase, table_language
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import NO_PROMPT, Prompt
from skills.services.answers.remainder import EMAIL, PHONE, Remainder, vocabulary
from skills.services.answers.tokens import UNSPACED_CLASS, words_of
from skills.services.answers.words import known_languages, word_table, words_in_all_languages
from skills.services.text.normalising import fold_digits, plain
from skills.services.text.scripts import script_of

_WORD = regex.compile(rf"[^\s<>。、{UNSPACED_CLASS}]+")
_CAPTION = r"(?:mailto|(?:e-?)?mail|correo|courriel|[^\p{Latin}\d@:]+):"
_BEFORE_ADDRESS = regex.compile(
    rf"""[\p{{Ps}}\p{{Pi}}\p{{So}}\p{{M}}"'`*.,:;!?¿¡،-]*+(?:{_CAPTION})?"""
)
_UP_TO_LAST_LETTER = regex.compile(r".*[\p{L}\p{N}][\p{M}--\p{Variation_Selector}]*", regex.V1)
_LONGEST_ADDRESS = 254
# Narrower than the standard, which allows the * of "ki***@" and the = of "email=kim@".
_MAILBOX = regex.compile(r"\w[\w.+'&-]*")
_HANDLE = regex.compile(r"^@\w++(?=[\s,:])")
_IN_ANGLES = regex.compile(r"<([^<>]*+)>")
# As Slack and Markdown write one.
_LINK = regex.compile(
    r"<(?:mailto|tel):(?P<target>[^<>|]{1,254}+)(?:\|(?P<shown>[^<>]{0,254}+))?>"
    r"|\[(?P<shown>[^\[\]]{0,254}+)\]\((?:mailto|tel):(?P<target>[^()]{1,254}+)\)"
)
_IDEOGRAPHIC_DOT = regex.compile(r"。(?<=@[a-z0-9-]{1,63}(?:。(?:com|edu|net|org))?。)(?=[a-z])")
# Dropped from dialling in 2019, and still shown by WhatsApp.
_MOBILE_PREFIX_OF_MEXICO = regex.compile(r"(\+ ?52)[ -]?1(?=(?:[ ()-]{0,2}[0-9]){10}(?![0-9]))")
_DISPLAY_NAME = regex.compile(r"""^"?((?:\p{Lu}[\w'-]*+ ?){1,3})"? ?<""")
_WORD_AND_DOT = regex.compile(r"(?r)\b([a-z]+)\. $")
_SIGN_BEFORE = regex.compile(r"(?r)\w(?:_ | \.)$")
_SIGN_AFTER = regex.compile(r" \.[a-z]")
_BRACKETED_CODE = regex.compile(r"[(\[] ?(\+ ?[0-9]{1,3}) ?[)\]]")
_CODE_BEFORE = regex.compile(r"(?r)\+ ?[0-9]{1,3}\W{0,5}")
_NORTH_AMERICA = 1
_LONGEST_WITHOUT_CODE = 10
_MOBILE = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE_OR_MOBILE)


def read_email(text: str, prompt: Prompt = NO_PROMPT) -> str | None:
    """The word with the @ is taken or rejected whole: a part of it is someone else's address."""
    names = [word for name in _DISPLAY_NAME.findall(text) for word in words_of(name)]
    text = _IDEOGRAPHIC_DOT.sub(".", _without_links(plain(text).lower()))
    text = _IN_ANGLES.sub(r" \1 ", _HANDLE.sub("", text))
    text = _dictated(text) or text
    spans = [_address_in(word) for word in _WORD.finditer(text) if "@" in word[0]]
    found = {text[start:end] for start, end in spans}
    if len(found) != 1 or any(_is_part_of_more(text, *span) for span in spans):
        return None
    address = found.pop()
    mailbox = address.partition("@")[0]
    scripts = {script_of(c) for c in mailbox if c.isalpha()}
    if len(address) > _LONGEST_ADDRESS or len(scripts) > 1 or not _MAILBOX.fullmatch(mailbox):
        return None
    remainder = Remainder(EMAIL, None, prompt, harmless=[*names, *words_of(mailbox)])
    if not remainder.allows_spans(text, spans):
        return None
    try:
        return validate_email(address, check_deliverability=False).normalized
    except EmailNotValidError:
        return None


def read_phone(text: str, locale: Locale, prompt: Prompt = NO_PROMPT) -> str | None:
    text = regex.sub(r"[ \t]+", " ", _without_links(fold_digits(plain(text))))
    text = _MOBILE_PREFIX_OF_MEXICO.sub(r"\1", _BRACKETED_CODE.sub(r"\1 ", text))
    matcher = phonenumbers.PhoneNumberMatcher(
        text,
        locale.region,
        leniency=phonenumbers.Leniency.POSSIBLE,
        max_tries=20,
    )
    matches = [
        match
        for match in matcher
        # Cut off from its country code, a number would be given the region's.
        if _can_exist(match.number) and not _CODE_BEFORE.match(text, endpos=match.start)
    ]
    found = {
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        for match in matches
    }
    if len(found) != 1 or any(match.number.extension for match in matches):
        return None
    remainder = Remainder(PHONE, table_language(locale), prompt)
    spans = [(match.start, match.end) for match in matches]
    return found.pop() if remainder.allows_spans(text, spans) else None


def _without_links(text: str) -> str:
    """Both sides of a link stay, so that one which shows another address is two addresses."""
    return _LINK.sub(lambda link: f" {link['target']}, {link['shown'] or ''} ", text)


def _address_in(word: regex.Match[str]) -> tuple[int, int]:
    """Where it is in the text, without the sentence's punctuation around it."""
    before = _BEFORE_ADDRESS.match(word[0])
    skipped = before.end() if before else 0
    found = _UP_TO_LAST_LETTER.match(word[0], skipped)
    return word.start() + skipped, word.start() + (found.end() if found else skipped)


def _is_part_of_more(text: str, start: int, end: int) -> bool:
    """Split by a space, hidden in part or in italics: "ann. lee@…", "***ee@…", "_ann@…_"."""
    before, after = text[max(start - _LONGEST_ADDRESS, 0) : start], text[end : end + 3]
    if (word := _WORD_AND_DOT.search(before)) and (word[1],) not in _not_names():
        return True
    is_hidden = before.endswith("..") or (before.endswith("*") and "*" not in after)
    is_italic = text.startswith("_", start) and "_" in after
    return is_hidden or is_italic or bool(_SIGN_BEFORE.search(before) or _SIGN_AFTER.match(after))


def _dictated(text: str) -> str | None:
    """The address, if the whole text is one with words for its signs: "ann at example dot com"."""
    words = text.split()
    if len(words) < 3 or len(words) % 2 == 0 or len(text) > _LONGEST_ADDRESS:
        return None
    signs = [_signs().get(word) for word in words[1::2]]
    if None in signs or words_of(words[0]) in _sentence_starts():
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
    return set(map(words_of, words_in_all_languages("email", "not_names")))


@cache
def _sentence_starts() -> set[Phrase]:
    return _not_names().union(*(vocabulary(EMAIL, language) for language in known_languages()))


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
