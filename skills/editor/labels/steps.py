"""The types of step, and their fields."""

from dataclasses import replace

from skills.editor.labels.label import Label, StepType
from skills.editor.labels.parts import TEAM, URGENCY

# fmt: off
_STEP = {
    "name": Label("Step name", half=True, leads=True, empty="Optional"),
    "id": Label("Step ID", widget="step_id", half=True),
}
_NEXT = Label("Next step", widget="step", half=True, leads=True, empty="Finish the flow")
_VISITS = Label("Most visits", "In one run. One more counts as a failure.", rare=True, half=True,
                empty="No limit")


def _on_failure(label: str, arrow: str) -> Label:
    return Label(label, widget="step", half=True, empty="Apologise and hand over", arrow=arrow)


# By a step's `type`, which is also the id of its icon in icons.svg.
STEP_TYPES = {
    "message": StepType("Message", "Say something and go on", {
        "messages": Label("Message", summary=True),
        "next_step_id": _NEXT,
        **_STEP,
    }),
    "collect_input": StepType("Question", "Ask, and wait for the answer", {
        "input_prompt": Label("Question", summary=True),
        "input_key": Label("Save the answer as", "Later steps use the answer by this name.",
                           half=True, identifies=True, stores="An answer", new_key="answer"),
        "label": Label("What the answer is called", "Customers see this, and the bot tells answers "
                       "apart by it.", half=True,
                       empty="Such as “number of people”"),
        "input_validation": Label(""),
        "optional": Label("The customer may skip this question"),
        "next_step_id": replace(_NEXT, arrow="answered"),
        "on_failure_step_id": _on_failure("If no answer is understood", "no valid answer"),
        **_STEP,
        "help": Label("Help", "Said once, if the customer does not know the answer.", rare=True),
        "cues": Label("Words that point to this answer", "With “from” here, “from Paris” answers "
                      "this question, even before it is asked.", rare=True),
        "correctable": Label("The customer may correct the answer", widget="yes_no", rare=True,
                             empty="Only if they gave it themselves", names={
            "true": "Always, even if it came from your systems", "false": "Never",
        }),
        "remember": Label("Offer the customer's last answer", "From earlier in the conversation, "
                          "if it was saved under the same name.", rare=True),
        "max_attempts": Label("Attempts", "How often the customer may try.", rare=True, half=True),
        "max_visits": _VISITS,
        "prefill_from": Label("Skip the question if the answer is in", widget="paths", rare=True,
                              help="Such as “message” or “context.email”."),
        "interruptible": Label("The customer may change the subject", rare=True),
        "sensitive": Label("The answer is secret", "It is hidden in history, and erased when the "
                           "run ends.", rare=True),
    }),
    "condition": StepType("Branch", "Choose a way by what is known", {
        "branches": Label("Branches", "The first whose conditions all hold is taken.",
                          item="branch"),
        "default_next_step_id": replace(_NEXT, label="Otherwise", arrow="otherwise"),
        "on_failure_step_id": _on_failure("If a value cannot be compared", "cannot be compared"),
        **_STEP,
    }),
    "tool_call": StepType("Tool", "Look something up, or get it done", {
        "tool_name": Label("Tool", widget="tool", half=True, empty="Choose a tool", summary=True,
                           identifies=True),
        "tool_result_key": Label("Save the result as", half=True, empty="Not saved",
                                 stores="A tool's result", new_key="result"),
        "tool_input": Label("What to send", widget="arguments", item="argument"),
        "tool_result_message": Label("Message afterwards", empty="Optional"),
        "next_step_id": replace(_NEXT, arrow="worked"),
        "on_failure_step_id": _on_failure("If the tool fails", "failed"),
        **_STEP,
        "max_visits": _VISITS,
    }),
    "set": StepType("Set values", "Copy, count or calculate", {
        "assignments": Label("Values", "They are set in this order.", item="value",
                             summary=True),
        "next_step_id": replace(_NEXT, arrow="worked"),
        "on_failure_step_id": _on_failure("If a value cannot be worked out", "failed"),
        **_STEP,
    }),
    "call_flow": StepType("Run a flow", "Go through another flow, and come back", {
        "skill": Label("Flow", widget="flow", half=True, empty="Choose a flow", summary=True,
                       identifies=True),
        "result_key": Label("Save its data as", half=True, empty="Not saved",
                            stores="Another flow's data", new_key="result"),
        "input": Label("What it starts with", "Such as an answer that the customer has already "
                       "given here.", "arguments", item="input"),
        "next_step_id": replace(_NEXT, arrow="finished"),
        "on_failure_step_id": _on_failure("If that flow fails", "failed"),
        **_STEP,
    }),
    "transfer": StepType("Hand over", "Pass the customer to a person", {
        "messages": Label("Message to the customer", empty="The standard phrase", summary=True),
        "transfer_reason": Label("Reason", "Shown only to the person who takes over.",
                                 summary=True),
        "transfer_priority": Label("Urgency", half=True, names=URGENCY),
        "team": TEAM,
        **_STEP,
    }),
    "end": StepType("End", "Say a last word and finish", {
        "messages": Label("Last message", empty="Optional", summary=True),
        **_STEP,
    }),
}
# fmt: on
