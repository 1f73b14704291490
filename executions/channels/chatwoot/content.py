"""Text for Chatwoot, in which a customer's words stay words."""

import re
from textwrap import indent

from executions.models import Conversation
from skills.services import limits
from skills.services.text.shortening import shortened
from skills.services.validation.cleaning import to_json

_JOINER = "\u2060"  # invisible
# Chatwoot puts a tag of its own before a backtick, which a brace must not run into.
_ACTIVE = re.compile(r"\{(?=[{%`])|mention:(?=//)")


def as_plain(text: str) -> str:
    """Chatwoot runs what it is sent as a Liquid template, and alerts whoever a note mentions.

    Liquid's own `raw` cannot be used: Chatwoot ends it at any pair of backticks.
    """
    return _ACTIVE.sub(rf"\g<0>{_JOINER}", text)


def hand_over_note(conversation: Conversation) -> str:
    """The details are a code block, where Markdown does nothing."""
    details = {
        "Reason": conversation.reason,
        "Priority": conversation.priority,
        "Team": conversation.team,
    }
    lines = [f"{name}: {value}" for name, value in details.items() if value]
    lines += [
        f"{key}: {value if isinstance(value, str) else to_json(value)}"
        for key, value in conversation.collected_data.items()
    ]
    text = "\n".join(shortened(line, limits.NOTE_CHARS) for line in lines)
    block = indent(shortened(text, limits.MESSAGE_CHARS), "    ")
    return f"The bot has handed this conversation over.\n\n{block}"
