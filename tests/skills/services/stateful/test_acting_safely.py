"""However a customer talks, a tool that changes something runs once, on values that they saw.

The flows only lead forward, so a second call of a step can come only from the engine. Every value
that is typed is new, so a call's arguments say which message they came from.

For a longer run:  EXAMPLES=2000 pytest -s tests/skills/services/stateful
"""

import os
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, pairwise
from uuid import UUID

from hypothesis import HealthCheck, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from executions.runtime.responses import TurnResponse
from skills.services import turn
from skills.services.flow import waits
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import ToolResult
from skills.services.message import Message
from tests.definitions import ask, call, flow, guidance, when
from tests.skills.services.chat import NOW, catalog_with
from tests.skills.services.stateful.stored_thread import stored_and_read, taken_over

EXAMPLES = int(os.environ.get("EXAMPLES", 40))
VALIDATIONS = {
    "guests": {"type": "number"},
    "nights": {"type": "number"},
    "day": {"type": "date"},
    "order": {"regex": "[0-9]{8}", "extract": True},
    "email": {"type": "email"},
}
SENTENCES = {"guests": "{} guests", "nights": "{} nights", "day": "on {}", "order": "order {}"}
KEYS = st.sampled_from(list(VALIDATIONS))
DETOURS = ["go back", "hang on", "thanks", "weather?", "say that again", "", "no, that's wrong"]
seen = Counter()


def _flow(slug, keys, random, callee=None):
    steps, asked = [], []
    for number, key in enumerate(keys):
        steps.append(ask(key, validation=VALIDATIONS[key], max_attempts=9, remember=number == 0))
        asked.append(key)
        for kind in ("look", "confirm", "call", "act"):
            is_last_chance = kind == "act" and key == keys[-1]
            if is_last_chance or random.random() < 0.3:
                steps += _steps(kind, f"{slug}-{kind}{number}", asked, callee)
    for step, following in pairwise(steps):
        (step["branches"][0] if "branches" in step else step)["next_step_id"] = following["id"]
    return flow(slug, *steps)


def _steps(kind, id, asked, callee):
    arguments = {key: key for key in asked}
    if kind == "confirm":
        fork = {"id": f"{id}-fork", "type": "condition"}
        branch = {"conditions": [when(id, "eq", True)]}
        return [
            ask(id, validation={"type": "yes_no"}, max_attempts=9),
            fork | {"branches": [branch]},
        ]
    if kind == "call":
        step = {"id": id, "type": "call_flow", "skill": callee, "result_key": id}
        return [step | {"input": {"given": asked[0]}}] if callee else []
    return [call(id, kind, arguments=arguments | {"step": {"value": id}})]


