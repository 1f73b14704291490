import json

import pytest
from django.core.management import CommandError, call_command

from tests.definitions import guidance
from tests.skills.semantic.samples import HOURS, REFUND

CASES = [
    (REFUND[0], "refund"),
    (HOURS[0], "hours"),
    (HOURS[1], "refund"),
    ("my invoice", "invoice"),
    ("Who painted Guernica?", None),
    (REFUND[1], None),
]
FILES = {
    "cases.jsonl": "".join(json.dumps({"text": t, "label": label}) + "\n\n" for t, label in CASES),
    "cases.CSV": "\ufefflabel,text\r\n" + "".join(f'{label or ""},"{t}"\r\n' for t, label in CASES),
}


@pytest.mark.parametrize("name", FILES)
def test_it_scores_every_strictness_and_encodes_once(shop, model, tmp_path, capsys, encode, name):
    shop.publish("invoice", guidance("invoice"))
    shop.configure(prompt_assembler_enabled=False)
    (tmp_path / name).write_bytes(FILES[name].encode())
    call_command("score_skills", "acme", "support", tmp_path / name)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {
        "Messages: 4 with a label, 2 without",
        "Accuracy (the best skill, with no threshold): 75.0",
        "off 25.0 0.0 75.0 100.0 62.5",
        "strict 75.0 25.0 0.0 50.0 62.5",
        "balanced (set) 75.0 25.0 0.0 50.0 62.5",
        "lenient 75.0 25.0 0.0 50.0 62.5",
        "1 refund -> hours",
        "1 (none) -> refund",
    } <= set(lines)
    encode.reset_mock()  # the first use in a process also encodes the engine's own phrases
    call_command("score_skills", "acme", "support", tmp_path / name)
    assert encode.call_count == (len(CASES) if model == "english" else 0)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", None, "cannot be read"),
        ("a.jsonl", b"\n", "no messages"),
        ("a.jsonl", b'{"text": "a", "label": null}\n{', "row 2: This is not valid JSON"),
        ("a.jsonl", b'{"text": "a"}', 'No message has a "label"'),
        ("a.jsonl", b"[1]", "row 1: Each line must be an object"),
        ("a.jsonl", b'{"text": "a", "label": "gone"}', "'gone' is not the slug of a live skill"),
        ("a.csv", b"\xef\xbb\xbftext,label\n\xff,", "UTF-8"),
        ("a.csv", b"text,label\nwell, hello,x", "row 2: This row has 3 cells"),
        pytest.param("a.csv", b"text,label\n" + b"a" * 20_001 + b",", "at most 20,000", id="long"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(specialist, tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("score_skills", "acme", "support", tmp_path / name)


def test_an_unknown_specialist_is_named(specialist):
    with pytest.raises(CommandError, match="'acme' has no specialist 'other'"):
        call_command("score_skills", "acme", "other", "a.csv")
    with pytest.raises(CommandError, match="no organization 'other'"):
        call_command("score_skills", "other", "support", "a.csv")
