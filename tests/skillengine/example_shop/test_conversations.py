"""Plays each `<language>/<name>.toml` against the example shop, through the API.

The clock stands at `NOW`, a Wednesday. In a `[[turn]]` the customer either types (`say`) or
presses the button with a label (`press`), of the last turn or of turn number `of_turn`. The reply
must hold `reply`, the collected data must hold `data`, and any other key must equal what `seen`
gives. A file's `secrets` may be in no response and nowhere in the history.
"""

import json
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.utils import timezone

from tests.example_shop import open_shop

NOW = datetime(2027, 3, 10, 9, tzinfo=UTC)
FILES = sorted(Path(__file__).parent.glob("*/*.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_conversation(db, model, monkeypatch, file):
    shop = open_shop()
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    conversation = tomllib.loads(file.read_text(encoding="utf-8"))
    answers = []
    for number, turn in enumerate(conversation.pop("turn"), 1):
        if "press" in turn:
            answer = press(shop, turn.pop("press"), answers[turn.pop("of_turn", number - 1) - 1])
        else:
            answer = shop.say(turn.pop("say"))
        answers.append(answer)
        where = f"turn {number}: {answer['reply']}"
        assert answer["language"] == file.parent.name, where
        assert turn.pop("reply", "") in answer["reply"], where
        collected = (answer["execution"] or {}).get("collected_data", {})
        assert turn.pop("data", {}).items() <= collected.items(), where
        assert {key: seen(answer)[key] for key in turn} == turn, where

    history = [shop.ok("get", f"../../{route}/") for route in ("turns", "executions")]
    for secret in conversation.pop("secrets", []):
        assert secret not in json.dumps([answers, history], ensure_ascii=False)
    assert not conversation, "unknown keys"


def press(shop, label, question):
    values = {choice["label"]: choice["value"] for choice in question["messages"][-1]["choices"]}
    return shop.say(label, choice=values[label], in_reply_to=question["question_id"])


def seen(answer):
    execution = answer["execution"] or {}
    return {
        "action": answer["action"],
        "skill": execution.get("skill"),
        "step": execution.get("current_step_id"),
        "choices": [choice["label"] for said in answer["messages"] for choice in said["choices"]],
        "guidance": [match["skill"] for match in answer["matches"] if match["kind"] == "guidance"],
        "transfer": {key: value for key, value in (answer["transfer"] or {}).items() if value},
        "offer": answer["offer"],
        "clarifying": answer["clarifying"],
    }
