"""What a thread should do, written from the documented rules and sharing no code with the engine.

It reads only the few words that the stateful test says. It is told which messages look like a late
or repeated secret, since `test_secrets.py` covers that, and knows only what follows from it.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from unittest.mock import ANY

TIMEOUT_MINUTES = 60
OPTIONAL = ["s0", "s1", "s2", "s3", "s4"]  # of the tool's arguments
RANKING = ["alpha", "weather", "beta"]  # a skill's slug is its keyword
STATUSES = {
    None: "in_progress",
    **dict.fromkeys(["finished", "transferred"], "completed"),
    **dict.fromkeys(["cancelled", "escalated", "switched", "expired", "stopped"], "abandoned"),
    **dict.fromkeys(
        ["attempts_exhausted", "tool_failed", "condition_failed", "step_limit"], "failed"
    ),
    **dict.fromkeys(["interrupted", "broken_definition"], "failed"),
}


@dataclass
class Run:
    slug: str
    version: int
    definition: dict
    context: dict
    data: dict
    given: set
    step: dict | None = None
    visits: Counter = field(default_factory=Counter)
    attempts: int = 0
    detours: int = 0
    has_acted: bool = False
    idle_minutes: int = 0
    end_reason: str | None = None

    def lookup(self, path):
        value = {"context": self.context, **self.data}
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def options(self):
        """What each button of the open question stores."""
        if source := self.step["input_validation"].get("options_from"):
            return {item["sku"]: item for item in self.lookup(source["path"]) or []}
        fixed = {"yes_no": {"yes": True, "no": False}, "colour": {"red": "red", "cancel": "cancel"}}
        return fixed.get(self.step["name"], {})

    def read(self, text):
        match self.step["name"]:
            case "text":
                return text or None
            case "number":
                return 7 if text == "7" else None
            case "code":
                return text if re.fullmatch("[0-9]{6}", text) else None
        return self.options.get(text)


@dataclass
class Turn:
    text: str
    context: dict
    answer_call: object  # from the call's number and arguments to what is stored; None: no answer
    action: str = "end"
    transfer_code: str | None = None
    guided: bool = False
    said: list = field(default_factory=list)  # the first word of each message
    calls: list = field(default_factory=list)  # the arguments of each
    runs: list = field(default_factory=list)
    steps: int = 0
    is_private: bool = False
    is_stray: bool = False
    offer: str | None = None
    has_answered: bool = False  # a question, with its text or its button


class Reference:
    def __init__(self):
        self.live = {}  # by slug, the version and its definition
        self.run = None
        self.paused = []
        self.offer = None  # of the last turn
        self.secrets = set()  # codes that were given to a sensitive question

    def message(self, turn, **button):
        if self.run and self.run.step["sensitive"]:
            self._keep_secret(turn.text)
            turn.is_private = True
        self._take(turn, **button)
        self._conclude()

    def reply_to_offer(self, turn, is_yes):
        offer, run = self.offer, self._begin(turn)
        if offer == "person" and is_yes:
            self._escalate()
        elif offer == "person" and run:
            self._ask()
        elif offer == "person":  # its run has lapsed
            self._offer("resume") if self.paused else turn.said.append("offer_declined")
        elif not self.paused:
            turn.said.append("old_button")
        elif is_yes:
            self._resume(self.paused[-1])
        else:
            turn.said.append("cancelled")
            self._drop(self.paused[-1], "cancelled")
        self._conclude()

    def _take(self, turn, *, choice=None, is_reply=False, is_old=False):
        offer, run = self.offer, self._begin(turn)
        if "talk to a human" in turn.text or (run and self._fires(run.definition)):
            return self._escalate()
        if not run and offer == "resume" and self.paused and turn.text == "cancel":
            turn.said.append("cancelled")
            return self._drop(self.paused[-1], "cancelled")
        if not run and (choice is not None or is_reply):
            return turn.said.append("old_button")
        if not run:
            return self._route(self._matches())
        if is_old or (choice is not None and not run.options):
            return self._detour()
        if choice is not None:
            return self._answer(run.options.get(choice))
        if not turn.text.strip():
            return self._detour()
        if turn.text == "cancel" and "cancel" not in run.options:
            turn.said += ["cancelled", "already_done"] if run.has_acted else ["cancelled"]
            return self._end("cancelled")
        value = run.read(turn.text)
        takes_typing = run.step["name"] in ("text", "number") and not run.step["sensitive"]
        if value is not None and turn.is_stray and takes_typing:
            return self._detour("stray_secret")
        others = [slug for slug in self._matches() if slug != run.slug]
        if value is None and run.step["interruptible"] and others:
            return self._route(others)
        return self._answer(value)

    def start(self, turn, slug, data):
        if self._begin(turn):
            self._end("switched")
        self._start(slug, data)
        self._conclude()

    def _begin(self, turn):
        self.turn = turn
        for run in [*self.paused, *filter(None, [self.run])]:
            if run.idle_minutes >= (run.definition["timeout_minutes"] or TIMEOUT_MINUTES):
                self._drop(run, "expired")
            elif run.slug not in self.live:
                self._drop(run, "stopped")
        if self.run:
            self._wake(self.run)
        return self.run

    def _conclude(self):
        turn = self.turn
        last = turn.runs[-1] if turn.runs else None
        if turn.action == "transfer":
            for run in self.paused[::-1]:
                self._drop(run, "escalated")
            if last and last.end_reason:
                self._touch(last)
        elif last and last.end_reason not in (None, "expired", "stopped") and self.paused:
            self._offer("resume")
        self.offer = turn.offer

    def _touch(self, run):
        self.turn.runs = [*(each for each in self.turn.runs if each is not run), run]

    def _wake(self, run):
        run.context, run.idle_minutes = run.context | self.turn.context, 0
        self._touch(run)

    def _drop(self, run, reason):
        run.end_reason, self.run = reason, None if self.run is run else self.run
        self.paused = [each for each in self.paused if each is not run]
        self._touch(run)

    def _resume(self, run):
        self.run, self.paused = run, [each for each in self.paused if each is not run]
        self._wake(run)
        self._ask()

    def _offer(self, offer):
        self.turn.said.append(f"offer_{offer}")
        self.turn.offer = offer

    def _detour(self, *words):
        """Whether the question was asked again, and no person offered."""
        self.run.detours = (self.run.detours + 1) % 5
        self.turn.action = "ask"
        self.turn.said += [*words, self.run.step["id"]] if self.run.detours else []
        return bool(self.run.detours or self._offer("person"))

    def _matches(self):
        return [slug for slug in RANKING if slug in self.live and slug in self.turn.text]

    def _fires(self, definition):
        return definition.get("escalation_rules") and "lawyer" in self.turn.text

    def _escalate(self):
        if self.run:
            self._end("escalated")
        self._hand_over("escalated", "handing_over")

    def _route(self, matches):
        if any(self._fires(self.live[slug][1]) for slug in matches):
            return self._escalate()
        if matches and matches[0] != "weather":
            if self.run:
                self.run.detours = 0
                self.run, self.paused = None, [*self.paused, self.run]
            paused = next((run for run in self.paused if run.slug == matches[0]), None)
            return self._resume(paused) if paused else self._start(matches[0], {})
        if not self.run or self._detour():
            self.turn.action, self.turn.guided = "generate", bool(matches)
        return None

    def _start(self, slug, data):
        if self.turn.is_private:
            self.turn.text = ""  # what may be a secret does not reach another run
        if len(self.paused) == 4:
            self._drop(self.paused[0], "switched")
        self.run = Run(slug, *self.live[slug], self.turn.context, dict(data), set(data))
        self.turn.runs.append(self.run)
        self._go_to(self.run.definition["steps"][0]["id"])

    def _go_to(self, step_id):
        run, turn = self.run, self.turn
        if step_id is None:
            turn.said = turn.said or ["finished"]
            return self._end("finished")
        turn.steps += 1
        if turn.steps == 21:
            return self._end("step_limit")
        step = run.step = next(each for each in run.definition["steps"] if each["id"] == step_id)
        run.visits[step_id] += 1
        run.attempts = run.detours = 0
        if run.visits[step_id] > (step.get("max_visits") or float("inf")):
            return self._fail("attempts_exhausted")
        match step["type"]:
            case "collect_input":
                return self._open_question()
            case "tool_call":
                return self._call()
            case "condition":
                return self._branch()
            case "transfer":
                self._end("transferred")
                return self._hand_over("transferred", "handing_over")
        turn.said += [step_id] if step["messages"] else []
        return self._go_to(step.get("next_step_id"))

    def _branch(self):
        for branch in self.run.step["branches"]:
            verdicts = (self._holds(**each) for each in branch["conditions"])
            verdict = next((each for each in verdicts if not each), True)
            if verdict is None:
                return self._fail("condition_failed")
            if verdict:
                return self._go_to(branch["next_step_id"])
        return self._go_to(self.run.step["default_next_step_id"])

    def _holds(self, field, operator, value):
        """None if it cannot be told."""
        found = self.run.lookup(field)
        if operator == "gt":
            return int(found) > value if re.fullmatch("[0-9]+", str(found)) else None
        is_equal = found in (7, "7") if value == 7 else found == value
        return is_equal == (operator == "eq")

    def _open_question(self):
        run, step = self.run, self.run.step
        if step["name"] == "item" and not run.options:
            return self._fail("broken_definition")
        paths = [*({step["id"]} & run.given), *step["prefill_from"]]
        for path in paths if run.visits[step["id"]] == 1 else []:
            found = self.turn.text.strip() if path == "message" else run.lookup(path)
            value = None if found is None else run.read(found)
            # These flows' questions cannot tell two values in one message apart.
            may_be_secret = self.turn.is_private or self.turn.is_stray
            is_spent = self.turn.has_answered or (may_be_secret and not step["sensitive"])
            if value is not None and not (path == "message" and is_spent):
                return self._answer(value, is_from_message=path == "message")
        return self._ask()

    def _ask(self):
        self.turn.said.append(self.run.step["id"])
        self.turn.action = "ask"

    def _answer(self, value, is_from_message=True):
        run, step = self.run, self.run.step
        if value is not None:
            if step["sensitive"]:
                self._keep_secret(value)
            run.data[step["id"]] = value
            self.turn.has_answered |= is_from_message
            return self._go_to(step["next_step_id"])
        run.attempts, run.detours = run.attempts + 1, 0
        if run.attempts == step["max_attempts"]:
            return self._fail("attempts_exhausted")
        self.turn.said.append("invalid_answer")
        return self._ask()

    def _call(self):
        run, step, turn = self.run, self.run.step, self.turn
        arguments = {name: run.lookup(path) for name, path in step["tool_input"].items()}
        if any(arguments[name] is None for name in arguments if name not in OPTIONAL):
            run.data[step["id"]] = {"error": ANY, "status": None, "body": None}
            return self._fail("tool_failed")
        arguments = {name: value for name, value in arguments.items() if value is not None}
        result = turn.answer_call(len(turn.calls), arguments)
        turn.calls.append(arguments)
        run.has_acted = True
        if result is None:
            return self._end("interrupted")
        run.data[step["id"]] = result
        if "error" in result:
            return self._fail("tool_failed")
        turn.said.append(step["id"])
        return self._go_to(step["next_step_id"])

    def _fail(self, reason):
        failure_step = self.run.step["on_failure_step_id"]
        return self._go_to(failure_step) if failure_step else self._end(reason)

    def _end(self, reason):
        self.run.end_reason, self.run = reason, None
        if STATUSES[reason] == "failed":
            self._hand_over(reason, "apology")

    def _hand_over(self, code, words):
        self.turn.said.append(words)
        self.turn.action, self.turn.transfer_code = "transfer", code

    def _keep_secret(self, value):
        self.secrets.update(re.findall("[0-9]{6,}", str(value)))
