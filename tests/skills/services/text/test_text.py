import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.errors import Invalid
from skills.services.text import language
from skills.services.text.normalising import bare, normalise
from skills.services.validation.cleaning import clean, parse_json


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("  Can I\tget\na  REFUND ", "can i get a refund"),
        ("Ｒｅｆｕｎｄ\u00a0２", "refund 2"),
        ("Straße", "strasse"),
        ("Déjà vu, İstanbul", "deja vu, istanbul"),
        ("٤٢ ۴۲ ४२", "42 42 42"),
        ("إِعَـــادَة أو آلة على", "اعاده او اله علي"),
        ("\u200fطلب\u200e", "طلب"),
        ("don’t", "don't"),
        ("мой ガス 환불 वापसी", "мой ガス 환불 वापसी"),
    ],
)
def test_normalisation(text, normal):
    assert normalise(text) == normal


@pytest.mark.parametrize("marks", ["\u0f73", "\u0344\u0f73", "\u0f71\u200b\u0f72", "\u0316\uff9e"])
def test_a_pile_of_marks_is_cut_before_it_is_sorted(marks):
    assert len(normalise("ཀ" + marks * 5000)) <= 61


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@pytest.mark.parametrize(
    ("text", "word"), [("Cancel!", "cancel"), ("「取消」。", "取消"), ("?", "?")]
)
def test_bare_drops_what_surrounds_the_words(text, word):
    assert bare(text) == word


@pytest.mark.parametrize(
    ("tags", "chosen"),
    [
        (["pt-BR", "pt", "ar", "en"], "pt-BR"),
        (["pt", "ar", "en"], "pt"),
        (["en", "ar"], "ar"),
        (["de", "en"], "en"),
        (["zh", "de"], "de"),
    ],
)
def test_text_falls_back_in_order(tags, chosen):
    assert language.resolve({tag: tag for tag in tags}, "pt-BR", "ar") == chosen


def test_a_blank_translation_is_a_missing_one():
    assert language.resolve({"ar": " ", "en": "Hello"}, "ar", "en") == "Hello"


def test_the_cleaner_drops_nul_and_lone_surrogates():
    assert parse_json(r'{"a\u0000": ["b\ud800c", "\ud83d\ude00"]}') == {"a": ["bc", "😀"]}


@pytest.mark.parametrize("source", ["1e999", "NaN", str(2**64), "9" * 5000, "[" * 33 + "]" * 33])
def test_the_cleaner_refuses(source):
    with pytest.raises(Invalid):
        parse_json(source)


@given(st.recursive(st.none() | st.text() | st.integers(-(2**63), 2**63), st.lists, max_leaves=9))
def test_cleaning_twice_changes_nothing(value):
    assert clean(clean(value)) == clean(value)
