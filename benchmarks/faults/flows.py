"""The flows that are played.

Every message of `order` or `charge` both triggers it and answers any of its questions, so messages
may be taken in any order, and one that is applied twice or lost leaves a mark. The two differ in
their tools: that of `order` acts once for each call id, and that of `charge` on every request.

Each has a sub-flow ask its second question. That of `charge` then calls the tool, with its caller
paused, and `order` calls its own once the sub-flow has returned.
"""

from benchmarks.faults.ledger import Json

ORDER, CHARGE, HANG = "order", "charge", "hang"  # each is a flow's slug and keyword, and its tool
ECHO, RELAY = "echo", "relay"  # for channels: both repeat each message, and one calls a tool first
QUESTIONS = ("first", "second", "third")  # the tool is called between the last two
TOOL_SECONDS = {ORDER: 5, CHARGE: 5, HANG: 30}
SUB_FLOWS = {ORDER: "inside-order", CHARGE: "inside-charge"}
RESULT = "inner"  # the key of a sub-flow's data in its caller's
_EXITS = ("next_step_id", "on_failure_step_id")


def questionnaire(name: str, version: int) -> Json:
    first, second, third = QUESTIONS
    call = _call(name, visit=f"{RESULT}.{second}") | dict.fromkeys(_EXITS, third)
    after = [call] if name == ORDER else []
    inner = {"id": second, "type": "call_flow", "skill": SUB_FLOWS[name], "result_key": RESULT}
    inner["next_step_id"] = "call" if after else third
    end = {"id": "end", "type": "end", "messages": f"{mark(version)}done."}
    opening = _ask(first, second, mark(version))
    return _flow(name, opening, inner, *after, _ask(third, "end", mark(version)), end)


def sub_flow(name: str) -> Json:
    second = QUESTIONS[1]
    after = [_call(name, visit=second) | dict.fromkeys(_EXITS, "end")] if name == CHARGE else []
    steps = [_ask(second, "call" if after else "end"), *after, {"id": "end", "type": "end"}]
    return {"name": SUB_FLOWS[name], "steps": steps}


def hang() -> Json:
    return _flow(HANG, _call(HANG, visit="message"))


def echo(name: str) -> Json:
    call = [_call(ORDER, visit="message") | dict.fromkeys(_EXITS, "say")] if name == RELAY else []
    say = {"id": "say", "type": "message", "messages": "Got {{message}}", "next_step_id": "more"}
    return _flow(name, *call, say, _ask("more", "call" if call else "say"))


def echo_of(text: str) -> str:
    return f"Got {text}\n\nmore?"


def mark(version: int) -> str:
    """What each of that version's replies starts with."""
    return f"Version {version}: "


def _ask(key: str, then: str, prefix: str = "") -> Json:
    question = {"input_key": key, "input_prompt": f"{prefix}{key}?"}
    return {"id": key, "type": "collect_input", "next_step_id": then, **question}


def _call(tool: str, visit: str) -> Json:
    return {"id": "call", "type": "tool_call", "tool_name": tool, "tool_input": {"visit": visit}}


def _flow(name: str, *steps: Json) -> Json:
    return {"name": name, "trigger": {"keywords": [name]}, "steps": list(steps)}
