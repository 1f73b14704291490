"""The flows that are played.

Every message of `order` or `charge` both triggers it and answers any of its questions, so messages
may be taken in any order, and one that is applied twice or lost leaves a mark. The two differ in
their tools: that of `order` acts once for each call id, and that of `charge` on every request.
"""

from benchmarks.faults.ledger import Json

ORDER, CHARGE, HANG = "order", "charge", "hang"  # each is a flow's slug and keyword, and its tool
QUESTIONS = ("first", "second", "third")  # the tool is called between the last two
TOOL_SECONDS = {ORDER: 5, CHARGE: 5, HANG: 30}


def questionnaire(name: str, version: int) -> Json:
    def ask(key: str, then: str) -> Json:
        question = {"input_key": key, "input_prompt": f"{mark(version)}{key}?"}
        return {"id": key, "type": "collect_input", "next_step_id": then, **question}

    first, second, third = QUESTIONS
    call = _call(name, visit=second) | {"next_step_id": third, "on_failure_step_id": third}
    end = {"id": "end", "type": "end", "messages": f"{mark(version)}done."}
    return _flow(name, ask(first, second), ask(second, "call"), call, ask(third, "end"), end)


def hang() -> Json:
    return _flow(HANG, _call(HANG, visit="message"))


def mark(version: int) -> str:
    """What each of that version's replies starts with."""
    return f"Version {version}: "


def _call(tool: str, visit: str) -> Json:
    return {"id": "call", "type": "tool_call", "tool_name": tool, "tool_input": {"visit": visit}}


def _flow(name: str, *steps: Json) -> Json:
    return {"name": name, "trigger": {"keywords": [name]}, "steps": list(steps)}
