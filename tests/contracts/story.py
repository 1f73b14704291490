"""What is done to a new installation, through the API, before its database is dumped."""

from tests.contracts.frozen import SPECIALIST, TOOL_HEADERS
from tests.definitions import ask, call, end, flow, guidance, say, when

PIN = "493817"
SETTINGS = {
    "name": "Support",
    "persona": "Be brief.",
    "prompt_assembler_enabled": True,
    "region": "AE",
    "time_zone": "Asia/Dubai",
    "phrases": {"cancelled": {"en": "Dropped.", "ar": "تم الإلغاء."}},
    "tools": ["unlock"],
}
REFUNDS = guidance(
    "refund",
    "退款",
    name="Refunds",
    trigger={
        "intents": ["refund"],
        "examples": ["I want my money back", "Can I get my money back?", "Give me back my payment"],
        "counter_examples": ["Is my money safe with you?"],
        "conditions": [when("context.plan", "neq", "trial")],
    },
    instructions="Refunds take five days.\nIt's 100% of the price; a \\ stays a \\.",
    response_templates=[{"name": "late", "text": {"en": "Too late.", "ar": "فات الأوان."}}],
    red_lines=[{"rule": "Never guarantee a refund.", "pattern": "guarantee"}],
    escalation_rules=[{"keywords": ["chargeback"], "reason": "Chargeback", "priority": "HIGH"}],
    tools=["unlock"],
)
HOURS = guidance(name="Hours", trigger={"examples": ["When do you open?", "When do you close?"]})
UNLOCK = flow(
    "unlock",
    say("hello", "Happy to help.", "pin"),
    ask("pin", "card", validation={"regex": "[0-9]{6}"}, sensitive=True, max_visits=2),
    ask("card", "bank", validation={"type": "choice", "options": ["debit", "credit"]}),
    call(
        "bank",
        "unlock",
        "decide",
        arguments={"pin": "pin", "card": "card", "plan": "context.plan", "via": {"value": "chat"}},
        on_failure_step_id="person",
    ),
    {
        "id": "decide",
        "type": "condition",
        "branches": [{"conditions": [when("bank.ok", "eq", True)], "next_step_id": "done"}],
        "default_next_step_id": "person",
    },
    end("done", "Your {{card}} card is unlocked."),
    {"id": "person", "type": "transfer", "transfer_reason": "Still locked"},
    name="Unlock a card",
)
SAVED_TEST = {
    "name": "Unlocking",
    "turns": [
        {"text": "unlock my card", "expect": {"skill": "unlock", "current_step_id": "pin"}},
        {"text": "000000"},
        {"text": "debit", "tool_results": {"unlock": {"ok": True}}, "expect": {"action": "end"}},
    ],
}
# Outside the promise: a trace, and the wording of findings.
_PRIVATE = {"trace", "warnings", "errors"}


def play(caller, tool_url):
    """Returns what a later release must find, and what it must do next."""
    tool = caller.ok("POST", "tools/", {"name": "unlock", "url": tool_url, "headers": TOOL_HEADERS})
    caller.ok("POST", "specialists/", {"slug": "support", **SETTINGS})
    skills, first = f"{SPECIALIST}skills/", {**REFUNDS, "instructions": "Refunds take a week."}
    definitions = {"refunds": first, "hours": HOURS, "unlock": UNLOCK}
    for slug, definition in (definitions | {"off": guidance("x"), "gone": guidance("y")}).items():
        made = caller.ok("POST", skills, {"slug": slug, "definition": definition, "publish": True})
    caller.ok("DELETE", f"{skills}gone/")
    caller.ok("PUT", f"{skills}off/toggle/", {"enabled": False})
    caller.ok("PUT", f"{skills}refunds/", {"definition": REFUNDS})
    caller.ok("POST", f"{skills}refunds/publish/", {"note": "Faster now"})
    caller.ok("PUT", f"{skills}hours/", {"definition": {**HOURS, "description": "A draft"}})
    caller.ok("POST", f"{SPECIALIST}tests/", SAVED_TEST)

    caller.say("asking", "أريد refund")
    for text in ("unlock my card", "111111", "debit"):
        finished = caller.say("finished", text)
    caller.say("waiting", "unlock my card", context={"plan": "pro"})
    repeat = {"thread": "waiting", "text": PIN, "message_id": "m-2"}
    waiting = caller.say(**repeat)
    # The waiting run is then on a version that is no longer the published one.
    changed = [
        step | {"messages": "Done."} if step["id"] == "done" else step for step in UNLOCK["steps"]
    ]
    caller.ok(
        "PUT", f"{skills}unlock/", {"definition": UNLOCK | {"steps": changed}, "publish": True}
    )

    reads = ["specialists/", "tools/", "executions/", "turns/", skills, f"{SPECIALIST}tests/"]
    reads += [f"{skills}refunds/versions/", f"versions/{made['id']}:1/"]
    reads += [f"executions/{finished['execution']['id']}/"]
    return {
        "reads": {path: _public(caller.ok("GET", path)) for path in reads},
        "repeat": {"request": repeat, "answer": waiting},
        "next": {
            "request": {
                "thread": "waiting",
                "text": "credit",
                "in_reply_to": waiting["question_id"],
            },
            "reply": "Your credit card is unlocked.",
            "arguments": {"pin": PIN, "card": "credit", "plan": "pro", "via": "chat"},
        },
        "sensitive": PIN,
        "signing_secret": tool["signing_secret"],
        "by_meaning": {"i want my money back please": "refunds", "when do you open today": "hours"},
    }


def _public(value):
    if isinstance(value, dict):
        return {key: _public(item) for key, item in value.items() if key not in _PRIVATE}
    return [_public(item) for item in value] if isinstance(value, list) else value
