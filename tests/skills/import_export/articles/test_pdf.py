import zlib

import pytest

from skills.import_export.articles import apart
from skills.jobs.child import Child
from skills.services import limits
from tests.skills.import_export.articles.files import PICTURE, line, pdf, refused, specs, warnings

WORDS = line("We open at nine.", 700)
LOCK = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -1 /O <{'1' * 64}> /U <{'2' * 64}>>> /ID [<00>]"


def text_of(*pages):
    [article] = specs("a.pdf", pdf(*pages))
    return article["text"]


def test_headings_and_paragraphs_without_running_heads():
    first = line("Returns", 750, 20) + line("Send it back within thirty days, with its", 720)
    first += line("ﬁrst receipt.", 708) + line("Gifts", 670, 14) + line("• Wrapped", 650)
    first += line("• Unused", 638) + line("A gift may be exchanged for another of the", 600)
    second = line("same price.", 750)
    feet = [line(f"Acme, page {number} of 2", 30, 8) for number in (1, 2)]
    assert specs("a.pdf", pdf(first + feet[0], second + feet[1])) == [
        {
            "title": "Returns",
            "text": "Send it back within thirty days, with its first receipt.\n\n## Gifts\n\n"
            "- Wrapped\n- Unused\n\nA gift may be exchanged for another of the same price.",
        }
    ]


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        (["درهم"[::-1], " 25.50 ", "السعر"[::-1]], "السعر 25.50 درهم"),
        (["فقط"[::-1], " Apple Pay ", "ندفع عبر"[::-1]], "ندفع عبر Apple Pay فقط"),
        (["يوما"[::-1], " ١٤ ", "ﺧﻼﻝ"[::-1]], "خلال ١٤ يوما"),
        (["(", "مجانا"[::-1], ") ", "الشحن"[::-1]], "الشحن (مجانا)"),
        ([")", "مجانا"[::-1], "( ", "الشحن"[::-1]], "الشحن (مجانا)"),
        (["Our shop is called ", "دار الورد"[::-1], " here"], "Our shop is called دار الورد here"),
    ],
)
def test_arabic_is_in_reading_order(drawn, read):
    assert text_of(line("".join(drawn), 700)) == read


def test_chinese_lines_join_without_a_space():
    assert text_of(line("退货" * 20, 700) + line("三⼗天。", 688)) == "退货" * 20 + "三十天。"


def test_a_word_that_was_split_is_joined_and_a_real_hyphen_stays():
    rows = [
        "Every delivery is tracked, and each de-",
        "livery of a gift is strictly non-",
        "refundable.",
    ]
    page = "".join(line(row, 700 - 12 * number) for number, row in enumerate(rows))
    assert text_of(page).endswith("each delivery of a gift is strictly non-refundable.")


def test_a_page_that_is_only_a_picture_is_named():
    assert "only pictures (1)" in warnings("a.pdf", pdf(PICTURE, WORDS))
    assert text_of(PICTURE + line("A scan with its recognised text. " * 2, 700)).startswith(
        "A scan"
    )


def corrupt(commands):
    data = zlib.compress(commands.encode())
    return data[:30] + bytes(8) + data[38:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(PICTURE), "scanned"),
        (pdf(PICTURE + line("Scanned by an app", 20)), "scanned"),
        (pdf(""), "no text"),
        (pdf(WORDS, unicode=""), "which letters"),
        (pdf(WORDS, trailer=LOCK), "password"),
        (pdf(WORDS, WORDS)[:-200], "damaged"),
        (pdf(WORDS, corrupt(WORDS)), "damaged"),
        (pdf(WORDS, zlib.compress(WORDS.encode())[:-20]), "damaged"),
        (pdf(WORDS, WORDS).replace(b"/Contents 7", b"/Contents 9"), "damaged"),
        (b"%PDF-1.4 nothing %%EOF", "damaged"),
        (b"<html>Not found", "not a PDF"),
        (pdf(*[""] * (limits.PDF_PAGES + 1)), "500 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    assert cause in refused("a.pdf", data)


def test_a_file_that_takes_too_long_is_refused_and_the_next_is_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(apart, "_child", Child(0.01))
        assert "limit of 30 seconds" in refused("a.pdf", pdf(WORDS))
    assert text_of(WORDS) == "We open at nine."
