import json

import pytest

from skills.import_export.archive import files_at, zipped
from skills.import_export.reading import read
from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.definition import Definition
from skills.services.errors import Invalid, TooLarge
from skills.services.validation.parsing import parse

ENTRY = "slug: a\ndefinition:\n  name: A\n"
SKILL = "---\nname: refunds\ndescription: Use when: order #5 is late\n---\n\nBe kind.\n\n---\nBye\n"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


def file(name, content):
    return File(name, (content if isinstance(content, str) else json.dumps(content)).encode())


def paths(skill_set):
    return [warning.path for warning in skill_set.warnings]


def test_yaml_is_text_wherever_the_definition_wants_text():
    text = """
    slug: 007
    enabled: no
    definition:
      name: 1.10
      description:
      priority: 5
      trigger:
        keywords: [no, on, 007, 12:30, 2024-01-02, true, null]
        conditions:
          - &rule {field: a, operator: in, value: [100, no, 007, 2024-01-02, true, '5']}
          - {<<: *rule, field: b}
      steps:
        - {id: 1, type: collect_input, input_key: on, input_prompt: {no: 42}, sensitive: true,
           next_step_id: null, input_validation: {min: 1, options: [yes, 2, {value: 1.10}]}}
    """
    [skill] = read([file("a.yml", text)]).skills
    found = parse(Definition, skill.definition)
    assert (skill.slug, skill.enabled, found.name, found.priority) == ("007", False, "1.10", 5)
    assert found.trigger.keywords == ["no", "on", "007", "12:30", "2024-01-02", "true", "null"]
    assert found.trigger.conditions[1].value == [100, "no", "007", "2024-01-02", True, "5"]
    [step] = found.steps
    assert (step.input_prompt, step.sensitive, step.next_step_id) == ({"no": "42"}, True, None)
    assert [option.value for option in step.input_validation.options] == ["yes", "2", "1.10"]


@pytest.mark.parametrize(
    ("name", "content", "path", "cause"),
    [
        ("a.json", {"format": 2, "other": []}, "a.json, format", "format 2"),
        ("a.yaml", "format: 2\n" + ENTRY, "a.yaml, format", "format 2"),
        ("a.json", {"format": 1, "skills": [{"slug": "A"}]}, "a.json, skills.0.slug", "lower"),
        ("a.json", '{"slug": "a", "slug": "b"}', "a.json", "twice"),
        ("a.json", "{\n,", "a.json", "line 2"),
        ("a.json", {"name": "a package"}, "a.json", "No skills"),
        ("a.json", [{"slug": "a"}, 5], "a.json, 1", "object"),
        ("a.json", {"slug": "a", "isEnabled": "maybe"}, "a.json, isEnabled", "true or false"),
        ("a.yaml", ENTRY + "  name: B", "a.yaml, line 4", "twice"),
        ("a.yaml", ENTRY + "  a: b: c", "a.yaml, line 4", "not valid YAML"),
        ("a.yaml", ENTRY + "  a: {{b}}", "a.yaml, line 4", "Quote"),
        ("a.yaml", ENTRY + "  a: 1e999", "a.yaml, definition.a", "finite"),
        ("a.yaml", "a: !!binary aGk=", "a.yaml, line 1", "tag"),
        ("a.yaml", "a: &a [*a]", "a.yaml, line 1", "alias"),
        ("a.yaml", "[" * 40 + "]" * 40, "a.yaml, line 1", "nested"),
        ("a.yaml", BOMB, "a.yaml, line 8", "aliases"),
        ("a.json", {"name": " ", "steps": []}, "a.json, name", "needs a name"),
        ("a.yaml", "slug:\xa0a\ndefinition: {}", "a.yaml, line 2", "no-break"),
        ("a.yaml", "definition:\n\tname: A", "a.yaml, line 2", "tabs"),
        ("a.yaml", "", "a.yaml", "No skills"),
        ("SKILL.md", "Just text", "SKILL.md, line 1", "---"),
        ("a.zip", "Not a zip", "a.zip", "cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_s_error_names_the_place_and_the_cause(name, content, path, cause):
    with pytest.raises(Invalid) as refusal:
        read([file(name, content)])
    assert refusal.value.problems[0].path == path
    assert cause in refusal.value.problems[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["SKILL.md", "upload"])
def test_an_agent_skill_is_read_leniently(encoding, newline, name):
    [skill] = read([File(name, SKILL.replace("\n", newline).encode(encoding))]).skills
    said = "Use when: order #5 is late"
    assert skill.definition == {
        "name": "refunds",
        "trigger": {"description": said},
        "instructions": "Be kind.\n\n---\nBye",
    }


def test_what_an_agent_skill_holds_besides_is_warned_about():
    text = "---\nname: a\ndescription: A\nlicense: MIT\nmetadata:\n  v: 1\n  keywords: no, 007\n---"
    files = [file("a/SKILL.md", text), file("a/data/x.json", "{"), file("__MACOSX/a/x", "")]
    skill_set = read([File("z.zip", zipped(files))])
    assert skill_set.skills[0].definition["trigger"] == {
        "description": "A",
        "keywords": ["no", "007"],
    }
    assert paths(skill_set) == [
        "z.zip/a/SKILL.md, license",
        "z.zip/a/SKILL.md, metadata.v",
        "z.zip/a/data/x.json",
    ]


def test_a_flat_camel_case_skill_keeps_the_author_s_keys():
    step = {"id": 1, "type": "toolCall", "toolName": "find", "nextStepId": None}
    step["toolInput"] = {"nextStepId": "{{collectedData.orderId}}", "opts": {"inputKey": None}}
    record = {"id": 9, "name": "Order Status", "isEnabled": False, "description": None}
    record |= {"triggerKeywords": ["order"], "steps": [step]}
    skill_set = read([file("a.json", [record])])
    [skill] = skill_set.skills
    assert (skill.slug, skill.enabled, paths(skill_set)) == (
        "order-status",
        False,
        ["a.json, 0.id"],
    )
    arguments = {"nextStepId": "collectedData.orderId", "opts": {"value": {"inputKey": None}}}
    assert skill.definition == {
        "name": "Order Status",
        "trigger": {"keywords": ["order"]},
        "steps": [{"id": "1", "type": "tool_call", "tool_name": "find", "tool_input": arguments}],
    }


def test_a_nested_camel_case_skill_may_use_plain_strings():
    content = {"redLines": ["Never lie"], "responseTemplates": {"tooLate": {"pt-BR": "Tarde"}}}
    content["escalationRules"] = ["When angry", {"keywords": ["sue"], "priority": "high"}]
    skill_set = read([file("a.json", {"slug": "a_b", "content": content})])
    assert skill_set.skills[0].definition == {
        "name": "a_b",
        "red_lines": [{"rule": "Never lie"}],
        "response_templates": [{"name": "tooLate", "text": {"pt-BR": "Tarde"}}],
        "escalation_rules": [{"keywords": ["sue"], "priority": "HIGH"}],
    }
    assert paths(skill_set) == ["a.json, content.escalationRules.0"]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"transferReason": "One moment"}, "One moment"),
        ({"transferReason": {"ar": "لحظة"}, "messages": {"ar": " "}}, {"ar": "لحظة"}),
        ({"transferReason": "Fraud suspect", "messages": "Hold on"}, "Hold on"),
        ({"transferReason": None}, None),
        ({"transfer_reason": "Fraud suspect"}, None),  # our own spelling, outside a bundle
    ],
)
def test_only_a_camel_case_reason_is_for_the_customer(fields, said):
    record = {"name": "A", "steps": [{"id": "t", "type": "transfer", **fields}]}
    [skill] = read([file("a.json", record)]).skills
    assert skill.definition["steps"][0].get("messages") == said


