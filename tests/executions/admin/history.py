"""A little history for the tests of its pages."""

import pytest

from executions.models import Execution, Thread
from tests.admin_client import ACME
from tests.definitions import ask, end, flow, guidance

CONVERSATIONS, RUNS = f"{ACME}conversations/", f"{ACME}runs/"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"


@pytest.fixture
def history(api):
    api.publish(
        "order", flow("order", ask("number", "done", name="Which order"), end("done", "Ok"))
    )
    api.publish("refunds", guidance("refund", "退款"))
    api.publish("shipping", guidance("shipping", priority=5))
    conversations = {
        "done": ["my order", "أين الطَّلب"],
        "open": ["ORDER 100%"],
        "human": ["my order", "talk to a human"],
        "guided": ["我想申请退款 shipping"],
        "lost": ["Café a_b (x)", "hello"],
    }
    for thread, texts in conversations.items():
        for text in texts:
            api.say(text, thread)


def run_url(thread):
    runs = Execution.across_organizations.filter(thread__name=thread)
    return f"{RUNS}{runs.earliest('started_at').id}/"


def transcript_url(thread):
    return f"{CONVERSATIONS}{Thread.across_organizations.get(name=thread).id}/"
