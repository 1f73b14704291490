"""Whatever happens on a thread, over generated flows, the engine does as the reference does.

For a longer run:  EXAMPLES=2000 pytest -s tests/skills/services/stateful
"""

import os
import re
from collections import Counter
from datetime import timedelta
from itertools import count, product
from typing import get_args
from uuid import NAMESPACE_OID, uuid5

from hypothesis import HealthCheck, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from executions.runtime.responses import TurnResponse
from skills.services import turn
from skills.services.catalog import Catalog, LiveSkill
from skills.services.checks import check
from skills.services.flow import waits
from skills.services.flow.phrases import PHRASES
from skills.services.flow.run import EndReason
from skills.services.flow.secret_memory import secrets_in
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import BoundTool, ToolResult
from skills.services.message import Message
from skills.services.settings import SpecialistSettings
from skills.services.text.masking import MASK
from skills.services.validation.parsing import parse
from tests.definitions import guidance
from tests.skills.services.chat import NOW
from tests.skills.services.stateful.flows import flows
from tests.skills.services.stateful.reference import (
    OPTIONAL,
    RANKING,
    STATUSES,
    TIMEOUT_MINUTES,
    Reference,
    Turn,
)
from tests.skills.services.stateful.stored_thread import (
    everything_kept,
    stored_and_read,
    taken_over,
)

EXAMPLES = int(os.environ.get("EXAMPLES", 100))
SETTINGS = parse(
    SpecialistSettings,
    {
        "prompt_assembler_enabled": True,
        "region": "US",
        "time_zone": "UTC",
        "flow_timeout_minutes": TIMEOUT_MINUTES,
        "tools": ["tool"],
        "phrases": {name: name for name in PHRASES},
    },
)
TOOL = BoundTool("tool", "", {"properties": {name: {} for name in OPTIONAL}})
ITEMS = [{"sku": "kettle", "price": 30}, {"sku": "lamp", "price": 20}]
VALID = {
    "text": ["parcel", "beta", "7"],
    "number": ["7"],
    "code": ["<code>"],
    "yes_no": ["yes", "no"],
    "colour": ["red", "cancel"],
    "item": ["kettle", "lamp"],
}
SLUGS = st.sampled_from(["alpha", "beta"])
# What comes with a message: the host's context, and how each of the turn's tool calls will end.
ENDINGS = ["ok", "failed", "no items", "resumed", "interrupted"]
CIRCUMSTANCES = st.sampled_from(
    list(product(["none", "valid", "invalid"], product(ENDINGS, repeat=2)))
)
in_a_flow = precondition(lambda self: self.reference.run and not self.reference.offer)
seen = Counter()


def id_of(name):
    return uuid5(NAMESPACE_OID, str(name))


