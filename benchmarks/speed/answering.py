"""Answers a flow's questions in this process, for `against`, with whichever checkout is imported.

For each line that it reads, it plays that many conversations and writes one line of JSON: for each
kind of answer, the seconds of CPU that the application took and the texts that it encoded.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from io import BytesIO
from itertools import count, cycle, permutations
from typing import Any
from unittest.mock import patch
from uuid import uuid4
from wsgiref.util import setup_testing_defaults

from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse

from benchmarks.installing import in_this_process, installed

_SIZES = {"type": "choice", "options": ["small", "medium", "large"]}
VALIDATIONS: dict[str, dict[str, Any]] = {
    "pattern": {"regex": "[0-9]{8}"},
    "email": {"type": "email"},
    "number": {"type": "number"},
    "date": {"type": "date"},
    "choice": _SIZES,
    "button": _SIZES,
    "text": {},
    "yes": {"type": "yes_no"},
}
_WORDS = ("lid", "base", "handle", "lamp", "door", "cord", "shelf", "dial", "tray", "hinge", "leg")
_STORIES = cycle("The {}, {} and {} are cracked".format(*each) for each in permutations(_WORDS, 3))
_NUMBERS = count(1)
_EXAMPLES = {
    "hours": ["When do you open?", "What time do you close?", "Are you open on Sundays?"],
    "refunds": ["I want my money back", "Where is my refund?", "Can I get a refund?"],
    "shipping": ["How much is delivery?", "Do you ship abroad?", "How long does shipping take?"],
}


class Host:
    def __init__(self, key: str) -> None:
        self._application: Callable[..., HttpResponse] = get_wsgi_application()  # type: ignore[assignment]
        self._key = key
        self.seconds = 0.0  # of CPU, for the last request

    def post(self, path: str, **body: Any) -> Any:
        data = json.dumps(body).encode()
        environ: dict[str, Any] = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": f"/api/v1/orgs/bench/specialists/{path}",
            "HTTP_AUTHORIZATION": f"Bearer {self._key}",
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(data)),
            "wsgi.input": BytesIO(data),
        }
        setup_testing_defaults(environ)
        started = time.process_time()
        response = self._application(environ, lambda status, headers: None)
        response.close()
        self.seconds = time.process_time() - started
        assert response.status_code < 300, response.content
        return json.loads(response.content)


def set_up(host: Host) -> None:
    host.post("", slug="shop", region="US", time_zone="UTC")
    steps: list[dict[str, Any]] = [
        {"id": kind, "type": "collect_input", "input_key": kind, "input_prompt": f"Your {kind}?"}
        | {"input_validation": VALIDATIONS[kind], "next_step_id": then}
        for kind, then in zip(VALIDATIONS, [*list(VALIDATIONS)[1:], None], strict=True)
    ]
    definitions: dict[str, Any] = {
        slug: {"trigger": {"examples": examples}, "instructions": "Be brief."}
        for slug, examples in _EXAMPLES.items()
    }
    for slug, definition in (definitions | {"form": {"steps": steps}}).items():
        host.post("shop/skills/", slug=slug, definition=definition | {"name": slug}, publish=True)


def new_answers() -> dict[str, Any]:
    """By kind. Those that differ between customers do so here, or caches would hide their cost."""
    number = next(_NUMBERS)
    return {
        "pattern": str(10_000_000 + number),
        "email": f"sam{number}@example.com",
        "number": number,
        "date": (date(2031, 1, 1) + timedelta(number)).isoformat(),
        "choice": "large",
        "button": "small",
        "text": next(_STORIES),
        "yes": True,
    }


def play(host: Host, conversations: int) -> dict[str, dict[str, float]]:
    from skills.semantic.encoders.onnx_encoder import OnnxEncoder

    used: dict[str, dict[str, float]] = defaultdict(lambda: {"seconds": 0, "encoded": 0})
    with patch.object(OnnxEncoder, "encode", autospec=True, side_effect=OnnxEncoder.encode) as spy:
        for thread in (uuid4().hex for _ in range(conversations)):
            host.post("shop/start/", thread=thread, skill="form")
            for kind, value in new_answers().items():
                message = {"text": "yes" if value is True else str(value)}
                message |= {"choice": value} if kind == "button" else {}
                spy.reset_mock()
                turn = host.post("shop/messages/", thread=thread, message_id=kind, **message)
                assert turn["execution"]["collected_data"][kind] == value, turn
                used[kind]["seconds"] += host.seconds
                used[kind]["encoded"] += spy.call_count
        host.post("shop/evaluate/", text=f"when are you open, {uuid4()}")
        assert spy.called, "The model is not in use, so that nothing encoded would prove nothing."
    return used


def main() -> None:
    with installed(sys.argv[1], "english") as (installation, _), in_this_process(installation):
        host = Host(installation.new_organization("bench"))
        set_up(host)
        for line in sys.stdin:
            print(json.dumps(play(host, int(line))), flush=True)


if __name__ == "__main__":
    main()
