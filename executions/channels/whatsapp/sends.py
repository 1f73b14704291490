"""The body of a request that sends a message."""

from typing import Any

from executions.channels.adapter import Outgoing
from executions.channels.buttons import buttons_of
from executions.channels.whatsapp.formatting import from_markdown

_BUTTONS, _TITLE_CHARS = 3, 20


def body_of(outgoing: Outgoing, customer: str, open_list: str) -> dict[str, Any]:
    """`open_list` labels the button that shows a list."""
    # Without its plus, a number would get the business's own country code.
    to = {"to": f"+{customer}"} if customer.isdecimal() else {"recipient": customer}
    text = from_markdown(outgoing.text)
    content: dict[str, Any] = {"type": "text", "text": {"body": text}}
    if buttons := buttons_of(outgoing):
        interactive = {"body": {"text": text}, **_action(buttons, open_list)}
        content = {"type": "interactive", "interactive": interactive}
    return {
        "messaging_product": "whatsapp",
        "recipient_type": "individual",
        **to,
        **content,
        "biz_opaque_callback_data": str(outgoing.message),
    }


def _action(buttons: dict[str, str], open_list: str) -> dict[str, Any]:
    rows = [{"id": id, "title": label} for id, label in buttons.items()]
    if len(rows) <= _BUTTONS and max(map(len, buttons.values())) <= _TITLE_CHARS:
        replies = [{"type": "reply", "reply": row} for row in rows]
        return {"type": "button", "action": {"buttons": replies}}
    action = {"button": open_list[:_TITLE_CHARS], "sections": [{"rows": rows}]}
    return {"type": "list", "action": action}
