"""A flow as boxes and arrows. A draft may be any JSON, so nothing here trusts its shape."""

from typing import Any

from skills.editor.labels import PARTS, STEP_TYPES, Label, StepType
from skills.services import limits
from skills.services.flow import paths
from skills.services.flow.placeholders import to_text
from skills.services.text.shortening import shortened

Json = dict[str, Any]

_TEXT_CHARS = 160
_EXITS_PER_STEP = 50
_FAILURE = "on_failure_step_id"
_UNKNOWN = StepType("Step", "", {"next_step_id": Label("", widget="step")})
_SHORTER = {"gt": ">", "gte": "≥", "lt": "<", "lte": "≤", "matches": "matches"}
_OPERATORS = {**PARTS["Condition"]["operator"].names, **_SHORTER}


def graph_of(definition: object) -> Json:
    """Nodes, and edges between their keys. Only a step's node has an `id`.

    Keys go by position, so that renaming a step leaves the graph's shape as it was.
    """
    steps = [_mapping(step) for step in _list(_mapping(definition).get("steps"))[: limits.STEPS]]
    if not steps:
        return {"nodes": [], "edges": []}
    nodes = [_marker("start", "start", "Start")]
    nodes += [_step_node(f"step {index}", step) for index, step in enumerate(steps)]
    keys = {node["id"]: node["key"] for node in nodes[1:]}
    edges = [{"from": "start", "to": "step 0", "label": "", "is_failure": False}]
    for index, step in enumerate(steps):
        for number, (target, (label, is_failure)) in enumerate(_merged_exits(step).items()):
            key = keys.get(target) if target is not None else None
            if key is None:
                key = f"exit {index} {number}"
                nodes.append(
                    _marker(key, "finish", "End")
                    if target is None
                    else _marker(key, "missing", f"No step “{_short(target)}”")
                )
            edges.append(
                {"from": f"step {index}", "to": key, "label": label, "is_failure": is_failure}
            )
    return {"nodes": nodes, "edges": edges}


def _marker(key: str, kind: str, title: str) -> Json:
    return {"key": key, "type": kind, "title": title}


def _step_node(key: str, step: Json) -> Json:
    kind, step_id = _string(step.get("type")), _string(step.get("id"))
    step_type = STEP_TYPES.get(kind, _UNKNOWN)
    summaries = (step.get(name) for name, each in step_type.fields.items() if each.summary)
    summary = next(filter(_hint, summaries), None)
    translations = {tag: _short(_string(words)) for tag, words in _mapping(summary).items()}
    return {
        "key": key,
        "id": step_id,
        "type": kind if kind in STEP_TYPES else "unknown",
        "type_name": step_type.label,
        "title": _short(_string(step.get("name"))) or _short(step_id) or step_type.label,
        "hint": _short(_hint(summary)),
        "hints": translations if len(translations) > 1 else {},  # by language
    }


def _merged_exits(step: Json) -> dict[str | None, tuple[str, bool]]:
    """One arrow for each target: its label, and whether only a failure leads there."""
    exits: dict[str | None, tuple[str, bool]] = {}
    for target, label, is_failure in _exits(step):
        name = None if target is None else to_text(target)
        if name in exits:
            label, is_failure = _short(f"{exits[name][0]}, or {label}"), False
        exits[name] = label, is_failure
    return exits


def _exits(step: Json) -> list[tuple[object, str, bool]]:
    """Each exit's target, its label, and whether it is for a failure."""
    fields = STEP_TYPES.get(_string(step.get("type")), _UNKNOWN).fields
    branches = _list(step.get("branches"))[:_EXITS_PER_STEP] if "branches" in fields else []
    exits = [_branch_exit(_mapping(branch)) for branch in branches]
    own = {
        name: label.arrow
        for name, label in fields.items()
        if label.widget == "step" and (name != _FAILURE or step.get(name) is not None)
    }
    has_several = len(exits) + len(own) > 1
    return exits + [
        (step.get(name), arrow if has_several else "", name == _FAILURE)
        for name, arrow in own.items()
    ]


def _branch_exit(branch: Json) -> tuple[object, str, bool]:
    words = " and ".join(_in_words(_mapping(each)) for each in _list(branch.get("conditions")))
    return branch.get("next_step_id"), _short(words) or "always", False


def _in_words(condition: Json) -> str:
    if condition.get("value_from") is None:
        value = to_text(condition.get("value"), "yes", "no") or "empty"
    else:
        value = _path_in_words(condition["value_from"])
        if type(days := condition.get("offset_days")) is int and days:
            unit = "day" if abs(days) == 1 else "days"
            value = f"{abs(days)} {unit} {'before' if days < 0 else 'after'} {value}"
    operator = _OPERATORS.get(_string(condition.get("operator")), "…")
    return f"{_path_in_words(condition.get('field'))} {operator} {value}"


def _path_in_words(path: object) -> str:
    root, *parts = paths.split(_string(path), "collected_data")
    return " ".join(parts or [root]).replace("_", " ") or "…"


def _hint(field: object) -> str:
    """A text in its first language, or the keys that a list of assignments sets."""
    if not isinstance(field, list):
        return _first_text(field)
    return ", ".join(filter(None, (_string(_mapping(each).get("key")) for each in field)))


def _first_text(text: object) -> str:
    translations = text.values() if isinstance(text, dict) else [text]
    return next((words for words in map(_string, translations) if words.strip()), "")


def _short(text: str) -> str:
    return shortened(" ".join(text.split()), _TEXT_CHARS)


def _mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""