def test_a_skill_defined_twice_names_both_files():
    with pytest.raises(Invalid, match=r"two\.yaml: .* also defined in one\.yaml"):
        read([file("one.yaml", ENTRY), file("two.yaml", ENTRY)])


def test_examples_from_several_files_merge():
    table = file("a.csv", "text,skill\nhello,a\n")
    rasa = file("nlu.yml", "nlu:\n- intent: a\n  examples: |\n    - hello\n    - no\n")
    [added] = read([table, rasa]).skills
    [whole] = read([table, rasa, file("a.yaml", ENTRY)]).skills
    assert (added.only_adds, whole.only_adds) == (True, False)
    assert whole.definition == {"name": "A", "trigger": {"examples": ["hello", "no"]}}


@pytest.mark.parametrize("name", ["../a.yaml", "/a.yaml", "a/../../b", "..\\a.yaml", "C:\\a.yaml"])
def test_a_zip_may_not_escape_its_folder(name):
    with pytest.raises(Invalid, match="outside"):
        read([File("a.zip", zipped([file(name, ENTRY)]))])


def test_zips_and_folders_are_limited_in_size(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 2**20)
    half = File("a.zip", zipped([File("a.bin", bytes(600_000))]))
    with pytest.raises(TooLarge, match="1 MB"):
        read([half, half])
    (tmp_path / "big").write_bytes(bytes(2**20 + 1))
    with pytest.raises(TooLarge, match="1 MB"):
        files_at(tmp_path)


def test_a_folder_is_read_without_its_litter(tmp_path):
    for name in ("s/a.yaml", "s/README.md", "s/.git/a.yaml", "s/__MACOSX/a.yaml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(ENTRY)
    skill_set = read(files_at(tmp_path / "s"))
    assert [skill.source for skill in skill_set.skills] == ["s/a.yaml"]
    assert paths(skill_set) == ["s/README.md"]


@pytest.mark.parametrize("priority", ["5", 5.0])
def test_a_camel_case_number_may_be_spelt_otherwise(priority):
    [skill] = read([file("a.json", {"slug": "a", "priority": priority})]).skills
    assert parse(Definition, skill.definition).priority == 5


def test_an_agent_skill_may_have_no_break_spaces_after_its_keys():
    [skill] = read([file("SKILL.md", "---\nname:\xa0a\ndescription:\xa0B\n---\n")]).skills
    assert (skill.slug, skill.definition["trigger"]["description"]) == ("a", "B")


def test_camel_case_arguments_keep_their_references_and_their_constants():
    given = {
        "order": {"id": "{{collectedData.id}}", "tags": ["web", "context.plan"]},
        "source": "web chat",
        "note": "Order {{id}}",
    }
    step = {"id": "a", "type": "tool_call", "toolName": "t", "toolInput": given}
    skill_set = read([file("a.json", {"name": "A", "conditions": {}, "steps": [step]})])
    assert skill_set.skills[0].definition["trigger"] == {"conditions": []}
    assert skill_set.skills[0].definition["steps"][0]["tool_input"] == {
        "order.id": "collectedData.id",
        "order.tags.0": {"value": "web"},
        "order.tags.1": "context.plan",
        "source": {"value": "web chat"},
        "note": {"value": "Order {{id}}"},
    }
    assert paths(skill_set) == ["a.json, steps.0.toolInput.note"]
