import pytest

from skills.services.answers.number import read_number
from tests.engine.answers.locales import at


@pytest.mark.parametrize(
    ("place", "text", "number"),
    [
        ("en", "10²", None),
        ("en", "1½", None),
        ("en", "1①", None),
        ("de DE", "1.000", 1000),
        ("de", "1.000", 1000),
        ("en", "1,500", 1500),
        ("en", "1.500", 1.5),
        ("en", "1,5", None),
        ("en", "1,5,0", None),
        ("en", "1,500,25", None),
        ("en", "1.234,5", 1234.5),
        ("en IN", "12,34,567", 1234567),
        ("fr", "1,5", 1.5),
        ("fr", "1.5", 1.5),
        ("fr", "0.500", 0.5),
        ("es ES", "1.500", 1500),
        ("es ES", "1,500", 1.5),
        ("es MX", "1,500", 1500),
        ("es MX", "1.500", None),
        ("es-MX ES", "1.500", 1.5),
        ("xx", "1.500", None),
        ("ar", "٤٢", 42),
        ("ar", "١٬٥٠٠٫٢٥", 1500.25),
    ],
)
def test_digits_and_separators(place, text, number):
    assert read_number(text, at(place)) == number
