"""Generated flows. Any step may lead to any other, so loops are common.

Each text opens with a word that tells which step said it, and goes on to quote all that it can.
"""

from hypothesis import strategies as st

from tests.definitions import ask, call, end, flow, say, when

# A question's `name` is its kind.
VALIDATIONS = {
    "text": {},
    "number": {"type": "number", "min": 1, "max": 9},
    "code": {"regex": "[0-9]{6}"},
    "yes_no": {"type": "yes_no"},
    "colour": {"type": "choice", "options": ["red", "cancel"]},
    "item": {"type": "choice"},
}
_ANSWERS = {"text": 7, "number": 7, "yes_no": True, "colour": "red"}
_TYPES = ["question"] * 7 + ["tool"] * 3 + ["message", "condition"] * 2 + ["transfer", "end"]


def flows(keyword):
    """From one seed each: drawing every field by itself is slow, and gives mostly alike flows."""
    return st.randoms(use_true_random=True).map(lambda random: _flow(keyword, random))


def _flow(keyword, random):
    types = {f"s{index}": random.choice(_TYPES) for index in range(random.randint(2, 7))}
    ids, pick = list(types), random.choice
    questions = [id for id in ids if types[id] == "question"]
    tools = [id for id in ids if types[id] == "tool"]
    quotes = " ".join(f"{{{{{path}}}}}" for path in [*ids, "message"])

    def anywhere():
        return pick([None, pick(ids)])

    asked = {id: _question_fields(pick, tools) for id in questions}
    set_keys = [*questions, *tools] or ["context.number"]

    def branch():
        key = pick(set_keys)
        value = pick([None, _ANSWERS.get(asked[key]["name"]) if key in asked else None])
        has_options = key in asked and asked[key]["name"] in ("yes_no", "colour")
        ordering = [] if has_options else [(key, "gt", 5)]
        tests = pick([(key, "eq", value), (key, "neq", value), *ordering])
        more = [when(pick(set_keys), "neq", None)] if pick([True, False]) else []
        return {"conditions": [when(*tests), *more], "next_step_id": anywhere()}

    def step(id, following):
        text, then = f"{id} {quotes}", pick([following, following, anywhere()])
        limits = {"max_visits": pick([None, 1, 2]), "on_failure_step_id": anywhere()}
        match types[id]:
            case "question":
                return ask(id, then, prompt=text, **limits, **asked[id])
            case "tool":
                sent = {key: key for key in questions}
                return call(id, "tool", then, arguments=sent, tool_result_message=text, **limits)
            case "condition":
                ways = {"branches": [branch(), branch()], "default_next_step_id": then}
                return {"id": id, "type": "condition", **ways, "on_failure_step_id": anywhere()}
            case "message":
                return say(id, text, then)
            case "transfer":
                return {"id": id, "type": "transfer", "transfer_reason": text}
            case "end":
                return end(id, pick([text, None]))

    return flow(
        keyword,
        *map(step, ids, [*ids[1:], None]),
        timeout_minutes=pick([None, 10]),
        escalation_rules=pick([[], [{"keywords": ["lawyer"]}]]),
    )


def _question_fields(pick, tools):
    kind = pick(["code", *VALIDATIONS])
    validation, known = VALIDATIONS[kind], f"context.{kind}"
    if kind == "item":
        source = {"path": f"{pick([*tools, 'context'])}.items", "value": "sku"}
        validation = validation | {"options_from": source}
    return {
        "name": kind,
        "validation": validation,
        "max_attempts": pick([1, 2, 3]),
        "interruptible": pick([True, True, False]),
        "sensitive": kind == "code" or pick([True, False, False, False]),
        "prefill_from": pick([[], [], [known], ["message"], [known, "message"]]),
    }
