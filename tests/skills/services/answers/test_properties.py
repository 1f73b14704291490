import json
import re
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from phonenumbers import PhoneNumberFormat, PhoneNumberType, example_number_for_type, format_number

from skills.services.answers.choice import read_choice
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.number import read_number
from skills.services.answers.number_words import number_words
from skills.services.answers.words import known_languages
from skills.services.answers.yes_no import read_yes_no
from skills.services.definition import Option
from skills.services.text.normalising import normalise
from tests.skills.services.answers.locales import at

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

WORDS = [" ".join(phrase) for language in known_languages() for phrase in number_words(language)]
pieces = st.sampled_from(WORDS) | st.text("0123456789٣.,-+ '@e", max_size=6) | st.text(max_size=4)
texts = st.builds(str.join, st.sampled_from(["", " "]), st.lists(pieces, max_size=6))
places = st.sampled_from([*known_languages(), "de", "xx-YY"])
NAMES = ["Red", "Dark green", "Large", "Pick-up", "Café", "أزرق", "红色"]
names = st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True)


def choose(text, labels, place):
    return read_choice(text, [Option(value=label) for label in labels], at(place))


@seeded
@given(texts, st.lists(texts, max_size=3), places)
def test_any_text_gives_a_sound_value_or_none(text, labels, place):
    locale = at(place)
    json.dumps(read_number(text, locale), allow_nan=False)
    assert choose(text, labels, place) in (None, *range(len(labels)))
    assert read_yes_no(text, locale) in (None, True, False)
    assert re.fullmatch(r"[^\s@]+@[^\s@]+\.[^\s@]+", read_email(text) or "none@example.com")
    assert re.fullmatch(r"\+[1-9][0-9]{5,16}", read_phone(text, locale) or "+12025550123")


@seeded
@given(names, places)
def test_each_option_is_chosen_by_its_name_and_by_its_number(labels, place):
    for index, label in enumerate(labels):
        for text in (label, f" {label.upper()}. ", str(index + 1)):
            assert choose(text, labels, place) == index, text
    for text in ("0", str(len(labels) + 1), f"{labels[0]}, {labels[1]}"):
        assert choose(text, labels, place) is None, text


@seeded
@given(texts, places)
def test_any_text_is_chosen_when_it_is_an_options_label(text, place):
    assume(normalise(text))
    assert choose(text, ["Something else", text], place) == 1


@seeded
@given(texts, names, places)
def test_text_around_a_value_can_spoil_it_but_never_change_it(noise, labels, place):
    for said in (lambda value: f"{noise}, {value}", lambda value: f"{value}, {noise}"):
        assert choose(said(labels[-1]), labels, place) in (None, len(labels) - 1)
        assert read_number(said("seventeen"), at("en")) in (None, 17)
        assert read_yes_no(said("yes"), at(place)) in (None, True)
        assert read_yes_no(said("no"), at(place)) in (None, False)
        assert read_email(said("ann@example.com")) in (None, "ann@example.com")
        assert read_phone(said("+12025550123"), at(place)) in (None, "+12025550123")


@seeded
@given(st.from_regex(r"[a-z0-9]{1,8}([.+_-][a-z]{1,8})?@[a-z]{1,8}\.(com|co\.uk)", fullmatch=True))
def test_an_address_is_read_back(address):
    assert read_email(address) == read_email(f"It is {address.upper()}.") == address


@pytest.mark.parametrize("region", ["US", "GB", "FR", "DE", "ES", "MX", "AE", "EG", "IN", "CN"])
def test_a_formatted_phone_number_is_read_back(region):
    number = example_number_for_type(region, PhoneNumberType.MOBILE)
    styles = (PhoneNumberFormat.E164, PhoneNumberFormat.INTERNATIONAL, PhoneNumberFormat.NATIONAL)
    texts = [format_number(number, style) for style in styles]
    assert [read_phone(text, at(f"en {region}")) for text in texts] == [texts[0]] * 3


@pytest.mark.parametrize(
    "place", ["en US", "en IN", "fr FR", "es ES", "es MX", "de DE", "de CH", "ar EG", "zh CN"]
)
@seeded
@given(st.integers(-(10**12), 10**12), st.integers(0, 3))
def test_a_formatted_number_is_read_back(place, digits, decimals):
    number = Decimal(digits).scaleb(-decimals)
    text = format_decimal(number, locale=place.replace(" ", "_"), numbering_system="default")
    if place == "de CH":  # Babel drops some of the apostrophes
        text = format_decimal(number, locale="en").replace(",", "’")
    # These regions' decimal point is their language's thousands mark elsewhere.
    is_ambiguous = place in ("es MX", "de CH") and 1 <= abs(number) < 1000 and text[-4:-3] == "."
    assert read_number(text, at(place)) == (None if is_ambiguous else float(number))
