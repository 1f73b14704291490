"""Scripted conversations, with corrections, a shared sub-flow and model calls.

Two flows ask for an item, have the same sub-flow ask for a code, and call a tool after a yes. The
meaning of a message depends on those before it, so a `Script` follows the state by itself, and
gives each message with what must hold after its turn.
"""

import itertools
import random

from benchmarks.faults.flows import ORDER
from benchmarks.faults.ledger import Cue, Json

BOOKING = "booking"
FLOWS, SHARED, ADVICE = ("book", "reserve"), "address", "advice"  # slugs and keywords
ITEM, CODE, CONFIRM = "item", "code", "confirm"
VAGUE, REWIND = "kindly", "rewind"  # words that only the model understands
DECIDE, GENERATE = "decide", "generate"
MODEL_SECONDS = 10

_PREFIXES = {ITEM: "ITM", CODE: "ZIP"}
_PROMPTS = {
    ITEM: "Which item?",
    CODE: "Which code?",
    CONFIRM: "Is it {{item}} to {{address.code}}?",
    None: "Sent {{item}} to {{address.code}}.",
}
_numbers = itertools.count(1)


def definitions() -> dict[str, Json]:
    """By slug, in an order in which they can be published."""
    end = {"id": "end", "type": "end"}
    inner = {"id": CODE, "type": "call_flow", "skill": SHARED, "result_key": SHARED}
    call = {"id": "call", "type": "tool_call", "tool_name": ORDER, "on_failure_step_id": "end"}
    steps = [
        _ask(ITEM, CODE),
        inner | {"next_step_id": CONFIRM},
        _ask(CONFIRM, "call"),
        call | {"tool_input": {"visit": ITEM, CODE: f"{SHARED}.{CODE}"}, "next_step_id": "end"},
        end | {"messages": _PROMPTS[None]},
    ]
    flow = {"description": VAGUE, "steps": steps}  # so that the model is offered it
    return {
        SHARED: {"name": SHARED, "steps": [_ask(CODE, "end"), end]},
        ADVICE: {"name": ADVICE, "trigger": {"keywords": [ADVICE]}, "instructions": "Be kind."},
        **{name: {"name": name, "trigger": {"keywords": [name]}} | flow for name in FLOWS},
    }


def _ask(key: str, then: str) -> Json:
    validation = {"regex": f"{_PREFIXES[key]}[0-9]+"} if key in _PREFIXES else {"type": "yes_no"}
    question = {"input_key": key, "label": key, "input_prompt": _PROMPTS[key]}
    question |= {"id": key, "type": "collect_input", "next_step_id": then}
    return {**question, "input_validation": validation, "interruptible": True}


class Script:
    """One thread's. Each method gives the customer's next message."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._flow, self._values = "", dict[str, str]()
        self._question: str | None = None
        self._has_strayed = False

    def any(self) -> Cue:
        """It never strays twice in a row, so that the engine has no cause to offer a person."""
        if self._question and not self._has_strayed and self._chance.random() < 0.6:
            corrections = [self.correct, self.correct, self.go_back] * (self._question != ITEM)
            return self._chance.choice([self.ask_aside, *corrections])()
        return self.answer() if self._question else self.open()

    def open(self) -> Cue:
        self._flow, self._values, self._question = self._chance.choice(FLOWS), {}, ITEM
        if self._chance.random() < 0.25:
            return self._cue(f"{VAGUE} {FLOWS.index(self._flow)}x{next(_numbers)}", model=DECIDE)
        return self._cue(f"{self._flow} {next(_numbers)}")

    def answer(self) -> Cue:
        if self._question == CONFIRM:
            self._question = None
            return self._cue("yes")
        assert self._question
        value = self._new_value(self._question)
        self._question = CODE if self._question == ITEM else CONFIRM
        return self._cue(value, enters_shared_flow=self._question == CODE)

    def correct(self) -> Cue:
        """The rules read it, and the same question is open afterwards."""
        value = self._new_value(self._chance.choice(list(self._values)))
        return self._cue(f"sorry, I meant {value}", is_correction=True, enters_shared_flow=True)

    def go_back(self) -> Cue:
        """The model reads it. Taken twice, it would go back two questions."""
        self._question = CODE if self._question == CONFIRM else ITEM
        del self._values[self._question]
        text, is_inside = f"{REWIND} {next(_numbers)}", self._question == CODE
        return self._cue(text, DECIDE, is_correction=True, enters_shared_flow=is_inside)

    def ask_aside(self) -> Cue:
        """The model writes the reply, and nothing changes."""
        return self._cue(f"{ADVICE} {next(_numbers)}", model=GENERATE)

    def _new_value(self, key: str) -> str:
        self._values[key] = f"{_PREFIXES[key]}{next(_numbers)}"
        return self._values[key]

    def _cue(self, text: str, model: str | None = None, **effects: bool) -> Cue:
        self._has_strayed = model == GENERATE or "is_correction" in effects
        item, code = self._values.get(ITEM), self._values.get(CODE)
        words = _PROMPTS[self._question].replace("{{item}}", str(item))
        words = words.replace("{{address.code}}", str(code))
        return Cue(text, self._flow, self._question, words, item, code, model, **effects)