class Thread(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.reference, self.state, self.now = Reference(), ThreadState(), NOW
        self.live, self.numbers = {}, count(1)
        self.ids = {}  # of every visit to a question
        self.call_ids = set()
        self.question_id = None

    @initialize(alpha=flows("alpha"), beta=flows("beta"), given=CIRCUMSTANCES)
    def begin(self, alpha, beta, given):
        for slug, data in {"alpha": alpha, "beta": beta, "weather": guidance("weather")}.items():
            self._publish(slug, data)
        self._send("alpha", given)

    @rule(data=st.data(), slug=SLUGS)
    def publish(self, data, slug):
        self._publish(slug, data.draw(flows(slug)))

    @precondition(lambda self: len(self.live) == len(RANKING))
    @rule(slug=st.sampled_from(RANKING))
    def unpublish(self, slug):
        del self.live[slug], self.reference.live[slug]

    @in_a_flow
    @rule(minutes=st.sampled_from([60, 10, 9, 59]))
    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)
        for run in [*self.reference.paused, self.reference.run]:
            run.idle_minutes += minutes

    @rule(slug=SLUGS, more=st.sampled_from(["", "", " weather", " lawyer"]), given=CIRCUMSTANCES)
    def ask_for_a_flow(self, slug, more, given):
        self._send(slug + more, given)

    @rule(data=st.data(), slug=SLUGS, given=CIRCUMSTANCES)
    def be_started_by_the_host(self, data, slug, given):
        if slug not in self.live:
            return
        steps = self.reference.live[slug][1]["steps"]
        asking = [step for step in steps if "input_key" in step and data.draw(st.booleans())]
        known = {step["id"]: self._coded(VALID[step["name"]][0]) for step in asking}
        expected = self._expecting("", given)
        self.reference.start(expected, slug, known)
        options = {"slug": slug, "data": known, "replace_run": True}
        self._take(expected, given, {"text": ""}, turn.start, **options)

    @in_a_flow
    @rule(data=st.data(), times=st.integers(1, 4), given=CIRCUMSTANCES)
    def answer(self, data, times, given):
        for _ in range(times):
            if (run := self.reference.run) and not self.reference.offer:
                text = self._coded(data.draw(st.sampled_from(VALID[run.step["name"]])))
                self._send(
                    text, given, in_reply_to=data.draw(st.sampled_from([None, self.question_id]))
                )

    @in_a_flow
    @rule(times=st.integers(1, 3), given=CIRCUMSTANCES)
    def answer_wrongly(self, times, given):
        for _ in range(times):
            is_secret = self.reference.run and self.reference.run.step["name"] == "code"
            self._send(self._coded("<code>0") if is_secret else "zebra", given)

    @in_a_flow
    @rule(data=st.data(), given=CIRCUMSTANCES)
    def press_a_button(self, data, given):
        choice = data.draw(st.sampled_from([*self.reference.run.options, "zebra"]))
        self._send(choice, given, choice=choice, in_reply_to=self.question_id)

    @in_a_flow
    @rule(given=CIRCUMSTANCES)
    def reply_to_an_old_question(self, given):
        """With what would be a valid answer to the open one."""
        run = self.reference.run
        old = next((id for id in reversed(self.ids.values()) if id != self.question_id), "old")
        text = self._coded(VALID[run.step["name"]][0])
        self._send(text, given, choice=text if run.options else None, in_reply_to=old)

    @rule(text=st.sampled_from(["weather", "", " ", "zebra"]), given=CIRCUMSTANCES)
    def digress(self, text, given):
        self._send(text, given)

    @in_a_flow
    @rule(text=st.sampled_from(["cancel", "talk to a human", "lawyer"]), given=CIRCUMSTANCES)
    def leave(self, text, given):
        self._send(text, given)

    @precondition(lambda self: self.reference.offer)
    @rule(text=st.sampled_from(["yes", "no", "no"]), is_button=st.booleans(), given=CIRCUMSTANCES)
    def reply_to_an_offer(self, text, is_button, given):
        expected = self._expecting(text, given)
        self.reference.reply_to_offer(expected, text == "yes")
        button = {"choice": text, "in_reply_to": self.question_id} if is_button else {}
        self._take(expected, given, {"text": text, **button}, turn.decide)

    def _publish(self, slug, data):
        note(f"{slug}: {data}")
        report = check(data | {"priority": RANKING.index(slug)}, SETTINGS)
        assert not report.errors
        version = next(self.numbers)
        skill_id, version_id = str(id_of(slug)), str(id_of(version))
        self.live[slug] = LiveSkill(
            skill_id, slug, version, version_id, report.definition, self.now
        )
        self.reference.live[slug] = version, data

    def _coded(self, text):
        return text.replace("<code>", str(730_000 + next(self.numbers)))

    def _expecting(self, text, given):
        valid = {kind: self._coded(texts[0]) for kind, texts in VALID.items()} | {"items": ITEMS}
        invalid = dict.fromkeys(VALID, "zebra") | {"items": []}
        context = {"none": {}, "valid": valid, "invalid": invalid}[given[0]]

        def stored(number, arguments):
            result = _result(_ending(given, number), arguments)
            return result and result.value

        return Turn(text, context, stored)

    def _send(self, text, given, **fields):
        expected = self._expecting(text, given)
        expected.is_stray = bool(secrets_in(Message(text=text), self.state).strays)
        is_old = fields.get("in_reply_to") not in (None, self.question_id)
        button = {"choice": fields.get("choice"), "is_reply": bool(fields.get("in_reply_to"))}
        self.reference.message(expected, **button, is_old=is_old)
        self._take(expected, given, {"text": text, **fields}, turn.decide)

    def _take(self, expected, given, fields, decide, **options):
        catalog = Catalog.build(SETTINGS, self.live.values(), [TOOL])
        message = parse(Message, fields | {"context": expected.context})
        arguments = catalog, self.state, message, self.now, id_of(next(self.numbers))
        outcome = decide(*arguments, **options)
        again = decide(*arguments, **options)
        assert (again.events, again.state) == (outcome.events, outcome.state), "deciding is pure"
        calls = []
        while True:
            self._check_secrecy(outcome)
            if not (call := outcome.wait):
                break
            ending = _ending(given, len(calls))
            calls.append(call.arguments)
            assert call.id not in self.call_ids
            self.call_ids.add(call.id)
            if ending in ("resumed", "interrupted"):
                outcome = taken_over(outcome, catalog)
                assert outcome.wait == call
            result = _result(ending, call.arguments)
            outcome = waits.take_result(outcome, result) if result else waits.interrupt(outcome)
        assert calls == expected.calls
        assert [run.end_reason for run in outcome.runs] == [run.end_reason for run in expected.runs]
        assert [run.skill.slug for run in outcome.paused] == [r.slug for r in self.reference.paused]
        self._check(outcome, expected)
        self.state = stored_and_read(outcome.state, catalog)
        seen.update(["turns", *(run.end_reason for run in outcome.runs)])

    def _check(self, outcome, expected):
        answer = TurnResponse.of(outcome, "t")
        assert (answer.action, answer.degraded) == (expected.action, False)
        assert (answer.transfer and answer.transfer.code) == expected.transfer_code
        assert bool(answer.source_refs) == expected.guided
        assert answer.abstain == (answer.action == "generate" and not expected.guided)
        assert answer.reply or answer.action == "generate", "nobody is left without an answer"
        said = [message.text.split()[0] for message in answer.messages]
        if expected.transfer_code == "step_limit":  # a loop's repeats may be left out
            assert (set(said), said[-1]) == (set(expected.said), "apology")
        else:
            assert said == expected.said
        self.question_id = answer.question_id
        assert (answer.question_id is None) == (self.reference.run is None and not expected.offer)
        assert answer.offer == expected.offer
        assert (answer.execution is None) == (not expected.runs)
        if expected.runs:
            self._check_run(answer, outcome.run.data, expected.runs[-1])

    def _check_run(self, answer, data, run):
        execution = answer.execution
        assert (execution.skill, execution.version) == (run.slug, run.version)
        assert (execution.status, execution.end_reason) == (
            STATUSES[run.end_reason],
            run.end_reason,
        )
        assert data == run.data
        for step in run.definition["steps"]:
            if step.get("sensitive") and step["id"] in data:
                assert execution.collected_data[step["id"]] == MASK
        if run.end_reason is None and not answer.offer:
            assert execution.current_step_id == run.step["id"]
            # A new context that lists a sensitive answer counts as the host quoting it.
            offered = zip(answer.messages[-1].choices, run.options, strict=True)
            assert all(choice.value == value or MASK in choice.value for choice, value in offered)
            visit = execution.id, run.step["id"], run.visits[run.step["id"]]
            assert self.ids.setdefault(visit, answer.question_id) == answer.question_id
            assert len(set(self.ids.values())) == len(self.ids), "each visit has its own id"

    def _check_secrecy(self, outcome):
        kept = set(re.findall(r"(?<![\w.-])[0-9]{6,}(?![\w-])", everything_kept(outcome)))
        assert not kept & self.reference.secrets


def _ending(given, number):
    return given[1][number % len(given[1])]


def _result(ending, arguments):
    """A tool that echoes what it is sent. None if its worker dies for good."""
    body = {"echo": arguments, "items": [] if ending == "no items" else ITEMS}
    if ending == "interrupted":
        return None
    return ToolResult(body, 500, "It failed.") if ending == "failed" else ToolResult(body, 200)


def test_the_engine_does_as_the_reference_does():
    limits = settings(
        max_examples=EXAMPLES, stateful_step_count=25, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Thread, settings=limits)
    print(dict(seen))
    assert len(set(get_args(EndReason)) - set(seen)) <= 2, "the generated runs are too alike"
