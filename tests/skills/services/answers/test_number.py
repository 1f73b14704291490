import pytest

from skills.services.answers.number import read_number
from tests.skills.services.answers.locales import at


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
        ("ar", "٫٢٥", 0.25),
        ("ar", "١٬٥٠٠٫٢٥", 1500.25),
    ],
)
def test_digits_and_separators(place, text, number):
    assert read_number(text, at(place)) == number


@pytest.mark.parametrize(
    ("place", "text", "number"),
    [
        ("en", "about 3 boxes", 3),
        ("en", "3 people", 3),
        ("en", "50 dollars", 50),
        ("en", "sixty-two (62)", 62),
        ("en", "$12.50", 12.5),
        ("en", "2.5k", 2500),
        ("en", "−7", -7),
        ("en", "1 500", 1500),
        ("fr", "environ 1\u202f500,75 €", 1500.75),
        ("de CH", "1'500", 1500),
        ("en", "9223372036854775807", 2**63 - 1),
        ("en", "just two, please", 2),
        ("en", "forty-seven items", 47),
        ("en", "six thousand, four hundred and nine", 6409),
        ("en", "nineteen hundred", 1900),
        ("en", "two and a half million", 2_500_000),
        ("en", "half a dozen", 6),
        ("en", "seven point zero five", 7.05),
        ("es", "cuatrocientas treinta y dos", 432),
        ("es", "tres mil millones", 3_000_000_000),
        ("es", "un millón y medio", 1_500_000),
        ("es", "menos ocho coma veinticinco", -8.25),
        ("es", "once", 11),
        ("fr", "quatre-vingt-dix-sept", 97),
        ("fr", "six cent soixante et onze", 671),
        ("fr", "5 douzaines", 60),
        ("fr", "huit mille trois cents", 8300),
        ("ar", "سبعة وأربعون", 47),
        ("ar", "ألفين وستمية وخمسة وتلاتين", 2635),
        ("ar", "أبغى خمسطعش حبة", 15),
        ("ar", "٧ آلاف", 7000),
        ("ar", "ستة ونص", 6.5),
        ("zh", "六百零七", 607),
        ("zh", "两万八", 28_000),
        ("zh", "十七点三五", 17.35),
        ("zh", "4.2万", 42_000),
        ("zh", "我要两个", 2),
        ("en", "the twenty-third", 23),
        ("en", "42nd", 42),
        ("es", "3.º", 3),
        ("fr", "le vingt et unième", 21),
        ("ar", "السابع والعشرون", 27),
        ("zh", "第三十六", 36),
        ("en", "treinta y cinco", 35),
        ("ar", "six", 6),
        ("en", "3万", 30_000),
    ],
)
def test_numbers_as_people_type_them(place, text, number):
    found = read_number(text, at(place))
    assert (found, type(found)) == (number, type(number))


@pytest.mark.parametrize(
    "text",
    [
        *("", "nan", "inf", "1e5", "A12", "2XL", "10:30", "3/4", "3-4", "5m", "5 mil", "k"),
        *("give me 5 mins", "等我5分钟", "50 is too much", "20 M€", "3 Mio", "no, 4", "5 am"),
        *("is 50 ok", "50 a night", "50 dollars a person", "two 2", "sixty (16)", "a las 3"),
        *("1 moment", "1 momento", "give me 5 minutes to check", "I'll be back in 5"),
        *("no one told me", "2 or 3", "2 or three", "two three", "twenty, one", "not 3", "3? no"),
        *("one moment", "one second", "just a second", "once", "that one", "the 2nd of May"),
        *("more than 5", "5+", "<5", "2 500 ml bottles", "one third", "thousands"),
        *("9223372036854775808", "0.12345678901234567890", "9" * 5000),
        *("un momento", "menos de 5", "tres coma doscientos", "une seconde", "un peu"),
        *(
            "ثانية",
            "يوم الاثنين",
            "أكثر من ٥",
            "ولا واحد",
            "一点",
            "万一",
            "三四个",
            "20多",
            "等一下",
        ),
    ],
)
def test_what_is_not_one_number(text):
    assert read_number(text, at()) is None
