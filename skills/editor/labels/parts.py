"""The objects inside a skill, a step or the settings, such as a condition or an option."""

from skills.editor.labels.label import Label, Variant

URGENCY = {"LOW": "Low", "MEDIUM": "Medium", "HIGH": "High", "CRITICAL": "Critical"}
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WEEKDAYS = {day[:3].lower(): day for day in _DAYS}
_INTENTS = "Labels that your bot's own classifier gives to a message."
TEAM = Label("Team", "Tells your helpdesk who should take over.", half=True, empty="Any team")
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
        "keywords": Label("Keywords", identifies=True),
        "moves": Label("Or when the customer", "In whatever words.", item="situation",
                       names=MOVES, identifies=True),
        "reason": Label("Reason", "Shown to the person who takes over.", half=True),
        "priority": Label("Urgency", half=True, names=URGENCY),
        "team": TEAM,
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
        "min": Label("Smallest", widget="number", half=True, leads=True, only=("number", "time"),
                     empty="No limit", variants={"time": Variant("Earliest", "time")}),
        "max": Label("Largest", widget="number", half=True, only=("number", "time"),
                     empty="No limit", variants={"time": Variant("Latest", "time")}),
        "min_days": Label("Earliest, in days from today", "0 is today, and 1 tomorrow.",
                          half=True, leads=True, only=("date",), empty="No limit"),
        "max_days": Label("Latest, in days from today", "-1 is yesterday.", half=True,
                          only=("date",), empty="No limit"),
        "prefer": Label("A date without a year is", half=True, only=("date",),
                        names={"future": "In the future", "past": "In the past"}),
        "options_from": Label("Where the options come from", only=("choice",)),
        "options": Label("Options", item="option", only=("choice",), unless="options_from"),
        "multiple": Label("The customer may choose several", only=("choice",)),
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
        "path": Label("The list", widget="path", empty="Choose or type"),
        "value": Label("Each item's value", "What tells the items apart.", half=True,
                       empty="The item itself"),
        "label": Label("Each item's label", "What customers read.", "label_paths", half=True,
                       empty="Its value"),
    },
    "Assignment": {
        "key": Label("Save as", half=True, identifies=True, stores="A value that was set"),
        "operation": Label("How", half=True, names={
            "copy": "Copy a value", "add": "Add up", "subtract": "Subtract from the first",
            "multiply": "Multiply", "count": "Count the items of a list",
        }),
        "of": Label("From", widget="operands"),
    },
    "OpeningHours": {
        **{key: Label(day, widget="day") for key, day in WEEKDAYS.items()},
        "closed": Label("Closed on these dates", "Such as public holidays.", "dates"),
    },
    "Branch": {
        "conditions": Label("If", item="condition", identifies=True),
        "next_step_id": Label("Then go to", widget="step", empty="Finish the flow"),
    },
}
# fmt: on