class Conversation(RuleBasedStateMachine):
    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        keys = random.sample(list(VALIDATIONS), len(VALIDATIONS))
        skills = {
            "alpha": _flow("alpha", keys[:3], random, "shared"),
            "beta": _flow("beta", keys[1:3], random),
            "shared": _flow("shared", keys[3:], random),
            "weather": guidance("weather"),
        }
        note(skills)
        catalog = catalog_with(skills, tools=["look", "act"], escalation_rules=[])
        ids = {id: str(UUID(int=number)) for number, id in enumerate(catalog.skills, 1)}
        live = [
            replace(each, id=ids[id], version_id=ids[id]) for id, each in catalog.skills.items()
        ]
        tools = [replace(each, read_only=each.name == "look") for each in catalog.tools.values()]
        self.catalog = catalog.build(catalog.settings, live, tools)
        self.state, self.last, self.numbers = ThreadState(), None, count(21)
        self.calls = set()
        self.asked = set()  # values that were given in reply to their own question
        self.replies = self.agreed_to = ""  # all that was said, and all that came before a yes
        self._say("alpha")

    @invariant()
    def keep_a_flow_going(self):
        if self.last.abstain or self.last.transfer:
            self._say("alpha")

    @rule(times=st.integers(1, 6))
    def answer(self, times):
        for _ in range(times):
            if key := self._open_key():
                self._say(self._value(key, is_asked=True))
            elif choices := self.last.messages and self.last.messages[-1].choices:
                self._say(choices[0].label)

    @rule(key=KEYS, other=KEYS)
    def say_more_than_was_asked(self, key, other):
        self._say(f"{self._sentence(key)} and {self._sentence(other)}")

    @rule(slug=st.sampled_from(["alpha", "beta"]), keys=st.lists(KEYS, max_size=3, unique=True))
    def ask_for_a_flow(self, slug, keys):
        self._say(", ".join([slug, *map(self._sentence, keys)]))

    @rule(key=KEYS, lead=st.sampled_from(["no, ", "yes, but ", "sorry, I meant ", "make it "]))
    def correct(self, key, lead):
        is_bare = lead == "make it "
        is_asked = self._open_key() is not None and is_bare
        self._say(lead + (self._value(key, is_asked=is_asked) if is_bare else self._sentence(key)))

    @rule(key=KEYS)
    def call_an_answer_wrong(self, key):
        self._say(f"the {key} is wrong")

    @rule(data=st.data())
    def press_a_button(self, data):
        if choices := self.last.messages and self.last.messages[-1].choices:
            choice = data.draw(st.sampled_from(choices))
            self._say(choice.label, choice=choice.value, in_reply_to=self.last.question_id)

    @rule(text=st.sampled_from(DETOURS))
    def digress(self, text):
        self._say(text)

    @rule(text=st.sampled_from(["zebra " * 500, "{{order}} \u202e%s ((", "؟" * 99, "🙂\n\n🙂"]))
    def say_something_odd(self, text):
        before, attempts = self._answers(), self.state.run.attempts if self.state.run else 0
        self._say(text)
        assert self._answers() == before or attempts == 8

    def _open_key(self):
        asked = self.last.messages[-1].text.removesuffix("?") if self.last.messages else None
        return asked if asked in VALIDATIONS else None

    def _value(self, key, *, is_asked):
        number = next(self.numbers)
        day = NOW.date() + timedelta(number)
        value = {"day": day.isoformat(), "order": f"{number:08}", "email": f"a{number}@example.com"}
        value = value.get(key, number)
        if is_asked:
            self.asked.add(value)
        return str(value)

    def _sentence(self, key):
        run = self.state.run
        is_asked = bool(run and run.question and run.question.input_key == key)
        return SENTENCES.get(key, "{}").format(self._value(key, is_asked=is_asked))

    def _answers(self):
        runs = filter(None, [*self.state.paused, self.state.run])
        return {run.id: run.data | run.pending for run in runs}

    def _say(self, text, **button):
        note(f"> {text[:80]}")
        if text.lower() == "yes":
            self.agreed_to = self.replies
        message, id = Message(text=text, **button), UUID(int=next(self.numbers))
        outcome = turn.decide(self.catalog, self.state, message, NOW, id)
        while made := outcome.wait:
            if made.name == "act":
                self._check(made.arguments, outcome)
            # Every other call is finished by another worker, and every fifth fails.
            number = next(self.numbers)
            outcome = taken_over(outcome, self.catalog) if number % 2 else outcome
            outcome = waits.take_result(
                outcome, ToolResult({}, error=None if number % 5 else "No.")
            )
        self.last = TurnResponse.of(outcome, "t")
        note(f"< {self.last.reply}")
        assert self.last.reply or self.last.action == "generate"
        self.replies += self.last.reply
        self.state = stored_and_read(outcome.state, self.catalog)
        seen.update(getattr(event, "kind", event.type) for event in outcome.events)

    def _check(self, arguments, outcome):
        run = outcome.run
        caller = next((each for each in outcome.paused if each.id == run.caller_id), None)
        once = (caller.id, caller.step_id) if caller else run.id, arguments["step"]
        assert once not in self.calls, "it ran twice"
        self.calls.add(once)
        for key, value in arguments.items():
            if key != "step" and value not in self.asked:
                day = date.fromisoformat(value) if key == "day" else None
                words = f"{day:%B} {day.day}, {day.year}" if day else f"{key}: {value}"
                assert words in self.agreed_to, "the customer has not agreed to it"
                seen.update(["acted on an unasked value"])


def test_a_tool_that_changes_something_runs_once_on_values_that_the_customer_saw():
    limits = settings(
        max_examples=EXAMPLES, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Conversation, settings=limits)
    print(dict(seen))
    wanted = {
        "acted on an unasked value",
        "went_back",
        "correction_refused",
        "confirm",
        "which",
        "run_resumed",
    }
    assert wanted <= set(seen), "the generated conversations are too alike"
