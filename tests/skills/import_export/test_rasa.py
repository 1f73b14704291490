import pytest

from skills.import_export.rasa import read_rasa
from skills.services.errors import Invalid
from tests.skills.import_export.test_tables import examples


@pytest.mark.parametrize(
    "marked",
    [
        "[Oslo](city)",
        "[Oslo](city:Oslo (NO))",
        '[Oslo]{"entity": "city", "value": "a}b"}',
        '[Oslo][{"entity": "city"}, {"entity": "place", "role": "to"}]',
    ],
)
def test_entity_markup_is_removed(marked):
    block = f"- to {marked} [sic] (or {marked})\n"
    skill_set = read_rasa({"nlu": [{"intent": "fly", "examples": block}]}, "nlu.yml")
    assert examples(skill_set) == {"fly": ["to Oslo [sic] (or Oslo)"]}


def test_both_forms_of_example_and_what_is_left_out():
    items = [
        {"intent": "faq/name", "examples": "- who are you\n\n- -5 degrees\n"},
        {"intent": "faq/name", "examples": [{"text": "your name\n", "metadata": {"a": "b"}}]},
        *({kind: "city", "examples": "- x"} for kind in ("regex", "lookup", "synonym")),
    ]
    skill_set = read_rasa({"version": "3.1", "nlu": items, "stories": []}, "nlu.yml")
    assert examples(skill_set) == {"faq-name": ["who are you", "-5 degrees", "your name"]}
    places = ["stories", "nlu.1", "nlu.2", "nlu.3", "nlu.4"]
    assert [w.path for w in skill_set.warnings] == [f"nlu.yml, {place}" for place in places]


@pytest.mark.parametrize(
    ("items", "path"),
    [
        ("x", "nlu"),
        (["x"], "nlu.0"),
        ([{"intent": ""}], "nlu.0.intent"),
        ([{"intent": "a", "examples": [["b"]]}], "nlu.0.examples.0"),
        ([{"intent": name, "examples": "- b"} for name in ("a/b", "a-b")], "nlu.1.examples.0"),
    ],
)
def test_a_bad_file_names_the_path(items, path):
    with pytest.raises(Invalid) as refusal:
        read_rasa({"nlu": items}, "nlu.yml")
    assert refusal.value.problems[0].path == f"nlu.yml, {path}"
