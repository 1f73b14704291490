import json
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.services.answers.choice import read_choice
from skills.services.answers.contact import read_email, read_phone
from skills.services.answers.number import read_number
from skills.services.answers.number_words import number_words
from skills.services.answers.words import known_languages
from skills.services.answers.yes_no import read_yes_no
from skills.services.definition import Option
from tests.skills.services.answers.locales import at

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

WORDS = [" ".join(phrase) for language in known_languages() for phrase in number_words(language)]
pieces = st.sampled_from(WORDS) | st.text("0123456789٣.,-+ '@e", max_size=6) | st.text(max_size=4)
texts = st.builds(str.join, st.sampled_from(["", " "]), st.lists(pieces, max_size=6))


@seeded
@given(texts, st.lists(texts, max_size=3), st.sampled_from([*known_languages(), "de", "xx-YY"]))
def test_any_text_gives_a_sound_value_or_none(text, labels, place):
    locale = at(place)
    json.dumps(read_number(text, locale), allow_nan=False)
    options = [Option(value=label) for label in labels]
    assert read_choice(text, options, locale) in (None, *range(len(labels)))
    assert read_yes_no(text, locale) in (None, True, False)
    assert "@" in (read_email(text) or "@")
    assert (read_phone(text, locale) or "+").startswith("+")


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
