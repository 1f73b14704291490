"""What the forms call each field, in the order shown. Types and limits come from the models."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from skills.services.text.language import LANGUAGE_NAMES


@dataclass(frozen=True)
class Label:
    label: str
    help: str = ""
    widget: str = ""  # where the field's type does not imply the right one
    rare: bool = False  # folded away
    half: bool = False  # shares its line
    leads: bool = False  # starts a line
    only: tuple[str, ...] = ()  # shown for these values of its object's `type` alone
    item: str = ""  # what one of a list is called
    empty: str = ""  # what an empty field means
    names: Mapping[str, str] = field(default_factory=dict)  # of its choices
    identifies: bool = False  # says which list item this is, so typing over it may replace the item
    # The rest are for the fields of steps.
    summary: bool = False  # the first such field that is filled in stands for the step
    arrow: str = ""  # what the diagram writes on this exit, if the step has several
    stores: str = ""  # the field is a key of the collected data, and this describes its value
    new_key: str = ""  # the key that a new step starts with


@dataclass(frozen=True)
class StepType:
    label: str
    help: str
    fields: Mapping[str, Label]


@dataclass(frozen=True)
class Section:
    title: str
    help: str
    fields: Mapping[str, Label]
    kind: str = ""  # shown for this kind of skill, and wherever it holds something


_URGENCY = {"LOW": "Low", "MEDIUM": "Medium", "HIGH": "High", "CRITICAL": "Critical"}
_INTENTS = "Labels that your bot's own classifier gives to a message."
_RULES = Label("", item="rule")
_TEAM = Label("Team", "Tells your helpdesk who should take over.", half=True, empty="Any team")
# Each follows "The customer".
MOVES = {
    "human": "asks for a person",
    "cancel": "wants to stop",
    "repeat": "asks to hear it again",
    "wait": "asks for a moment",
    "dont_know": "does not know the answer",
    "back": "wants to go back a question",
    "greeting": "says hello",
    "thanks": "says thanks",
    "goodbye": "says goodbye",
}

# fmt: off
SKILL = [
    Section("About", "", {
        "name": Label("Name"),
        "title": Label("Title for customers", "A button says this when the bot asks which skill a "
                       "customer means. A skill without a title is never offered.",
                       "plain_text", empty="Such as “Track my order”"),
        "description": Label("Description", "For your team. Customers never see it.", "prose"),
        "priority": Label("Priority", "When several skills match, the lowest number wins.",
                          rare=True, half=True),
        "timeout_minutes": Label("Minutes to wait for an answer", "Then a flow is abandoned.",
                                 rare=True, half=True, empty="As in the specialist's settings"),
    }),
    Section("When it applies", "", {"trigger": Label("")}),
    Section("Steps", "The flow starts at the first step.", {"steps": Label("")}, "flow"),
    Section("Guidance", "What the bot's model is told when this skill applies.", {
        "instructions": Label("Instructions", widget="long_prose"),
        "response_templates": Label("Templates", "Wording for the model to use.", item="template"),
        "red_lines": Label("Red lines", "What the bot must never do.", item="red line"),
        "tools": Label("Tools offered to the model", widget="tools", rare=True),
    }, "guidance"),
    Section("Escalation rules", "When to hand the customer to a person while this skill applies.",
            {"escalation_rules": _RULES}),
]

SPECIALIST = [
    Section("About", "", {
        "name": Label("Name", half=True),
        "slug": Label("Short name", "Part of the API address: if you change it, change your bot.",
                      half=True),
        "default_language": Label("Default language", "Used where a translation is missing.",
                                  "language", half=True, names=LANGUAGE_NAMES),
        "region": Label("Country", "Decides how phone numbers and dates are read.", "region",
                        half=True),
        "time_zone": Label("Time zone", "Decides what day “today” is.", "time_zone", half=True),
        "languages": Label("Languages that it speaks", "A customer who writes in another is "
                           "answered in the default language.", "languages",
                           empty="Any language", names=LANGUAGE_NAMES),
    }),
    Section("Guidance", "How guidance reaches your bot's model.", {
        "prompt_assembler_enabled": Label(
            "Use guidance", "Turns on the prompt assembler. While it is off, only flows run."),
        "persona": Label("Persona", "Who the bot is and how it speaks.", "long_prose"),
        "guidance_carry_turns": Label(
            "Follow-up messages", "Guidance stays for this many messages that match nothing.",
            half=True),
        "prompt_budget_chars": Label("Longest prompt", "In characters.", half=True),
    }),
    Section("Matching", "", {
        "match_by_meaning": Label(
            "Match by meaning", "How close a message must be to a skill's examples.", names={
                "off": "Off: keywords and intents only",
                "strict": "Strict: fewer wrong matches, more misses",
                "balanced": "Balanced",
                "lenient": "Lenient: fewer misses, more wrong matches",
            }),
    }),
    Section("Flows", "", {
        "cancel_phrases": Label("Phrases that cancel a flow", "When they are the whole message."),
        "flow_timeout_minutes": Label("Minutes to wait for an answer", "Then a flow is abandoned.",
                                      half=True),
    }),
    Section("History", "", {
        "retention_days": Label(
            "Days to keep conversations", "Older messages and finished runs are deleted for good.",
            half=True, empty="Keep them all"),
    }),
    Section("Tools", "", {"tools": Label("Tools that its skills may use", widget="tools")}),
    Section("Escalation rules", "When to hand the customer to a person. Tried on every message.",
            {"escalation_rules": _RULES}),
    Section("Standard phrases", "Leave one empty to use the wording shown.",
            {"phrases": Label("", widget="phrases")}),
]

PHRASES = {
    "invalid_answer": Label("An answer was not understood"),
    "old_button": Label("A button was pressed after its flow had ended"),
    "stray_secret": Label("A secret came late, or twice"),
    "cancelled": Label("The customer cancelled"),
    "finished": Label("A flow ended with nothing to say"),
    "handing_over": Label("Handing over"),
    "apology": Label("A flow failed"),
    "yes": Label("The word for yes", half=True),
    "no": Label("The word for no", half=True),
}

# By the model's name.
PARTS: dict[str, dict[str, Label]] = {
    "Trigger": {
        "keywords": Label("Keywords", "Words or phrases in the customer's message."),
        "examples": Label("Examples", "Messages as customers write them. Others that mean the same "
                          "will match too. Five to ten varied ones work best.", item="example"),
        "counter_examples": Label("Counter-examples", "Messages that look alike, but that this "
                                  "skill must not take.", item="counter-example"),
        "topics": Label("Topics", "Subjects, found in a message as keywords are.", rare=True),
        "intents": Label("Intents", _INTENTS, rare=True),
        "keyword_match": Label("Where a keyword counts", rare=True, names={
            "auto": "At the start of a word (“refund” finds “refunded”)",
            "word": "Only as a whole word",
            "substring": "Anywhere, even inside a word",
        }),
        "conditions": Label("Only if", item="condition", rare=True),
        "description": Label("When it applies, in your words", widget="prose", rare=True),
    },
    "Condition": {
        "field": Label("Data", widget="path", empty="Choose or type", identifies=True),
        "operator": Label("Comparison", identifies=True, names={
            "eq": "is", "neq": "is not", "gt": "is more than", "gte": "is at least",
            "lt": "is less than", "lte": "is at most", "contains": "contains",
            "in": "is one of", "matches": "fits the pattern",
        }),
        "value": Label("Value", widget="value", identifies=True),
        "value_from": Label("Other data", widget="path", empty="Choose or type", identifies=True),
        "offset_days": Label("Plus days", "For a date: -30 is 30 days before it."),
    },
    "EscalationRule": {
        "moves": Label("When the customer", "In any words.", names=MOVES, identifies=True),
        "keywords": Label("Keywords", identifies=True),
        "reason": Label("Reason", "Shown to the person who takes over.", half=True),
        "priority": Label("Urgency", half=True, names=_URGENCY),
        "team": _TEAM,
        "messages": Label("Message to the customer", empty="The standard phrase"),
        "intents": Label("Intents", _INTENTS, rare=True, identifies=True),
        "conditions": Label("Only if", item="condition", rare=True, identifies=True),
    },
    "ResponseTemplate": {
        "name": Label("Template name", identifies=True),
        "text": Label("Wording", identifies=True),
    },
    "RedLine": {
        "rule": Label("Rule", widget="prose", identifies=True),
        "pattern": Label("Pattern", "A regular expression that finds a reply which breaks it.",
                         "code", rare=True),
    },
    "Validation": {
        "type": Label("Kind of answer", half=True, names={
            "text": "Any text", "name": "Name of a person, place or thing",
            "email": "Email address", "phone": "Phone number",
            "number": "Number", "choice": "One of several options", "yes_no": "Yes or no",
            "date": "Date", "time": "Time of day",
        }),
        "min": Label("Smallest", widget="bound", half=True, leads=True, only=("number", "time"),
                     empty="No limit", names={"time": "Earliest"}),
        "max": Label("Largest", widget="bound", half=True, only=("number", "time"),
                     empty="No limit", names={"time": "Latest"}),
        "min_days": Label("Earliest, in days from today", "0 is today, and 1 tomorrow.",
                          half=True, leads=True, only=("date",), empty="No limit"),
        "max_days": Label("Latest, in days from today", "-1 is yesterday.", half=True,
                          only=("date",), empty="No limit"),
        "prefer": Label("A date without a year is", half=True, only=("date",),
                        names={"future": "In the future", "past": "In the past"}),
        "options": Label("Options", item="option", only=("choice",)),
        "multiple": Label("The customer may choose several", only=("choice",)),
        "options_from": Label("Options from a list in the data", only=("choice",), rare=True),
        "error_message": Label("Message when the answer is not understood", rare=True,
                               empty="The standard phrase"),
        "regex": Label("Pattern", "A regular expression that the answer must fit: [0-9]{8} is "
                       "eight digits.", "code", rare=True),
        "extract": Label("Find the pattern inside a longer answer", rare=True),
    },
    "Option": {
        "value": Label("Value", widget="scalar", half=True, identifies=True),
        "label": Label("Shown as", half=True, empty="The value", identifies=True),
        "synonyms": Label("Other words for it", rare=True),
    },
    "OptionsFrom": {
        "path": Label("The list", widget="path"),
        "value": Label("Each item's value", half=True, empty="The item itself"),
        "label": Label("Each item's label", half=True, empty="Its value"),
    },
    "Assignment": {
        "key": Label("Save as", half=True, identifies=True, stores="A value that was set"),
        "operation": Label("How", half=True, names={
            "copy": "Copy a value", "add": "Add up", "subtract": "Subtract from the first",
            "multiply": "Multiply", "count": "Count the items of a list",
        }),
        "of": Label("From", widget="operands", item="value"),
    },
    "Branch": {
        "conditions": Label("If", item="condition", identifies=True),
        "next_step_id": Label("Then go to", widget="step", empty="Finish the flow"),
    },
}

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
        "label": Label("What the answer is called", "The bot uses this to tell answers apart, and "
                       "to name this one to the customer.", "plain_text",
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
        "assignments": Label("Values", "They are set in this order.", item="value to set"),
        "next_step_id": replace(_NEXT, arrow="worked"),
        "on_failure_step_id": _on_failure("If a value cannot be worked out", "failed"),
        **_STEP,
    }),
    "call_flow": StepType("Run a flow", "Go through another flow, and come back", {
        "skill": Label("Flow", widget="flow", half=True, empty="Choose a flow", summary=True,
                       identifies=True),
        "result_key": Label("Save its data as", half=True, empty="Not saved",
                            stores="Another flow's data", new_key="result"),
        "input": Label("What it starts with", widget="arguments", item="input"),
        "next_step_id": replace(_NEXT, arrow="finished"),
        "on_failure_step_id": _on_failure("If that flow fails", "failed"),
        **_STEP,
    }),
    "transfer": StepType("Hand over", "Pass the customer to a person", {
        "messages": Label("Message to the customer", empty="The standard phrase", summary=True),
        "transfer_reason": Label("Reason", "Shown only to the person who takes over.",
                                 summary=True),
        "transfer_priority": Label("Urgency", half=True, names=_URGENCY),
        "team": _TEAM,
        **_STEP,
    }),
    "end": StepType("End", "Say a last word and finish", {
        "messages": Label("Last message", empty="Optional", summary=True),
        **_STEP,
    }),
}
# fmt: on
