"""Stands in for the model where none may be called, as in a saved test."""

from typing import Any

from skills.services.brain.calls import ModelAnswer, ModelCall, ModelResult, ToolRequest

STAND_IN_REPLY = "…"  # it has no words that a red line could find


def recorded_result(call: ModelCall, decision: dict[str, Any] | None) -> ModelResult:
    """`decision` is what the turn's `ModelDecided` events held. Without it, the rules decide."""
    decision = decision or {}
    if call.purpose == "decide":
        return ModelResult(ModelAnswer(requests=[ToolRequest("", "decide", decision)]))
    if call.purpose == "generate" and "hand_over" in decision:
        request = ToolRequest("", "hand_over", {"reason": decision["hand_over"]})
        return ModelResult(ModelAnswer(requests=[request]))
    return ModelResult(ModelAnswer(STAND_IN_REPLY))
