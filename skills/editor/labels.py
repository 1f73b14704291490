"""What the forms call each field, in the order shown. Types and limits come from the models."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from skills.services.text.language import LANGUAGE_NAMES


@dataclass(frozen=True)
class Label:
    label: str
    help: str = ""
    widget: str = ""  # where the field's type does not imply the right one
    rare: bool = False  # folded away
    half: bool = False  # shares its line
    leads: bool = False  # starts a line
    only: str = ""  # shown for this `type` of its object alone
    item: str = ""  # what one of a list is called
    empty: str = ""  # what an empty field means
    names: Mapping[str, str] = field(default_factory=dict)  # of its choices


@dataclass(frozen=True)
class Section:
    title: str
    help: str
    fields: Mapping[str, Label]
    kind: str = ""  # shown for this kind of skill, and wherever it holds something


_URGENCY = {"LOW": "Low", "MEDIUM": "Medium", "HIGH": "High", "CRITICAL": "Critical"}
_INTENTS = "Labels that your bot's own classifier gives to a message."
_RULES = Label("", item="rule")

# fmt: off
SKILL = [
    Section("About", "", {
        "name": Label("Name"),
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

STEP_TYPES = {
    "message": Label("Message", "Say something and go on"),
    "collect_input": Label("Question", "Ask, and wait for the answer"),
    "condition": Label("Branch", "Choose a way by what is known"),
    "tool_call": Label("Tool", "Look something up, or get it done"),
    "transfer": Label("Hand over", "Pass the customer to a person"),
    "end": Label("End", "Say a last word and finish"),
}

_STEP = {
    "name": Label("Step name", half=True, leads=True, empty="Optional"),
    "id": Label("Step ID", widget="step_id", half=True),
}
_NEXT = Label("Next step", widget="step", half=True, leads=True, empty="Finish the flow")
_GIVE_UP = "Apologise and hand over"
_VISITS = Label("Most visits", "In one run. One more counts as a failure.", rare=True, half=True,
                empty="No limit")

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
        "field": Label("Data", widget="path", empty="Choose or type"),
        "operator": Label("Comparison", names={
            "eq": "is", "neq": "is not", "gt": "is more than", "gte": "is at least",
            "lt": "is less than", "lte": "is at most", "contains": "contains",
            "in": "is one of", "matches": "fits the pattern",
        }),
        "value": Label("Value", widget="value"),
        "value_from": Label("Other data", widget="path", empty="Choose or type"),
        "offset_days": Label("Plus days", "For a date: -30 is 30 days before it."),
    },
    "EscalationRule": {
        "keywords": Label("Keywords"),
        "reason": Label("Reason", "Shown to the person who takes over.", half=True),
        "priority": Label("Urgency", half=True, names=_URGENCY),
        "messages": Label("Message to the customer", empty="The standard phrase"),
        "intents": Label("Intents", _INTENTS, rare=True),
        "conditions": Label("Only if", item="condition", rare=True),
    },
    "ResponseTemplate": {"name": Label("Template name"), "text": Label("Wording")},
    "RedLine": {
        "rule": Label("Rule", widget="prose"),
        "pattern": Label("Pattern", "A regular expression that finds a reply which breaks it.",
                         "code", rare=True),
    },
    "MessageStep": {"messages": Label("Message"), "next_step_id": _NEXT, **_STEP},
    "QuestionStep": {
        "input_prompt": Label("Question"),
        "input_key": Label("Save the answer as", "Later steps use the answer by this name.",
                           half=True),
        "input_validation": Label(""),
        "next_step_id": _NEXT,
        "on_failure_step_id": Label("If no answer is understood", widget="step", half=True,
                                    empty=_GIVE_UP),
        **_STEP,
        "max_attempts": Label("Attempts", "How often the customer may try.", rare=True, half=True),
        "max_visits": _VISITS,
        "prefill_from": Label("Skip the question if the answer is in", widget="paths", rare=True,
                              help="Such as “message” or “context.email”."),
        "interruptible": Label("The customer may change the subject", rare=True),
        "sensitive": Label("The answer is secret", "It is hidden in history, and erased when the "
                           "run ends.", rare=True),
    },
    "Validation": {
        "type": Label("Kind of answer", half=True, names={
            "text": "Any text", "email": "Email address", "phone": "Phone number",
            "number": "Number", "choice": "One of several options", "yes_no": "Yes or no",
            "date": "Date",
        }),
        "min": Label("Smallest", half=True, leads=True, only="number", empty="No limit"),
        "max": Label("Largest", half=True, only="number", empty="No limit"),
        "prefer": Label("A date without a year is", half=True, only="date",
                        names={"future": "In the future", "past": "In the past"}),
        "options": Label("Options", item="option", only="choice"),
        "options_from": Label("Options from a list in the data", only="choice", rare=True),
        "error_message": Label("Message when the answer is not understood", rare=True,
                               empty="The standard phrase"),
        "regex": Label("Pattern", "A regular expression that the answer must fit: [0-9]{8} is "
                       "eight digits.", "code", rare=True),
        "extract": Label("Find the pattern inside a longer answer", rare=True),
    },
    "Option": {
        "value": Label("Value", widget="scalar", half=True),
        "label": Label("Shown as", half=True, empty="The value"),
        "synonyms": Label("Other words for it", rare=True),
    },
    "OptionsFrom": {
        "path": Label("The list", widget="path"),
        "value": Label("Each item's value", half=True, empty="The item itself"),
        "label": Label("Each item's label", half=True, empty="Its value"),
    },
    "ConditionStep": {
        "branches": Label("Branches", "The first whose conditions all hold is taken.",
                          item="branch"),
        "default_next_step_id": Label("Otherwise", widget="step", half=True, leads=True,
                                      empty="Finish the flow"),
        "on_failure_step_id": Label("If a value cannot be compared", widget="step", half=True,
                                    empty=_GIVE_UP),
        **_STEP,
    },
    "Branch": {
        "conditions": Label("If", item="condition"),
        "next_step_id": Label("Then go to", widget="step", empty="Finish the flow"),
    },
    "ToolStep": {
        "tool_name": Label("Tool", widget="tool", half=True, empty="Choose a tool"),
        "tool_result_key": Label("Save the result as", half=True, empty="Not saved"),
        "tool_input": Label("What to send", widget="arguments"),
        "tool_result_message": Label("Message afterwards", empty="Optional"),
        "next_step_id": _NEXT,
        "on_failure_step_id": Label("If the tool fails", widget="step", half=True, empty=_GIVE_UP),
        **_STEP,
        "max_visits": _VISITS,
    },
    "TransferStep": {
        "messages": Label("Message to the customer", empty="The standard phrase"),
        "transfer_reason": Label("Reason", "Shown only to the person who takes over."),
        "transfer_priority": Label("Urgency", names=_URGENCY),
        **_STEP,
    },
    "EndStep": {"messages": Label("Last message", empty="Optional"), **_STEP},
}
# fmt: on
