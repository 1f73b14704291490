"""Chatwoot on a loopback port, as an agent bot meets it.

with FakeChatwoot() as chatwoot:  # signs=False for versions before 4.13
    ...  # allow chatwoot.address, and make a channel of chatwoot.config
    chatwoot.deliver = lambda body, headers: httpx.post(hook_url, content=body, headers=headers)
    ana = chatwoot.conversation(name="Ana")
    ana.writes("my order")
    ana.clicks("Yes")
    ana.texts, ana.notes, ana.status  # what the bot has done; chatwoot.refused has its mistakes
    chatwoot.flush()  # delivers the webhooks about what the bot did
    chatwoot.fail(messages=[500, 401])  # the next two calls of that route
    ana.set_status("pending")
"""

import hmac
import json
import re
import threading
import time
from collections import defaultdict, deque
from itertools import count
from uuid import uuid4

import liquid
from liquid.exceptions import LiquidError

from tests.mock_tool import Answer, MockTool

ACCOUNT, INBOX, TEAMS = 7, 12, (3, 4)
_ROUTE = re.compile(rf"/api/v1/accounts/{ACCOUNT}/conversations/(\d+)/(\w+)")
_BOT = {"id": 1, "name": "Bot", "type": "agent_bot"}
_AGENT = {"id": 2, "name": "Agent", "email": "agent@example.com", "type": "user"}


def rendered(content, contact):
    """As a Liquid template, except between backticks. A broken one is left as it is."""
    template = re.sub(r"(?s)`.*?`", r"{% raw %}\g<0>{% endraw %}", content)
    try:
        return liquid.render(template, contact=contact, agent=_AGENT)
    except LiquidError:
        return content


class FakeChatwoot(MockTool):
    def __init__(self, *, signs=True):
        super().__init__()
        self.config = {
            "base_url": self.url,
            "access_token": "bot-access-token",
            "webhook_secret": "aSecretOfTwentyOrMoreLetters",
        }
        self.deliver, self.signs, self.respond = None, signs, self.take
        self.conversations, self.refused = {}, []
        self.ids, self.queue = count(100), deque()
        self._failures = defaultdict(deque)
        self._lock = threading.Lock()

    def conversation(self, *, channel="Channel::WebWidget", verified=False, **contact):
        id = len(self.conversations) + 1
        contact = {"id": next(self.ids), "name": "Ana", "custom_attributes": {}, **contact}
        self.conversations[id] = Conversation(self, id, channel, contact, verified)
        return self.conversations[id]

    def fail(self, **statuses):
        for action, each in statuses.items():
            self._failures[action].extend(each)

    def flush(self):
        """Gives the answer to the last webhook."""
        response = None
        while self.queue:
            response = self.post(self.queue.popleft())
        return response

    def post(self, payload, *, seconds_ago=0):
        body = json.dumps(payload).encode()
        headers = {"Content-Type": "application/json"}
        if self.signs:
            timestamp = str(int(time.time() - seconds_ago))
            secret = self.config["webhook_secret"].encode()
            digest = hmac.digest(secret, f"{timestamp}.".encode() + body, "sha256")
            headers |= {
                "X-Chatwoot-Signature": f"sha256={digest.hex()}",
                "X-Chatwoot-Timestamp": timestamp,
                "X-Chatwoot-Delivery": str(uuid4()),
            }
        for _ in range(3):
            response = self.deliver(body, headers)
            if response.status_code not in (429, 500):
                break
        if response.status_code >= 300 and payload["event"].startswith("message_"):
            conversation = self.conversations[payload["conversation"]["id"]]
            if conversation.status == "pending":
                conversation.status = "open"
        return response

    def take(self, request):
        with self._lock:
            answer = self._take(request)
        if isinstance(answer, int):
            self.refused.append((answer, request.path, request.json))
            return Answer({"error": f"Refused {request.headers} {request.json}"}, answer)
        return answer

    def _take(self, request):
        """An answer, or the status of a refusal."""
        if request.headers.get("api_access_token") != self.config["access_token"]:
            return 401
        route = _ROUTE.fullmatch(request.path)
        if not (conversation := route and self.conversations.get(int(route[1]))):
            return 404
        if request.method != "POST" or route[2] not in conversation.actions:
            return 401  # a bot's token opens nothing else
        if failures := self._failures[route[2]]:
            return failures.popleft()
        return conversation.actions[route[2]](request.json)


