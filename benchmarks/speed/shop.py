"""The skills that the benchmark serves, and what customers say to them."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any
from uuid import uuid4

from benchmarks.speed.load import Conversation, Exchange

ORGANIZATION = "bench"
API = f"/api/v1/orgs/{ORGANIZATION}/"
FIRST_QUESTION = "What is the order number?"

_order_numbers = count(10_000_000)


def flow(first_question: str = FIRST_QUESTION) -> dict[str, Any]:
    return {
        "name": "Order status",
        "trigger": {"keywords": ["my order"]},
        "steps": [
            {
                "id": "ask_order",
                "type": "collect_input",
                "input_prompt": first_question,
                "input_key": "order",
                "input_validation": {"regex": "[0-9]{8}"},
                "next_step_id": "ask_email",
            },
            {
                "id": "ask_email",
                "type": "collect_input",
                "input_prompt": "What is your e-mail address?",
                "input_key": "email",
                "input_validation": {"type": "email"},
                "next_step_id": "done",
            },
            {"id": "done", "type": "end", "messages": "We will write to {{email}} on {{order}}."},
        ],
    }


def script() -> list[tuple[str, str]]:
    """The flow's three messages, each with its reply."""
    order = next(_order_numbers)
    email = f"buyer{order}@example.com"
    return [
        ("where is my order?", FIRST_QUESTION),
        (str(order), "What is your e-mail address?"),
        (email, f"We will write to {email} on {order}."),
    ]


def turn(specialist: str, thread: str, text: str, expected: str) -> Exchange:
    body = {"thread": thread, "text": text, "message_id": uuid4().hex}
    return Exchange(f"{API}specialists/{specialist}/messages/", body, expected)


def conversation(turns: int = 3) -> Conversation:
    """On a new thread, which goes through the flow again and again."""

    def endless() -> Iterator[tuple[str, str]]:
        while True:
            yield from script()

    thread = uuid4().hex
    return [turn("shop", thread, *said) for said in islice(endless(), turns)]


def conversations(number: int) -> list[Conversation]:
    return [conversation() for _ in range(number)]


def baseline_conversations(number: int) -> list[Conversation]:
    return [
        [Exchange("/baseline/", each.body, each.body["text"]) for each in one]
        for one in conversations(number)
    ]


def guidance(number: int, keywords: int = 5) -> dict[str, Any]:
    return {
        "name": f"Topic {number}",
        "trigger": {"keywords": [f"topic{number}word{each}x" for each in range(keywords)]},
        "instructions": f"Explain topic {number}. " + "Be brief, and promise nothing. " * 20,
    }


def question_about(specialist: str, number: int) -> Conversation:
    text = f"hello, I would like to know more about topic{number}word0x please"
    return [turn(specialist, uuid4().hex, text, f"Explain topic {number}.")]
