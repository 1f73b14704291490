import tempfile
from pathlib import Path

import pytest
import skills_ref
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.import_export.archive import zipped
from skills.import_export.formats import write
from skills.import_export.reading import read
from skills.import_export.skill_set import File, PortableSkill, SkillSet
from skills.services.definition import Definition
from skills.services.validation.parsing import parse
from tests.definitions import ask, call, flow, guidance, say, when

AWKWARD = ["no", "on", "007", "1.10", "12:30", "2024-01-02", "null", "~", "", "1e5", "<<", "TRue"]
AWKWARD += ["---", "...", "\n", "\r\n", " ", "\t", ": ", " #", "'", '"', "\\", "|", "\x85"]
AWKWARD += ["\u2028", "\ufeff", "😀", "{{a}}", "- ", "مرحبا", "a", "> ", "description: "]
texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join) | st.sampled_from(AWKWARD)
texts |= st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
lists = st.lists(texts, max_size=3)
scalars = texts | st.booleans() | st.integers(-(2**63), 2**63)
scalars |= st.floats(allow_nan=False, allow_infinity=False)
values = scalars | st.none() | st.lists(scalars, max_size=2)
values |= st.dictionaries(texts, values, max_size=2)
translated = texts | st.dictionaries(st.sampled_from(["no", "en", "ar"]), texts, min_size=1)
conditions = st.lists(st.builds(when, texts, st.just("eq"), values), max_size=2)
triggers = st.fixed_dictionaries(
    {}, optional={"description": texts, "examples": lists, "conditions": conditions}
)
guidances = st.builds(
    guidance,
    texts,
    name=texts,
    instructions=texts,
    answer=translated,
    trigger=triggers,
    priority=st.integers(-9, 9),
    response_templates=st.lists(st.fixed_dictionaries({"text": translated}), max_size=2),
)
options = st.lists(texts | st.fixed_dictionaries({"value": scalars}), max_size=3)
arguments = st.dictionaries(texts, texts | st.fixed_dictionaries({"value": values}), max_size=2)
flows = st.builds(
    flow,
    texts,
    st.builds(say, texts, translated, texts | st.none()),
    st.builds(
        ask, texts, sensitive=st.booleans(), validation=st.fixed_dictionaries({"options": options})
    ),
    st.builds(call, texts, texts, arguments=arguments),
)
seeded = settings(max_examples=60, derandomize=True, deadline=None)


def skill_sets(definitions):
    expanded = definitions.map(lambda each: parse(Definition, each).expanded())
    slugs = st.sampled_from(["no", "007", "a_b", "a-b", "null", "1e5", "x_" * 31 + "yz"])
    languages = st.sampled_from([None, "no", "pt-BR"])
    skills = st.builds(
        PortableSkill, slugs, definitions | expanded, st.booleans(), language=languages
    )
    return st.lists(skills, min_size=1, max_size=3, unique_by=lambda each: each.slug).map(SkillSet)


def contents(skill_set):
    return {each.slug: (each.enabled, each.language, each.definition) for each in skill_set.skills}


@pytest.mark.parametrize("format", ["json", "yaml", "folder"])
@seeded
@given(skill_set=skill_sets(guidances | flows))
def test_what_is_written_is_read_back(format, skill_set):
    files = write(skill_set, format)
    back = read([File("all.zip", zipped(files))])
    assert (contents(back), back.warnings) == (contents(skill_set), [])
    assert write(back, format) == files  # which also tells true from 1


@seeded
@given(skill_set=skill_sets(guidances))
def test_agent_skills_are_valid_and_are_read_back(skill_set):
    files = write(skill_set, "agent-skills")
    assert_valid(files)
    back = read(files)
    assert (contents(back), back.warnings) == (contents(skill_set), [])


def assert_valid(files):
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            path = Path(folder, file.name)
            path.parent.mkdir()
            path.write_bytes(file.data)
            assert skills_ref.validate(path.parent) == []


def test_agent_skills_keep_a_long_description_and_leave_flows_out():
    long = PortableSkill("long", guidance("a", trigger={"description": "word " * 400}))
    skill_set = SkillSet([long, PortableSkill("steps", flow("a", say("hi", "Hi")))])
    files = write(skill_set, "agent-skills")
    assert_valid(files)
    assert contents(read(files)) == {"long": (None, None, long.definition)}
    assert [warning.path for warning in skill_set.warnings] == ["steps"]


def test_edits_to_an_exported_agent_skill_count():
    skill = PortableSkill("a_b", guidance("a", trigger={"description": "Old"}))
    [file] = write(SkillSet([skill]), "agent-skills")
    data = file.data.replace(b"description: Old", b"description: New").replace(b"helpful", b"kind")
    [back] = read([File(file.name, data)]).skills
    assert back.slug == "a_b"
    assert back.definition == guidance("a", trigger={"description": "New"}, instructions="Be kind.")


def test_a_folder_s_file_is_readable_whatever_the_order_of_keys():
    definition = {"instructions": "One\nTwo", "trigger": {"keywords": ["no", "😀"]}, "name": "A"}
    [file] = write(SkillSet([PortableSkill("a", definition, True)]), "folder")
    assert (file.name, file.data.decode()) == (
        "a.yaml",
        "format: 1\nslug: a\nenabled: true\ndefinition:\n  name: A\n  trigger:\n    keywords:\n"
        "      - 'no'\n      - 😀\n  instructions: |-\n    One\n    Two\n",
    )


def test_csv_says_what_it_leaves_out():
    kept = PortableSkill("kept", guidance(trigger={"examples": ["hello"]}))
    skill_set = SkillSet([kept, PortableSkill("other", guidance("a"))])
    assert [skill.slug for skill in read(write(skill_set, "csv")).skills] == ["kept"]
    assert [warning.path for warning in skill_set.warnings] == ["", "other"]
