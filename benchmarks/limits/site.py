"""A specialist to arrange a case in, and the request that is then measured."""

import io
import json
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4
from wsgiref.util import setup_testing_defaults

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from skillengine.wsgi_request import Handler

ORGANIZATION = "/api/v1/orgs/bench/"


class Client:
    """Calls the application as a server would, with nothing around it to add to the cost."""

    def __init__(self, key: str) -> None:
        self._application, self._authorization = Handler(), f"Bearer {key}"

    def send(self, request: "Request") -> bytes:
        environ = {
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.url,
            "HTTP_HOST": "localhost",
            "HTTP_AUTHORIZATION": self._authorization,
            "CONTENT_TYPE": request.content_type,
            "CONTENT_LENGTH": str(len(request.body)),
            "wsgi.input": io.BytesIO(request.body),
        }
        setup_testing_defaults(environ)
        response: Any = self._application(environ, lambda *status_and_headers: None)  # type: ignore[arg-type]
        response.close()
        if response.status_code != request.status:
            raise RuntimeError(f"{response.status_code} {response.text[:300]}")
        return bytes(response.content)


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: bytes
    status: int  # what it must be answered with, or the case measures something else
    content_type: str = "application/json"
    first: "Request | None" = None  # unmeasured, so that the worker has the catalog


class Site:
    def __init__(self, client: Client) -> None:
        self.client, slug = client, uuid4().hex
        self.url = f"{ORGANIZATION}specialists/"
        self.do("POST", "", {"slug": slug, "region": "US", "time_zone": "UTC"}, 201)
        self.url += f"{slug}/"

    def request(self, method: str, path: str, body: object, status: int = 200) -> Request:
        data = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
        return Request(method, path if path.startswith("/") else self.url + path, data, status)

    def do(self, method: str, path: str, body: object, status: int = 200) -> Any:
        return json.loads(self.client.send(self.request(method, path, body, status)))

    def message(self, text: str, status: int = 200, **fields: object) -> Request:
        first = self.request("POST", "messages/", {"thread": uuid4().hex, "text": "a warm-up"})
        body = {"thread": "t", "text": text, **fields}
        return replace(self.request("POST", "messages/", body, status), first=first)

    def say(self, text: str, **fields: object) -> Any:
        return json.loads(self.client.send(self.message(text, 200, **fields)))

    def saving(self, status: int = 201, slug: str = "", **definition: object) -> Request:
        definition = {"name": "Skill", "trigger": {"keywords": ["begin"]}, **definition}
        body = {"slug": slug or uuid4().hex, "definition": definition, "publish": True}
        return self.request("POST", "skills/", body, status)

    def publish(self, **definition: Any) -> Any:
        return json.loads(self.client.send(self.saving(**definition)))

    def upload(self, name: str, data: bytes, status: int, path: str = "import/") -> Request:
        form = encode_multipart(BOUNDARY, {"file": ContentFile(data, name)})
        return Request("POST", self.url + path, form, status, MULTIPART_CONTENT)


def question(id: str, then: str, **fields: object) -> dict[str, Any]:
    step = {"id": id, "type": "collect_input", "input_key": id, "input_prompt": f"The {id}?"}
    return step | {"next_step_id": then} | fields


def choice(options: list[Any], **fields: object) -> dict[str, Any]:
    return question("kind", "end", input_validation={"type": "choice", "options": options} | fields)


END = {"id": "end", "type": "end"}
