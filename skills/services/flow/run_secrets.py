"""Which of a run's values are secret, and how what enters it from outside is shown."""

from dataclasses import replace
from typing import Any

from skills.services.flow.placeholders import to_text
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.services.flow.turn_context import TurnContext
from skills.services.message import HostLayer, HostLayers
from skills.services.text.masking import MASK, is_distinctive, texts_in


def with_known_secrets(run: Run, turn_context: TurnContext) -> Run:
    """The run knowing its sensitive answers, and whatever is waiting to prefill one."""
    values = []
    for step in run.skill.definition.sensitive_steps:
        paths = [f"collected_data.{step.input_key}", *step.prefill_from]
        values += [turn_context.scope(run).lookup(path) for path in paths if path != "message"]
        if run.step_id is None and "message" in step.prefill_from:
            # Steps before it may quote the opening message.
            values.append((Question(step, run, turn_context).prefill([]) or (None, None))[1])
    # True and false are left out: hiding every one of them would only spoil the data.
    found = [to_text(value).strip() for value in values if type(value) in (str, int, float)]
    if new := [each for each in dict.fromkeys(found) if each and each not in run.secrets]:
        return turn_context.mask_new_context(replace(run, secrets=[*run.secrets, *new]))
    return run


def shown_given_data(run: Run, turn_context: TurnContext) -> dict[str, Any]:
    """The data that the host starts the run with."""
    secret_keys = run.skill.definition.sensitive_keys
    shown = turn_context.mask_each(run.data, run)
    return {key: MASK if key in secret_keys else value for key, value in shown.items()}


def shown_layers(layers: HostLayers, turn_context: TurnContext, run: Run | None) -> HostLayers:
    """An article has words such as "refund" or "London" by right, whatever the customer typed."""

    def unlike_words(found: list[str]) -> list[str]:
        return [each for each in found if is_distinctive(each) or each.isdecimal()]

    known, suspected = map(
        unlike_words, (turn_context.secrets.known, turn_context.secrets.suspected)
    )
    for_articles = replace(
        turn_context, secrets=replace(turn_context.secrets, known=known, suspected=suspected)
    )
    shown = {}
    for name, layer in layers:
        if layer:
            masking = for_articles if name == "kb" else turn_context
            text, refs = masking.mask([layer.text, layer.source_refs], run)
            shown[name] = HostLayer(text=text, source_refs=refs)
    return HostLayers(**shown)


def shown_result(
    run: Run, call: ToolCall, shown_arguments: dict[str, Any], result: ToolResult
) -> ToolResult:
    """Without the tool's echo of what it was sent in secret."""
    sent = dict(_masked_arguments(call.arguments, shown_arguments, ""))
    body, error = run.mask([result.body, result.error], list(texts_in(list(sent.values()))), sent)
    return replace(result, body=body, error=error)


def _masked_arguments(real: Any, shown: Any, name: str) -> list[tuple[str, Any]]:
    """Each argument that is not shown as it is, with its dotted name."""
    if isinstance(real, list) and isinstance(shown, list):
        real, shown = dict(enumerate(real)), dict(enumerate(shown))
    if not (isinstance(real, dict) and isinstance(shown, dict)):
        return [] if real == shown else [(name, real)]
    inside = (
        _masked_arguments(item, shown.get(key), f"{name}.{key}") for key, item in real.items()
    )
    return [each for found in inside for each in found]
