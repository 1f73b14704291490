import codecs
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.import_export.examples import tidy
from skills.import_export.labels import slug_of
from skills.import_export.skill_set import File, PortableSkill, SkillSet
from skills.import_export.table import read_table, table_rows, write_table
from skills.services.errors import Invalid

CLEAN = 'text,skill\n"Hi, you",greet\nأين طلبي,order\n"two\nlines",greet\n'
EXPECTED = {"greet": ["Hi, you", "two\nlines"], "order": ["أين طلبي"]}


def read(content, name="t.csv"):
    return read_table(File(name, content.encode() if isinstance(content, str) else content))


def examples(skill_set):
    return {skill.slug: skill.definition["trigger"]["examples"] for skill in skill_set.skills}


def separated(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"Hi{delimiter}", "Hi,")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(f"\ufeff{CLEAN}".encode(e) for e in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")),
        f"\ufeff{CLEAN}".encode("gb18030"),
        CLEAN.encode("utf-16-le"),
        *map(separated, (";", "\t", "|", ", ")),
        "sep=;\r\n" + separated(";"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n,\n" + CLEAN.replace("greet\n", "greet\n\n , \n"),
        '"Our" intents; May, draft\n\n' + CLEAN,
        CLEAN.replace("text,skill", " Utterance ,INTENT"),
        CLEAN.replace("greet\n", "greet,\n"),
        CLEAN + CLEAN,
        CLEAN.replace("Hi", "H\x00i"),
        'label,message\ngreet,"Hi, you"\norder,أين طلبي\ngreet,"two\nlines"',
    ],
)
def test_variants_give_the_same_skills(content):
    skill_set = read(content)
    assert (examples(skill_set), skill_set.warnings) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Où est mon café ?", "cp1252"), ("أين طلبي الجديد", "cp1256"), ("我的订单在哪里", "gb18030")],
)
def test_excel_s_plain_csv_is_read_and_its_encoding_named(text, encoding):
    others = [f"where is order number {n}" for n in range(100)]
    content = "text,skill\r\n" + "".join(f"{each},a\r\n" for each in [*others, text])
    skill_set = read(content.encode(encoding))
    assert examples(skill_set) == {"a": [*others, text]}
    [warning] = skill_set.warnings
    assert f'read as {encoding}, which gives "{text},a"' in warning.message


@pytest.mark.parametrize("text", ["→ ★★★★★", "charset=cp1252 café"])
def test_valid_utf8_is_never_taken_for_a_code_page(text):
    skill_set = read(f"text,skill\n{text},a\n")
    assert (examples(skill_set), skill_set.warnings) == ({"a": [text]}, [])


def test_a_label_is_the_name_and_instructions_are_given_once():
    (skill,) = read("text,skill,instructions\na,Lost Card,\nb,Lost Card,Block it.").skills
    definition = {
        "name": "Lost Card",
        "title": "Lost Card",
        "trigger": {"examples": ["a", "b"]},
        "instructions": "Block it.",
    }
    assert skill == PortableSkill("lost-card", definition, None, "t.csv, row 2", only_adds=True)


@pytest.mark.parametrize(
    ("label", "title"),
    [
        ("card_arrival", "Card arrival"),
        ("delivery/late-order", "Delivery late order"),
        ("ORDER_STATUS", "Order status"),
        ("OrderStatus", "Order status"),
        ("reset_PIN", "Reset PIN"),
        ("iPhone_repair", "iPhone repair"),
        ("VAT", "VAT"),
        ("Wi-Fi at home", "Wi-Fi at home"),
        ("طلب_استرجاع", "طلب استرجاع"),
        ("17", None),
        (slug_of("退货"), None),
    ],
)
def test_a_label_gives_a_title_that_customers_can_read(label, title):
    (skill,) = read(f"text,skill\na,{label}").skills
    assert skill.definition.get("title") == title


def test_what_is_left_out_is_warned_of():
    skill_set = read("category,text,intent\nx,a,one\nx,b,\nx,,two\n")
    assert examples(skill_set) == {"one": ["a"]}
    assert list(map(str, skill_set.warnings)) == [
        't.csv: Column "category" was not imported.',
        "t.csv, row 3: This row has no label, so it was skipped.",
        't.csv, row 4: There is no example of "two".',
    ]


