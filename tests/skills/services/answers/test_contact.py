import pytest

from skills.services.answers.contact import read_email, read_phone
from tests.skills.services.answers.locales import at


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("josé.garcia@example.com", "josé.garcia@example.com"),
        ("john&jane@example.com", "john&jane@example.com"),
        ("o'neil@example.com", "o'neil@example.com"),
        ("john\u200bdoe@example.com", "johndoe@example.com"),
        ("info@firma.müller.de", "info@firma.müller.de"),
        ("john,doe@example.com", None),
        ("john:doe@example.com", None),
        ("john(doe@example.com", None),
        ("a@example.co_uk", None),
        ("a@b@example.com", None),
        ("هوa@example.com", None),
        ("a" * 300 + "@example.com", None),
        ("我的邮箱是a@example.com谢谢", "a@example.com"),
        ("邮箱：ａ＠example.com。", "a@example.com"),
        ("بريدي:a@example.com، شكرا", "a@example.com"),
        ("bo dot li at example dot com", "bo.li@example.com"),
        ("luz arroba example punto com", "luz@example.com"),
        ("I am at example.com", None),
        ("look at example.com", None),
        ("it's at example.com", None),
        ("ann. lee@example.com", None),
        ("ann lee@example.com", None),
        ("it is ann_ lee@example.com", None),
        ("it is ann .lee@example.com", None),
        ("ann@example.co .uk", None),
        ("my email is kim. lee@example.com", None),
        ("my email is a. lee@example.com", None),
        ("my email is will smith@example.com", None),
        ("don't use old@example.com", None),
        ("_sam@example.com_", None),
        ("ki***@example.com", None),
        ("***im@example.com", None),
        ("…im@example.com", None),
        ("email=kim@example.com", None),
        ("kim@example.com❌", None),
        ("*kim@example.com*", "kim@example.com"),
        ("_kim@example.com", "_kim@example.com"),
        ("you can reach me at kim@example.com, thanks", "kim@example.com"),
        ("sure. lee@example.com", "lee@example.com"),
        ("Ann ann.lee@example.com", "ann.lee@example.com"),
        ("Email:a@example.com", "a@example.com"),
        ("Ann <a@example.com>", "a@example.com"),
        ("('a@example.com')!", "a@example.com"),
        ("@ann it is a@example.com👍", "a@example.com"),
    ],
)
def test_an_address_is_taken_whole_or_not_at_all(text, address):
    assert read_email(text) == address


@pytest.mark.parametrize(
    ("place", "text", "number"),
    [
        ("en US", "0501234567", None),
        ("ar AE", "966501234567", None),
        ("ar AE", "050123456", None),
        ("ar AE", "05012345678", None),
        ("ar AE", "0501234567 12", None),
        ("zh CN", "1381234567", None),
        ("ar AE", "971501234567", "+971501234567"),
        ("en US", "order 1000000001", None),
        ("en US", "my order number is 2025550143", None),
        ("en US", "my invoice number is 2025550143", None),
        ("en US", "the code is 2025550143", None),
        ("en US", "202 555 0143 ext 12", None),
        ("en US", "+1 123 456 7890", None),
        ("zh CN", "(+44)(20) 7946 0123", "+442079460123"),
        ("ar AE", "(+44)      20 7946 0123", "+442079460123"),
        ("en US", "+44, 207 946 0123", None),
        ("en US", "555 010 0123", "+15550100123"),
        ("en US", "+39 02 1234 5678", "+390212345678"),
        ("fr FR", "06\u202f12\u202f34\u202f56\u202f78", "+33612345678"),
        ("ar AE", "\u202a+971\u200e 50\u200f 123 4567\u202c", "+971501234567"),
        ("en US", "650\u2011253\u20110000", "+16502530000"),
    ],
)
def test_phone_numbers(place, text, number):
    assert read_phone(text, at(place)) == number
