"""A language model's provider on a loopback port. It speaks the protocol that the path asks for.

with MockModel() as mock:                      # or the fixture `language_model`
    mock.connect(specialist)                   # a connection "main", made the specialist's model
    mock.script(calls("lookup", {"id": 7}), "It has shipped.")  # in order; the last one repeats
    mock.script(Answer({"error": "down"}, 500))                 # as in mock_tool
    mock.script(lambda asked: asked.last_text.upper())
    mock.asked[-1].system, .texts, .tool_names, .tool_results   # whatever the protocol
    mock.requests, mock.hold(), mock.wait_for_requests(1)       # as in mock_tool
"""

import json
import threading
from dataclasses import dataclass, field
from itertools import count

from tests.mock_tool import Answer, MockTool, RawAnswer

INPUT_TOKENS, OUTPUT_TOKENS = 11, 7
_ids = count(1)


@dataclass
class Says:
    text: str = ""
    requests: list = field(default_factory=list)  # (name, arguments); a string is sent as it is


def calls(name, arguments=None, *, text=""):
    return Says(text, [(name, {} if arguments is None else arguments)])


class Asked:
    """A request, read in the same way for every protocol."""

    def __init__(self, body):
        self.body = body
        self.system = body.get("system") or body.get("instructions") or ""
        self.tool_names = [each.get("function", each)["name"] for each in body.get("tools", [])]
        self.texts, self.tool_results = [], []  # (role, text), and texts
        for item in body.get("messages") or body.get("input") or []:
            role, content = item.get("role"), item.get("content")
            if role == "system":
                self.system = content
            elif role == "tool" or "output" in item:
                self.tool_results.append(item.get("output", content))
            elif role and isinstance(content, str):
                self.texts.append((role, content))
            elif role:
                blocks = content or []
                self.texts += [(role, each["text"]) for each in blocks if "text" in each]
                self.tool_results += [each["content"] for each in blocks if "tool_use_id" in each]

    @property
    def last_text(self):
        return self.texts[-1][1]


class MockModel(MockTool):
    def __init__(self, *answers, tls=None):
        super().__init__(tls=tls)
        self.base_url = f"{self.url}/v1"
        self._turn = threading.Lock()
        self.script(*answers or ["Hello from the model."])

    def script(self, *answers):
        self._answers = list(answers)
        self.respond = self._next_answer

    @property
    def asked(self):
        return [Asked(each.json) for each in self.requests]

    def connection(self, name="main", provider="openai_compatible", **fields):
        """The body for `POST O/models/`."""
        fixed = {"name": name, "provider": provider, "model": "mock-1", "base_url": self.base_url}
        return fixed | fields

    def connect(self, specialist, name="main", *, setting="model", api_key="", **fields):
        """Store a connection, and make the specialist answer with it. The caller allows it."""
        from skills.actions.locks import raise_generation
        from skills.encryption import seal
        from skills.models import ModelConnection

        connection = ModelConnection(
            organization_id=specialist.organization_id,
            sealed_api_key=api_key and seal(api_key),
            **self.connection(name, **fields),
        )
        connection.save()
        specialist.refresh_from_db()
        specialist.stored_settings |= {setting: name, "answered_by": "engine"}
        specialist.save()
        raise_generation(specialist)
        return connection

    def _next_answer(self, request):
        with self._turn:
            answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        if callable(answer):
            answer = answer(Asked(request.json))
        if isinstance(answer, Answer | RawAnswer | dict):
            return answer
        write = _PROTOCOLS[request.path.rpartition("/")[2]]
        return write(Says(answer) if isinstance(answer, str) else answer)


def _spelled(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def chat_body(says):
    message = {"role": "assistant", "content": says.text or None}
    if says.requests:
        message["tool_calls"] = [
            {
                "id": f"call_{next(_ids)}",
                "type": "function",
                "function": {"name": name, "arguments": _spelled(arguments)},
            }
            for name, arguments in says.requests
        ]
    reason = "tool_calls" if says.requests else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }


def responses_body(says):
    content = [{"type": "output_text", "text": says.text, "annotations": []}]
    output = [{"type": "message", "role": "assistant", "content": content}] if says.text else []
    output += [
        {
            "type": "function_call",
            "call_id": f"call_{next(_ids)}",
            "name": name,
            "arguments": _spelled(arguments),
        }
        for name, arguments in says.requests
    ]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return {"status": "completed", "error": None, "output": output, "usage": usage}


def messages_body(says):
    content = [{"type": "text", "text": says.text}] if says.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": arguments}
        for name, arguments in says.requests
    ]
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": "tool_use" if says.requests else "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


_PROTOCOLS = {"completions": chat_body, "responses": responses_body, "messages": messages_body}