class Conversation:
    def __init__(self, chatwoot, id, channel, contact, verified):
        self.chatwoot, self.id, self.channel = chatwoot, id, channel
        self.contact, self.verified = contact, verified
        self.status, self.priority, self.team, self.assignee = "pending", None, None, None
        self.messages = []
        self.actions = {
            "messages": self._create_message,
            "toggle_status": self._toggle_status,
            "toggle_priority": self._toggle_priority,
            "assignments": self._assign,
        }

    @property
    def replies(self):
        return [each for each in self.messages if each["sender"] == _BOT and not each["private"]]

    @property
    def texts(self):
        return [each["content"] for each in self.replies]

    @property
    def notes(self):
        return [each["content"] for each in self.messages if each["private"]]

    def writes(self, content, **fields):
        if self.status == "resolved":
            self._change_status("pending")
        self._add("incoming", self.contact, content, **fields)
        return self.chatwoot.flush()

    def clicks(self, title, message=None):
        message = message or self.replies[-1]
        attributes = message["content_attributes"]
        item = next(each for each in attributes["items"] if each["title"] == title)
        message["content_attributes"] = attributes | {"submitted_values": [item]}
        self.chatwoot.queue.append(self.event("message_updated", message))
        return self.chatwoot.flush()

    def agent_writes(self, content, **fields):
        self.assignee = _AGENT
        self._add("outgoing", _AGENT, content, **fields)
        return self.chatwoot.flush()

    def set_status(self, status):
        self._change_status(status)
        return self.chatwoot.flush()

    def event(self, name, message):
        about = {"account": {"id": ACCOUNT, "name": "Acme"}, "inbox": {"id": INBOX, "name": "Site"}}
        return {"event": name, **message, **about, "conversation": self._payload()}

    def _payload(self):
        return {
            "id": self.id,
            "inbox_id": INBOX,
            "status": self.status,
            "channel": self.channel,
            "can_reply": True,
            "priority": self.priority,
            "labels": [],
            "custom_attributes": {},
            "meta": {
                "sender": self.contact | {"type": "contact"},
                "assignee": self.assignee,
                "team": self.team and {"id": self.team},
                "hmac_verified": self.verified,
            },
        }

    def _add(self, message_type, sender, content, **fields):
        message = {
            "id": next(self.chatwoot.ids),
            "message_type": message_type,
            "sender": sender,
            "content": content,
            "content_type": "text",
            "content_attributes": {},
            "private": False,
            **fields,
        }
        self.messages.append(message)
        self.chatwoot.queue.append(self.event("message_created", message))
        return message

    def _change_status(self, status):
        self.status = status
        named = {"open": ["conversation_opened"], "resolved": ["conversation_resolved"]}
        newer = ["conversation_status_changed", "conversation_updated"]
        for name in named.get(status, []) + (newer if self.chatwoot.signs else []):
            self.chatwoot.queue.append({"event": name, **self._payload()})

    def _create_message(self, body):
        items = body.get("content_attributes", {}).get("items", [])
        if (
            body.get("message_type", "outgoing") != "outgoing"
            or len(body["content"]) > 150_000
            or bool(items) != (body.get("content_type") == "input_select")
            or any(item.keys() != {"title", "value"} for item in items)
        ):
            return 422
        kept = ("content_type", "content_attributes", "private")
        fields = {key: body[key] for key in kept if key in body}
        return self._add("outgoing", _BOT, rendered(body["content"], self.contact), **fields)

    def _toggle_status(self, body):
        status = body.get("status") or ("resolved" if self.status == "open" else "open")
        if status not in ("open", "resolved", "pending", "snoozed"):
            return 422
        if status != self.status:
            self._change_status(status)
        return {"payload": {"success": True, "current_status": status}}

    def _toggle_priority(self, body):
        if body.get("priority") not in ("low", "medium", "high", "urgent"):
            return 422
        self.priority = body["priority"]
        if self.chatwoot.signs:
            self.chatwoot.queue.append({"event": "conversation_updated", **self._payload()})
        return Answer(b"", headers={"Content-Type": "application/json"})

    def _assign(self, body):
        if "assignee_id" in body:
            self.assignee = _AGENT
        elif body.get("team_id") in TEAMS:
            self.team = body["team_id"]
        else:
            return 404
        return {"id": self.team}
