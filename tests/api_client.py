"""A caller of the REST API, holding one key."""

import secrets
from datetime import UTC, datetime

from django.test import Client

from skills.models import ApiKey


def make_key(organization, role, **fields):
    """Its last use is never old, so that using it writes nothing."""
    key = secrets.token_urlsafe()
    fields = {"prefix": key[:8], "last_used_at": datetime(2999, 1, 1, tzinfo=UTC), **fields}
    ApiKey(organization=organization, role=role, digest=ApiKey.digest_of(key), **fields).save()
    return key


class Api:
    """Paths are relative to the specialist; `../../tools/` reaches the organization's routes."""

    def __init__(self, specialist, role="admin", key=None):
        self.key = key or make_key(specialist.organization, role)
        self.specialist = specialist
        self.org_url = f"/api/v1/orgs/{specialist.organization.slug}/"
        self.url = f"{self.org_url}specialists/{specialist.slug}/"

    def request(self, method, path, body=None, **options):
        url = self.org_url + path[6:] if path.startswith("../../") else self.url + path
        send = getattr(Client(headers={"Authorization": f"Bearer {self.key}"}), method)
        if method == "get":
            return send(url, body, **options)
        return send(url, body or {}, content_type="application/json", **options)

    def ok(self, method, path, body=None):
        response = self.request(method, path, body)
        assert response.status_code < 300, response.content.decode()
        return response.json() if response.content else None

    def publish(self, slug, definition):
        """Create or update the skill, and publish it."""
        body = {"definition": definition, "publish": True}
        if self.request("get", f"skills/{slug}/").status_code == 200:
            return self.ok("put", f"skills/{slug}/", body)
        return self.ok("post", "skills/", {"slug": slug, **body})

    def configure(self, **settings):
        return self.ok("patch", "", settings)

    def add_tool(self, name, **fields):
        """Create the tool, and bind it to the specialist."""
        tool = self.ok("post", "../../tools/", {"name": name, **fields})
        self.configure(tools=[*self.ok("get", "")["tools"], name])
        return tool

    def say(self, text, thread="t", **fields):
        return self.ok("post", "messages/", {"thread": thread, "text": text, **fields})
