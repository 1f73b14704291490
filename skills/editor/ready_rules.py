"""Escalation rules that the settings page adds with one press."""

from typing import Any


def _rule(key: str, value: str, reason: str) -> dict[str, Any]:
    condition = {"field": f"classification.{key}", "operator": "eq", "value": value}
    return {"conditions": [condition], "reason": reason, "priority": "HIGH"}


# Two rules, because all the conditions of one must hold.
ANGRY_OR_URGENT = [
    _rule("sentiment", "negative", "The customer is upset"),
    _rule("urgency", "high", "The customer says that it is urgent"),
]
