import time
from contextlib import contextmanager
from uuid import uuid4

import jwt
from django.db import connection
from django.test import Client

from tests.executions.channels.customers import work

SECRET = "0123456789abcdef" * 4
SHOP = "https://shop.example"


def identity(secret=SECRET, algorithm="HS256", **claims):
    """A claim given as None is left out."""
    claims = {"sub": "42", "exp": int(time.time()) + 3600, **claims}
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, secret, algorithm)


def refusal(response):
    assert response["Content-Type"] == "application/problem+json"
    return response.status_code, response.json()["code"]


@contextmanager
def statements():
    """The first word of each, plain SQL's too."""
    verbs = []

    def note(execute, sql, *rest):
        verbs.append(sql.split()[0])
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield verbs


class Browser:
    """Calls a web chat's public routes, as its page does."""

    def __init__(self, channel, token=None, **meta):
        self.channel, self.token, self.cursor = channel, token, ""
        self.client = Client(enforce_csrf_checks=True, **meta)

    def request(self, method, route, body=None, **headers):
        if self.token:
            headers = {"Authorization": f"Bearer {self.token}", **headers}
        send = getattr(self.client, method)
        path = f"{self.channel.path}{route}"
        return send(path, body or {}, content_type="application/json", headers=headers)

    def arrives(self, **body):
        response = self.request("post", "visitors/", body)
        assert response.status_code == 201, response.content
        self.token = response.json()["token"]
        return self

    def post(self, text="hi", **fields):
        return self.request("post", "messages/", {"text": text, "message_id": uuid4().hex} | fields)

    def writes(self, text, **fields):
        response = self.post(text, **fields)
        assert response.status_code == 202, response.content

    def polls(self):
        response = self.request("get", "messages/", {"after": self.cursor})
        assert response.status_code == 200, response.content
        self.cursor = response.json()["cursor"]
        return response.json()

    def reads(self):
        return [(each["from"], each["text"]) for each in self.polls()["results"]]

    def says(self, text, **fields):
        self.writes(text, **fields)
        work()
        return self.polls()["results"]
