from datetime import timedelta

import pytest
from django.utils import timezone

from tests.definitions import ask, call, end, flow, guidance


class Clock:
    def __init__(self):
        self.time = timezone.now()

    def now(self):
        self.time += timedelta(microseconds=1)
        return self.time

    def pass_(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(timezone, "now", (clock := Clock()).now)
    return clock


@pytest.fixture
def shop(api, clock):
    api.configure(answered_by="engine")
    api.publish("refunds", guidance("refund", name="Refunds", answer="Within 30 days."))
    api.publish("hours", flow("hours", end("open", "Nine to five."), name="Hours"))
    number = ask("number", "bye", validation={"type": "number"})
    api.publish("order", flow("order", number, end("bye", "Shipped."), name="Order"))
    return api


@pytest.fixture
def failing_flow(shop, tool):
    tool.answer(status=500)
    lookup = call("found", "lookup", "bye", on_failure_step_id="sorry")
    shop.publish("track", flow("track", lookup, end("bye", "Here."), end("sorry", "Sorry.")))
