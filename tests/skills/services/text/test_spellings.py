import pytest

from skills.services.definition import Trigger
from skills.services.matcher.keywords import KeywordMatcher
from skills.services.text.chinese import simplified_forms
from skills.services.text.spellings import Typed, has_text, is_same_text

ALIKE = [
    ("ışık", "Işık"), ("ışık", "IŞIK"), ("İzmir", "izmir"), ("لينك", "لینک"), ("счёт", "счет"),
    ("ακύρωση", "ΑΚΥΡΩΣΗ"), ("λογαριασμός", "ΛΟΓΑΡΙΑΣΜΟΣ"), ("退货", "退貨"), ("账单", "帳單"),
    ("发票", "發票"), ("e-mail", "email"), ("Wi‑Fi", "wifi"), ("❤️", "❤"), ("👍🏽", "👍"),
    ("đổi hàng", "doi hang"), ("didn't", "didn’t"), ("didn't", "didn´t"), ("strasse", "Straße"),
    ("œuf", "oeuf"), ("płatność", "platnosc"), ("שָׁלוֹם", "שלום"), ("dứa", "du\u031b\u0301a"),
]  # fmt: skip
APART = [("Dứa", "Dừa"), ("bán", "bạn"), ("мой", "мои"), ("ガス", "カス")]


def hits(keyword, text, mode="auto"):
    trigger = Trigger(keywords=[keyword], keyword_match=mode)
    return bool(KeywordMatcher({"skill": trigger}).match(text, None))


@pytest.mark.parametrize(("one", "other"), ALIKE + [pair[::-1] for pair in ALIKE])
def test_spellings_of_one_word_match(one, other):
    assert hits(one, f"so, {other} now", "word")
    assert is_same_text(one, other)
    assert has_text(f"so, {other} now", one)


@pytest.mark.parametrize(("one", "other"), APART + [pair[::-1] for pair in APART])
def test_typed_marks_tell_words_apart(one, other):
    assert not hits(one, f"so, {other} now")
    assert not is_same_text(one, other)
    assert not has_text(f"so, {other} now", one)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("check in", "late check-in"), ("check-in", "late check in"), ("mail", "by e-mail"),
        ("can't pay", "i cant pay"), ("cant pay", "I can't pay"), ("covid-19", "covid19"),
        ("cafe", "un café"), ("débit", "j'ai été débité"), ("dứa", "dừa hay dứa"), ("-", "a - b"),
        ("رد", "وين الرد"), ("رد", "ورد"), ("رد", "بالرد"), ("رد", "وللرد"), ("رد", "ردكم"),
        ("طلب", "بطلبي"), ("دفع", "ابغى ادفع"), ("استرجاع", "فبالاسترجاع"), ("חשבון", "והחשבון"),
    ],
)  # fmt: skip
def test_a_keyword_hits(keyword, text):
    assert hits(keyword, text)


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("رد", "الجو برد"), ("رد", "وصل الطرد"), ("رد", "مجرد سؤال"), ("حب", "مرحبا"),
        ("مال", "في الشمال"), ("بيع", "الربيع"), ("id", "I'd like that"), ("12", "1-2 days"),
        ("1-2", "12 days"), ("email", "the mail"), ("therapist", "the rapist"), ("đổi", "đối"),
    ],
)  # fmt: skip
def test_a_keyword_does_not_hit(keyword, text):
    assert not hits(keyword, text)


@pytest.mark.parametrize(
    ("one", "other"),
    [("jo-ann@example.com", "joann@example.com"), ("AB-CD1", "ABCD1"), ("Dưa", "Dứa")],
)
def test_texts_that_are_not_the_same(one, other):
    assert not is_same_text(one, other)
    assert not is_same_text(other, one)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("cho tôi dứa", {1}), ("DỪA", {2}), ("dưa", {0}), ("dua", {0, 1, 2}), ("dùa", {2})],
)
def test_the_best_spelt_of_names_that_normalise_alike(text, meant):
    assert Typed(text).best_spelt({0: ["Dưa"], 1: ["Dứa"], 2: ["Dừa"]}) == meant


def test_a_simplified_character_has_no_simpler_form():
    forms = simplified_forms()
    assert len(forms) > 2000
    assert not set(map(ord, forms.values())) & forms.keys()
