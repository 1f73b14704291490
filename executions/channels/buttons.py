"""A button's id, which a service gives back when it is pressed: the question, and the value."""

import json
import re

from executions.channels.adapter import Outgoing
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.message import Message
from skills.services.validation.cleaning import parse_json

_ID_CHARS = 200  # of a row in a WhatsApp list
_ID = re.compile(r"([\w-]{0,100}):[0-9]+:(.*)", re.ASCII)


def buttons_of(outgoing: Outgoing) -> dict[str, str]:
    """Labels by id. The position keeps ids apart, and JSON tells `1` from `"1"`."""
    buttons = {}
    for position, choice in enumerate(outgoing.choices):
        start = f"{outgoing.question_id}:{position}:"
        whole = start + json.dumps(choice.value).replace("{", r"\u007b")  # never a template
        buttons[whole if len(whole) <= _ID_CHARS else start] = choice.label
    return buttons


def pressed(button_id: str, label: str) -> Message:
    """The label counts as typed if the value did not fit, or if the button is not ours."""
    label = label[: limits.MESSAGE_CHARS]
    if not (ours := _ID.fullmatch(button_id)):
        return Message(text=label)
    try:
        value = parse_json(ours[2])
    except Invalid:
        value = None
    return Message(text=label, choice=value, in_reply_to=ours[1] or None)
