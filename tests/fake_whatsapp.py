"""WhatsApp's Cloud API on a loopback port, as strict as Meta's documentation.

with FakeWhatsApp() as meta:
    ...  # allow meta.address, and make a channel of meta.config
    meta.deliver = lambda body, headers: httpx.post(hook_url, content=body, headers=headers)
    ana = meta.customer("Ana")
    ana.writes("my order")  # or meta.post(messages=[ana.text("my order")]), which can be repeated
    ana.presses("Yes")
    ana.inbox  # the sends that were accepted; meta.refused has the others
    meta.fail(131000, 190)  # the next two sends
    meta.report(ana.inbox[-1], "delivered")
"""

import hmac
import json
import threading
import time
from collections import deque
from itertools import count

from jsonschema import Draft202012Validator

from tests.mock_tool import Answer, MockTool

PHONE_NUMBER_ID = "106540352242922"
WINDOW_SECONDS = 24 * 60 * 60
PAIR_SECONDS, PAIR_BURST = 6, 45


def _text(most):
    return {"type": "string", "pattern": r"\S", "maxLength": most}


def _object(optional=None, **required):
    return {
        "type": "object",
        "properties": required | (optional or {}),
        "required": list(required),
        "additionalProperties": False,
    }


def _list(item, most):
    return {"type": "array", "items": item, "minItems": 1, "maxItems": most}


def _interactive(kind, action):
    header = _object(type={"const": "text"}, text=_text(60))
    edges = {"header": header, "footer": _object(text=_text(60))}
    return _object(edges, type={"const": kind}, body=_object(text=_text(1024)), action=action)


def _send(kind, content):
    optional = {
        "recipient_type": {"const": "individual"},
        "to": {"type": "string", "pattern": r"^\+[0-9]+$"},  # or a country code may be added
        "recipient": {"type": "string", "pattern": r"^[A-Z]{2}\.(ENT\.)?[A-Za-z0-9]{1,128}$"},
        "biz_opaque_callback_data": _text(512),
    }
    product = {"const": "whatsapp"}
    return _object(optional, messaging_product=product, type={"const": kind}, **{kind: content})


_BUTTON = _object(type={"const": "reply"}, reply=_object(id=_text(256), title=_text(20)))
_ROW = _object({"description": _text(72)}, id=_text(200), title=_text(24))
_SECTIONS = _list(_object({"title": _text(24)}, rows=_list(_ROW, 10)), 10)
_SENDS = [
    _send("text", _object({"preview_url": {"type": "boolean"}}, body=_text(4096))),
    _send("interactive", _interactive("button", _object(buttons=_list(_BUTTON, 3)))),
    _send("interactive", _interactive("list", _object(button=_text(20), sections=_SECTIONS))),
]
_SEND = Draft202012Validator({"anyOf": _SENDS})


def text_of(send):
    return send["text"]["body"] if "text" in send else send["interactive"]["body"]["text"]


def options_of(send):
    """Its buttons, or its list's rows."""
    action = send.get("interactive", {}).get("action", {})
    rows = [row for section in action.get("sections", []) for row in section["rows"]]
    return rows or [button["reply"] for button in action.get("buttons", [])]


def is_well_formed(send):
    if not _SEND.is_valid(send):
        return False
    options = options_of(send)
    has_buttons = send.get("interactive", {}).get("type") == "button"
    distinct = ["id", "title"] if has_buttons else ["id"]
    return len(options) <= 10 and all(
        len({option[key] for option in options}) == len(options) for key in distinct
    )