def test_two_stray_quotes_are_warned_of():
    (warning,) = read('text,skill\n"a,one\nsize 5",one\n').warnings
    assert "row 2: This text seems to hold other rows" in str(warning)


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        ("", "", "No header"),
        ("a,b\n1,2", "", "No header"),
        ("text,skill\n", "", "No row has"),
        ("text,skill,Text\na,b,c", ", row 1", "Two columns"),
        ('text,skill\na,b\n"c,d\ne,f\n', ", row 3", "not closed"),
        ('text,skill\n"c,d\n"e",f\n', ", row 2", "not closed"),
        ("text,skill\n\nHi, you,greet", ", row 3", "3 cells"),
        ("text,skill,,\nHi, you,greet,", ", row 2", "4 cells"),
        ("text,skill,note\na,b,\nHi, you,greet,", ", row 3", "4 cells"),
        ("text,skill\na,C#\nb,C++", ", row 3", '"C++" and "C#"'),
        ("text,skill,\nHi, you,greet\nHello,greet,\nHey,greet,", ", row 2", "3 cells"),
        ("skill,text\ngreet,Hello\ngreet,Hi, you", ", row 3", "3 cells"),
        ("text,skill,instructions\na,b,X\nc,b,Y", ", row 3", "differ from those at t.csv, row 2"),
        ("text,skill\nГде мой заказ,b".encode("cp1251"), ", line 2", "unknown encoding"),
        ("text,skill\ncafé,b\n".encode() + b"th\xe9,b", ", line 3", "damaged"),
        (codecs.BOM_UTF8 + b"text,skill\n\xe9,b", ", line 2", "damaged"),
        ("text,skill\ncafé,b".encode("utf-16")[:-1], ", line 2", "damaged"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_table_names_the_place_and_the_cause(content, place, cause):
    with pytest.raises(Invalid) as refusal:
        read(content)
    (problem,) = refusal.value.problems
    assert problem.path == f"t.csv{place}"
    assert cause in problem.message


def test_json_lines():
    lines = '{"Text": "a\u2028b", "label": 1.10, "id": 1}\r\n\n{"text": "c", "skill": null}\n'
    skill_set = read(lines, "t.jsonl")
    assert examples(skill_set) == {"1-10": ["a\u2028b"]}
    assert [warning.path for warning in skill_set.warnings] == ["t.jsonl", "t.jsonl, row 3"]


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"text": ["a"]}', '{"text":"a","TEXT":"b"}', "[" * 9999]
)
def test_a_bad_json_line_is_named(line):
    with pytest.raises(Invalid, match=r"t\.jsonl, row 2"):
        read('{"text": "a", "skill": "b"}\n' + line, "t.jsonl")


def test_rows_keep_repeats_and_rows_with_no_label():
    rows = table_rows(File("t.csv", b"text,skill\na,B c\na,B c\n\nd,\n"), [])
    assert [(row.place, row.text, row.label) for row in rows] == [
        ("t.csv, row 2", "a", "B c"),
        ("t.csv, row 3", "a", "B c"),
        ("t.csv, row 5", "d", ""),
    ]


@pytest.mark.parametrize(
    ("label", "slug"),
    [("a_b-1", "a_b-1"), ("Café  Crème?", "cafe-creme"), ("faq/ask_name", "faq-ask_name")],
)
def test_slugs(label, slug):
    assert slug_of(label) == slug


def test_labels_that_a_slug_cannot_hold_stay_distinct():
    labels = ["退款", "订单", "استرداد", "vip 退款", "vip 订单", "🙂", "a" * 70, "a" * 71]
    slugs = list(map(slug_of, labels))
    assert len(set(slugs)) == len(labels)
    assert list(map(slug_of, slugs)) == slugs
    assert slugs[0] == "skill-f1c91e1d20"


def exported(texts):
    return write_table(SkillSet([PortableSkill("007", {"trigger": {"examples": texts}})]))[0]


def test_exported_cells_stay_text():
    file = exported(["=1+1", "'=1", "1/2", "'tis"])
    rows = list(csv.reader(io.StringIO(file.data.decode("utf-8-sig"))))
    assert rows[1:] == [[text, "'007"] for text in ("'=1+1", "''=1", "'1/2", "'tis")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.text("'=+-@＝\"\t\n ,;a1\u200b\x01").map(tidy).filter(bool), min_size=1, unique=True
    )
)
def test_an_export_imports_back(texts):
    assert examples(read_table(exported(texts))) == {"007": texts}
