"""The sections of a skill's form and of a specialist's settings."""

from dataclasses import replace

from skills.editor.labels.label import Label, Section
from skills.services.text.language import LANGUAGE_NAMES

_RULES = Label("", item="rule")

# fmt: off
_GUIDANCE = {
    "instructions": Label("Instructions", "For the model. Customers never see them.",
                          "long_prose"),
    "answer": Label("Answer for customers", "Sent as it stands when Skill Engine replies "
                    "without a model, or the model fails."),
    "response_templates": Label("Templates", "Wording for the model to use.", item="template"),
    "red_lines": Label("Red lines", "What the bot must never do.", item="red line"),
    "tools": Label("Tools offered to the model", widget="tools", rare=True),
}

SKILL = [
    Section("About", "", {
        "name": Label("Name", "For your team.", half=True),
        "title": Label("Title for customers", "On a button, when the bot asks which skill they "
                       "mean. Without a title, this skill is never offered.", half=True,
                       empty="Such as “Track my order”"),
        "description": Label("Description", "For your team. Customers never see it.", "prose"),
        "priority": Label("Priority", "When several skills match, the lowest number wins.",
                          rare=True, half=True),
        "timeout_minutes": Label("Minutes to wait for an answer", "Then a flow is abandoned.",
                                 rare=True, half=True, empty="As in the specialist's settings"),
    }),
    Section("When it applies", "", {"trigger": Label("")}),
    Section("Steps", "The flow starts at the first step.", {"steps": Label("")}, "flow"),
    Section("Guidance", "What the bot says, or its model is told, when this skill applies.",
            _GUIDANCE, "guidance"),
    Section("Escalation rules", "When to hand the customer to a person while this skill applies.",
            {"escalation_rules": _RULES}),
]

# Takes the place of the guidance where the specialist replies without a model.
PLAIN_GUIDANCE = Section("Guidance", "This specialist has no model, so it can only send what you "
                         "write for customers.", {
    "answer": Label("Answer for customers", "Sent as it stands when this skill applies.",
                    empty="Such as “We are open Monday to Friday, from 9:00 to 17:00.”"),
    **{key: replace(label, fold="For a model, if you add one")
       for key, label in _GUIDANCE.items() if key != "answer"},
}, "guidance")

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
        "languages": Label("Languages that it speaks", "It does not follow a customer into any "
                           "other language.", "languages", item="language",
                           empty="Any language", names=LANGUAGE_NAMES),
    }),
    Section("Replies", "What happens to a message that no flow takes.", {
        "answered_by": Label("Who writes the reply", names={
            "host": "Your bot, with its own model and our prompt",
            "engine": "Skill Engine, from your guidance and articles",
        }),
        "model": Label("Language model", "Without one, Skill Engine sends a skill's answer or an "
                       "article's passage as it stands.", "model", half=True, empty="None"),
        "fallback_model": Label("Fallback model", "Asked when the first one fails.", "model",
                                half=True, empty="None"),
        "daily_model_calls": Label("Model calls a day, at most", "Past that, it replies as it "
                                   "does without a model.", half=True),
        "classify": Label("Mood and urgency are read", "Conditions and escalation rules can use "
                          "them.", half=True, names={
            "local": "Here, at no cost",
            "model": "By the model, with the intent",
            "off": "Never",
        }),
    }),
    Section("Guidance", "How guidance reaches the model.", {
        "prompt_assembler_enabled": Label(
            "Use guidance", "Turns on the prompt assembler. While it is off, only flows run, "
            "unless Skill Engine writes the replies."),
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
        "cancel_phrases": Label("Phrases that cancel a flow", "When they are the whole message.",
                                item="phrase"),
        "flow_timeout_minutes": Label("Minutes to wait for an answer", "Then a flow is abandoned.",
                                      half=True),
    }),
    Section("Opening hours", "A flow can ask whether you are open, by the data “now.open”. The "
            "times are in the time zone above.", {"opening_hours": Label("", empty="Always open")}),
    Section("Approval", "It covers skills. Articles, tools and these settings still change at "
            "once.", {
        "require_approval": Label("Require approval", "A second person must approve each publish. "
                                  "Only an owner can turn this off."),
    }),
    Section("History", "", {
        "retention_days": Label(
            "Days to keep conversations", "Older messages and finished runs are deleted for good.",
            half=True, empty="Keep them all"),
    }),
    Section("Tools", "", {"tools": Label("Tools that its skills may use", widget="tools")}),
    Section("Hand-overs", "Customers on a channel wait in the inbox. A tool can also open a ticket "
            "in your helpdesk, or send an alert.", {
        "hand_over_tool": Label("Tool to call at every hand-over", "It is given the reason, the "
                                "collected data, the last messages and a link to the transcript.",
                                "any_tool", empty="None"),
    }),
    Section("Escalation rules", "When to hand the customer to a person. Tried on every message.",
            {"escalation_rules": _RULES}),
    Section("Standard phrases", "Leave one empty to use the wording shown. The bot fills in what "
            "stands in braces.",
            {"phrases": Label("", widget="phrases")}),
]
# fmt: on