class FakeWhatsApp(MockTool):
    def __init__(self, *, limits_rates=True):
        super().__init__()
        self.config = {
            "phone_number_id": PHONE_NUMBER_ID,
            "access_token": "EAAG-access-token",
            "app_secret": "test-secret",
            "verify_token": "verify-token",
            "api_url": f"{self.url}/v26.0",
        }
        self.deliver = None
        self.customers, self.refused = [], []
        self.respond, self.limits_rates = self.take, limits_rates
        self.ids = count(1)
        self._failures, self._last_sends = deque(), deque(maxlen=80)
        self._lock = threading.Lock()

    def customer(self, name="Ana", *, has_number=True, has_user_id=True):
        serial = next(self.ids)
        number = f"1555{serial:07}" if has_number else None
        self.customers.append(Customer(self, name, number, f"US.{serial}" if has_user_id else None))
        return self.customers[-1]

    def fail(self, *codes):
        self._failures.extend(codes)

    def change(self, phone_number_id=PHONE_NUMBER_ID, **updates):
        senders = {
            each.get("from_user_id") or each.get("from") for each in updates.get("messages", [])
        }
        contacts = [each.contact for each in self.customers if each.id in senders]
        metadata = {"display_phone_number": "15550783881", "phone_number_id": phone_number_id}
        value = {"messaging_product": "whatsapp", "metadata": metadata, "contacts": contacts}
        return {"field": "messages", "value": value | updates}

    def post(self, *changes, **updates):
        entry = {"id": "102290129340398", "changes": list(changes) or [self.change(**updates)]}
        payload = {"object": "whatsapp_business_account", "entry": [entry]}
        return self.post_bytes(json.dumps(payload).encode())

    def post_bytes(self, body):
        digest = hmac.digest(self.config["app_secret"].encode(), body, "sha256")
        headers = {"X-Hub-Signature-256": f"sha256={digest.hex()}"}
        return self.deliver(body, {"Content-Type": "application/json", **headers})

    def report(self, send, status, code=None):
        customer = self._recipient(send)
        update = _present(
            id=send["id"],
            status=status,
            timestamp=str(int(time.time())),
            recipient_id=customer.number,
            recipient_user_id=customer.user_id,
            biz_opaque_callback_data=send.get("biz_opaque_callback_data"),
            errors=code and [{"code": code, "title": "Failed", "message": "Failed"}],
        )
        return self.post(statuses=[update], contacts=[customer.contact])

    def take(self, request):
        with self._lock:
            if (code := self._fault(request)) is not None:
                self.refused.append((code, request.json))
                # Meta's messages quote the request, as this one does.
                message = f"Refused {request.headers.get('Authorization')} {request.json}"
                error = {"message": message, "type": "OAuthException", "code": code}
                return Answer({"error": error}, 401 if code == 190 else 400)
            send = request.json | {"id": f"wamid.out{next(self.ids)}"}
            customer = self._recipient(send)
            customer.inbox.append(send)
        contact = _present(input=send.get("to") or customer.id, **customer.ids)
        messages = [{"id": send["id"]}]
        return {"messaging_product": "whatsapp", "contacts": [contact], "messages": messages}

    def _fault(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.config['access_token']}":
            return 190
        is_route = (request.method, request.path) == ("POST", f"/v26.0/{PHONE_NUMBER_ID}/messages")
        if not (is_route and is_well_formed(request.json)):
            return 100
        if not (customer := self._recipient(request.json)):
            return 131026
        if time.time() - customer.wrote_at > WINDOW_SECONDS:
            return 131047
        if self._failures:
            return self._failures.popleft()
        return self._rate_fault(customer) if self.limits_rates else None

    def _rate_fault(self, customer):
        now = time.monotonic()
        if len(self._last_sends) == self._last_sends.maxlen and now - self._last_sends[0] < 1:
            return 130429
        if customer.rested_at - now > (PAIR_BURST - 1) * PAIR_SECONDS:
            return 131056
        self._last_sends.append(now)
        customer.rested_at = max(customer.rested_at, now) + PAIR_SECONDS
        return None

    def _recipient(self, send):
        wanted = send.get("to", "").removeprefix("+") or send.get("recipient")
        return next(
            (each for each in reversed(self.customers) if wanted in each.ids.values()), None
        )


class Customer:
    def __init__(self, meta, name, number, user_id):
        self.meta, self.name, self.number, self.user_id = meta, name, number, user_id
        self.inbox = []
        self.wrote_at = self.rested_at = 0

    @property
    def id(self):
        return self.user_id or self.number

    @property
    def ids(self):
        return _present(wa_id=self.number, user_id=self.user_id)

    @property
    def contact(self):
        return {"profile": {"name": self.name}, **self.ids}

    @property
    def texts(self):
        return [text_of(send) for send in self.inbox]

    def message(self, kind, content, *, seconds_ago=0, **fields):
        sent_at = int(time.time() - seconds_ago)
        self.wrote_at = max(self.wrote_at, sent_at)
        sender = _present(**{"from": self.number}, from_user_id=self.user_id)
        head = {"id": f"wamid.in{next(self.meta.ids)}=", "timestamp": str(sent_at), "type": kind}
        return sender | head | {kind: content} | fields

    def text(self, words, **fields):
        return self.message("text", {"body": words}, **fields)

    def sends(self, kind, content, **fields):
        return self.meta.post(messages=[self.message(kind, content, **fields)])

    def writes(self, words, **fields):
        return self.sends("text", {"body": words}, **fields)

    def presses(self, title, send=None):
        send = send or self.inbox[-1]
        option = next(each for each in options_of(send) if each["title"] == title)
        kind = f"{send['interactive']['type']}_reply"
        context = {"from": "15550783881", "id": send["id"]}
        return self.sends("interactive", {"type": kind, kind: option}, context=context)

    def changes_number(self):
        serial = next(self.meta.ids)
        number, user_id = f"1555{serial:07}", self.user_id and f"US.{serial}"
        system = _present(
            type="user_changed_user_id" if user_id else "user_changed_number",
            body="The customer changed their number",
            wa_id=number,
            user_id=user_id,
            previous_user_id=self.user_id,
        )
        message = self.message("system", system)
        self.number, self.user_id = number, user_id
        return self.meta.post(messages=[message])


def _present(**fields):
    return {key: value for key, value in fields.items() if value}
