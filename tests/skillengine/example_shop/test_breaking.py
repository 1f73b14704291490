"""Breaks the shop's flows at every place. Each saved conversation through that place must fail.

A wrong exit may lead to the same hand-over by another way. Such a break is excused only where
the customer, the agent and the tools get exactly what they did. `pytest -s` prints the counts.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from uuid import UUID

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string

from skillengine import example_shop
from skills.services import events, turn
from skills.services.definition import Definition
from skills.services.flow import waits
from skills.services.flow.run_events import run_ids
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import BoundTool, ToolResult
from skills.services.message import Message
from skills.services.saved_tests.coverage import coverage_of
from skills.services.saved_tests.judging import failures_of
from skills.services.saved_tests.playing import ObservedTurn, outcomes_of
from skills.services.saved_tests.recording import RecordedTurn, record_turns
from skills.services.saved_tests.spec import THREAD, Script
from skills.services.validation.parsing import parse
from tests.skillengine.example_shop.breaks import breaks_of
from tests.skills.services.chat import catalog_with

FOLDER = Path(example_shop.__file__).parent
SHOP = json.loads((FOLDER / "shop.json").read_bytes())
SKILLS = {file.stem: json.loads(file.read_bytes()) for file in sorted(FOLDER.glob("skills/*"))}
FLOWS = {slug: skill for slug, skill in SKILLS.items() if skill.get("steps")}
TOOLS = {tool["name"]: tool for tool in SHOP["tools"]}

SHIPPED, PACKED, DELIVERED, OLD = "12345678", "23456789", "34567890", "45678901"
UNKNOWN, PHONE, CODE = "99999999", "+14155550123", "321055"
_NEXT_WEEK = date.today() + timedelta(7 - date.today().weekday())
TUESDAY, WEDNESDAY, SUNDAY = (str(_NEXT_WEEK + timedelta(days)) for days in (1, 2, 6))
WRONG = ["zzz"] * 3
# The number is the first question, and is acted on at once, so the engine never names it.
NEVER_SAID = ("ask_phone.label",)


@dataclass(frozen=True)
class Tool:
    """From here on, the tool fails or gives this result."""

    name: str
    result: object = None


# By the flow that is started. A tuple is a pressed button, and "again" starts the flow anew.
CONVERSATIONS = {
    "order-status": [
        [SHIPPED, "again"], [PACKED], [DELIVERED], [UNKNOWN], WRONG, ["I don't know"],
        [Tool("order_lookup"), SHIPPED],
        [Tool("order_lookup", {"found": True, "status": "lost"}), SHIPPED],
    ],
    "cancel-order": [
        [PACKED, ("yes",)], [PACKED, ("no",), "again"], [SHIPPED], [UNKNOWN], WRONG,
        ["I don't know"], [PACKED, *WRONG], [PACKED, Tool("cancel_order"), ("yes",)],
    ],
    "return-item": [
        [DELIVERED, ("MUG-04",), ("yes",)], [DELIVERED, ("BLK-07",), ("yes",)],
        [DELIVERED, ("MUG-04",), "actually the blanket", ("no",)], [SHIPPED], [OLD], WRONG,
        [DELIVERED, *WRONG], [DELIVERED, ("MUG-04",), *WRONG],
        [DELIVERED, ("MUG-04",), Tool("create_return"), ("yes",)],
    ],
    "book-visit": [
        [TUESDAY, ("10:00",), ("yes",)], [TUESDAY, ("10:00",), "actually 4 pm", ("no",)],
        [TUESDAY, f"actually {WEDNESDAY}"], [SUNDAY], WRONG, [TUESDAY, *WRONG],
        [TUESDAY, ("10:00",), *WRONG], [Tool("free_slots"), TUESDAY],
        [TUESDAY, ("10:00",), Tool("book_slot"), ("yes",)],
    ],
    "damaged-item": [
        [("refund",), "zzz", "a@example.com", "again", ("refund",)],
        [("refund",), "actually a replacement"],
    ],
    # Saving stops before the code, so these are as an operator would write and accept them.
    "verify-phone": [
        [PHONE, "000000", CODE], WRONG, [PHONE, *WRONG], [Tool("send_code"), PHONE],
        [PHONE, Tool("check_code"), CODE],
    ],
}  # fmt: skip


@dataclass
class Visit:
    """What one saved conversation did in one flow."""

    script: Script
    language: str
    steps: set
    exits: set
    words: dict = field(default_factory=dict)  # by step
    words_anywhere: str = ""


@cache
def shop():
    catalog = catalog_with(FLOWS, tools=list(TOOLS))
    tools = {
        name: BoundTool(name, "", tool.get("parameters"), read_only=tool.get("read_only", False))
        for name, tool in TOOLS.items()
    }
    return replace(catalog, tools=tools), timezone.now()


def perform(call, unusual):
    if call.name not in unusual:
        function = import_string(example_shop.PYTHON_TOOLS[TOOLS[call.name]["function"]])
        return ToolResult(function(call.arguments), 200)
    result = unusual[call.name]
    return ToolResult(result, 200) if result else ToolResult(status=500, error="It is down.")


def talk(slug, conversation, language):
    """Each turn as it is recorded, with its outcome."""
    (catalog, now), state, unusual = shop(), ThreadState(name=THREAD), {}
    for number, said in enumerate(["again", *conversation]):
        if isinstance(said, Tool):
            unusual[said.name] = said.result
            continue
        is_start = said == "again"
        sent = {"text": "", "choice": said[0]} if isinstance(said, tuple) else {"text": said}
        sent |= {"language": language} | ({"text": ""} if is_start else {})
        scene = catalog, state, Message(**sent), now, UUID(int=number)
        if is_start:
            sent["start"] = {"skill": slug}
            outcome = turn.start(*scene, slug=slug, data={}, replace_run=True)
        else:
            outcome = turn.decide(*scene)
        while outcome.wait:
            outcome = waits.take_result(outcome, perform(outcome.wait, unusual))
        state = outcome.state
        yield RecordedTurn(sent, now, outcome.events, ObservedTurn.of(outcome, catalog)), outcome


def words_in(flow, outcomes):
    """By the step that the flow was at, what was said, shown on buttons, or told to an agent."""
    words, step_id = defaultdict(str), None
    for outcome in outcomes:
        ours = {run.id for run in outcome.runs if run.skill.id == flow.id}
        owners = run_ids(outcome.events, outcome.run.id if outcome.run else "")
        for event, owner in zip(outcome.events, owners, strict=True):
            match event:
                case events.StepEntered() | events.ToolAnswered() if owner in ours:
                    step_id = event.step_id
                case events.Said() if owner in ours:
                    words[step_id] += " ".join([event.text, *(c.label for c in event.choices)])
                case events.HandedOver() if owner in ours:
                    words[step_id] += event.transfer.reason
    return words


@cache
def visits():
    """By slug."""
    (catalog, now), found = shop(), defaultdict(list)
    for slug, conversations in CONVERSATIONS.items():
        for conversation in conversations:
            for language in ("en", "ar"):
                turns, outcomes = zip(*talk(slug, conversation, language), strict=True)
                script = parse(Script, {"turns": record_turns(turns).turns})
                assert len(script.turns) == len(turns)
                assert failures_of(script, catalog, now) == []
                flows = {run.skill.slug: run.skill for each in outcomes for run in each.runs}
                for flow in flows.values():
                    went = coverage_of(flow, [script], catalog, catalog, now)
                    words = words_in(flow, outcomes)
                    found[flow.slug].append(
                        Visit(
                            script,
                            language,
                            went.steps,
                            went.exits,
                            words,
                            " ".join(words.values()),
                        )
                    )
    return found


def seen_from_outside(script, catalog):
    outside = (events.Said, events.HandedOver, events.ToolCalled)
    return [
        [outcome.action]
        + [e.model_dump(exclude={"call_id"}) for e in outcome.events if isinstance(e, outside)]
        for outcome in outcomes_of(script, catalog, shop()[1])
    ]


@pytest.mark.parametrize("slug", FLOWS)
def test_each_saved_conversation_through_a_broken_place_fails(slug):
    catalog, now = shop()
    flow = next(skill for skill in catalog.skills.values() if skill.slug == slug)
    kinds, plays, excused, faults = Counter(), 0, 0, []
    for each in breaks_of(flow.definition):
        if each.name.startswith(NEVER_SAID):
            continue
        broken = replace(flow, definition=parse(Definition, each.flow))
        after = replace(catalog, skills={**catalog.skills, flow.id: broken})
        through = [
            v for v in visits()[slug] if v.language == each.language and each.is_passed_by(v)
        ]
        if not through:
            faults.append(f"No conversation reaches {each.name}")
        for script in (v.script for v in through if not failures_of(v.script, after, now)):
            is_same = seen_from_outside(script, after) == seen_from_outside(script, catalog)
            if is_same and each.kind == "branch":
                excused += 1
            else:
                faults.append(f"A conversation still passes with {each.name}")
        kinds[each.kind] += 1
        plays += len(through)
    print(f"{slug}: {kinds.total()} breaks, {plays} plays, {excused} excused: {dict(kinds)}")
    assert kinds
    assert not faults, "\n".join(faults)
