"""`pay` calls `verify`, which holds a secret. `book` and the others are digressions from it."""

from tests.definitions import EMAIL, ask, call, call_flow, end, flow

PIN = "739158"
NUMBER = {"type": "number"}


FLOWS = {
    "verify": flow(
        "verify",
        ask("pin", "email", validation={"regex": "[0-9]{6}"}, sensitive=True),
        ask("email", "check", validation=EMAIL),
        call("check", "lookup", arguments={"pin": "pin"}),
    ),
    "pay": flow(
        "pay",
        call_flow("who", "verify", "charge"),
        call("charge", "lookup", "done", arguments={"pin": "who.pin", "to": "who.email"}),
        end("done", "Paid by {{who.email}}."),
    ),
    **{
        name: flow(name, ask("seats", "done", validation=NUMBER), end("done", "{{seats}} seats."))
        for name in ("book", "dine", "fly")
    },
}


def publish_flows(api):
    for slug, definition in FLOWS.items():
        api.publish(slug, definition)


def statuses(runs):
    """By skill, of a turn's `executions` or of history's."""
    return {run["skill"]: run["end_reason"] or run["status"] for run in runs}
