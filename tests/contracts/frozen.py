"""The releases' folders, and how their databases are opened."""

import os
import re
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit
from uuid import uuid4

import httpx
import psycopg
import pytest

from tests.server import PATIENCE_SECONDS
from tests.skillengine.installation.conftest import Machine

FOLDER = Path(__file__).parent / "releases"
each_release = pytest.mark.parametrize(
    "release", sorted(FOLDER.glob("*/")), ids=lambda folder: folder.name
)

# Test data. They open the dumps, and nothing else.
SECRET_KEY = "test-data-not-a-secret-it-only-opens-the-frozen-dumps"
USERNAME, PASSWORD = "owner", "test-data-not-a-password"
TOOL_HEADERS = {"X-Api-Key": "test-data-not-a-tool-key"}

SPECIALIST = "specialists/support/"


class Installation(Machine):
    def __init__(self, folder, database_url):
        super().__init__(folder, DATABASE_URL=database_url, SKILLENGINE_SECRET_KEY=SECRET_KEY)
        self.database_url = database_url

    def execute(self, sql):
        if self.database_url.startswith("sqlite"):
            with closing(sqlite3.connect(self.data_dir / "frozen.sqlite3")) as database:
                database.executescript(sql)
        else:
            with psycopg.connect(self.database_url) as database:
                database.execute(sql)

    def query(self, sql):
        if self.database_url.startswith("sqlite"):
            database = sqlite3.connect(self.data_dir / "frozen.sqlite3")
        else:
            database = psycopg.connect(self.database_url)
        with closing(database):
            return database.execute(sql).fetchall()


@contextmanager
def empty_installation(vendor, folder):
    if vendor == "sqlite":
        yield Installation(folder, f"sqlite:///{quote(str(folder))}/frozen.sqlite3")
        return
    name, server_url = f"test_{uuid4().hex}", os.environ["DATABASE_URL"]
    with psycopg.connect(server_url, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        try:
            yield Installation(folder, urlsplit(server_url)._replace(path=f"/{name}").geturl())
        finally:
            postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Caller(httpx.Client):
    """Paths are relative to the organization."""

    def __init__(self, server, key):
        url, headers = f"{server.url}/api/v1/orgs/acme/", {"Authorization": f"Bearer {key}"}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE_SECONDS)

    def ok(self, method, path, body=None):
        response = self.request(method, path, json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def say(self, thread, text, **fields):
        return self.ok("POST", f"{SPECIALIST}messages/", {"thread": thread, "text": text, **fields})


def audit_log(server):
    """The names in it, as the owner sees them after logging in."""
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=30) as browser:
        login = browser.get("/admin/")
        token = browser.cookies["csrftoken"]
        form = {"username": USERNAME, "password": PASSWORD, "csrfmiddlewaretoken": token}
        browser.post(login.url, data=form).raise_for_status()
        page = browser.get("/admin/orgs/acme/audit/?drafts=1").raise_for_status().text
    return re.findall("<bdi>(.*?)</bdi>", page.partition('id="entries"')[2])


def as_far_as(old, new):
    """`new` without the keys that `old` lacks, since an answer may grow."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new
