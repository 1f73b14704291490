"""Short ways to write skill definitions."""


def guidance(*keywords, trigger=None, **fields):
    trigger = {"keywords": list(keywords), **(trigger or {})}
    return {"name": "Guidance", "instructions": "Be helpful.", "trigger": trigger, **fields}


def flow(keyword, *steps, **fields):
    return {"name": "Flow", "trigger": {"keywords": [keyword]}, "steps": list(steps), **fields}


def say(id, text, then=None):
    return {"id": id, "type": "message", "messages": text, "next_step_id": then}


def ask(id, then=None, *, prompt=None, validation=None, **fields):
    """A question that stores its answer under its own id."""
    step = {"id": id, "type": "collect_input", "input_key": id, "input_prompt": prompt or f"{id}?"}
    return {**step, "input_validation": validation or {}, "next_step_id": then, **fields}


def call(id, tool, then=None, *, arguments=None, **fields):
    step = {"id": id, "type": "tool_call", "tool_name": tool, "tool_result_key": id}
    return {**step, "tool_input": arguments or {}, "next_step_id": then, **fields}


def call_flow(id, skill, then=None, **fields):
    step = {"id": id, "type": "call_flow", "skill": skill, "result_key": id}
    return {**step, "next_step_id": then, **fields}


def end(id, text=None):
    return {"id": id, "type": "end", "messages": text}


def when(field, operator, value):
    return {"field": field, "operator": operator, "value": value}


EMAIL = {"type": "email"}
