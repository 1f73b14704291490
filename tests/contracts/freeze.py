"""Makes the folder that later releases are held to, named after the version in pyproject.toml.

.ci/with-postgres .venv/bin/python -m tests.contracts.freeze
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import httpx
import psycopg

from tests.contracts import story
from tests.contracts.frozen import (
    FOLDER,
    PASSWORD,
    SPECIALIST,
    USERNAME,
    Caller,
    audit_log,
    empty_installation,
)
from tests.contracts.surface import surface_of, write_listing
from tests.mock_tool import MockTool
from tests.server import ROOT

NOTICE = "Test data, made by tests.contracts.freeze. Never edit it. No key or secret here is real."
# So that the waiting run has not expired, whenever the dump is opened.
_KEEP_WAITING = """
    UPDATE executions_execution SET updated_at = '2999-01-01 00:00:00' WHERE completed_at IS NULL
"""


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    release = FOLDER / version
    if release.exists():
        sys.exit(f"{release} exists. Raise the version; or, if it is not released yet, delete it.")
    if not os.environ.get("DATABASE_URL", "").startswith("postgres"):
        sys.exit("This needs PostgreSQL too. Run it through .ci/with-postgres.")
    files = {}
    for vendor in ("sqlite", "postgresql"):
        with (
            tempfile.TemporaryDirectory() as folder,
            empty_installation(vendor, Path(folder)) as installation,
        ):
            files |= _files_of(installation, vendor)
    release.mkdir(parents=True)
    for name, text in files.items():
        (release / name).write_text(text, encoding="utf-8")
    print(f"Wrote {release}")


def _files_of(installation, vendor):
    owner = ("--owner", USERNAME)
    installation.run("create_org", "acme", *owner, SKILLENGINE_OWNER_PASSWORD=PASSWORD)
    made = installation.run("create_key", "acme", "--role", "admin")
    assert made.returncode == 0, made.stderr
    key = made.stdout.strip()
    with (
        MockTool() as tool,
        installation.serve(SKILLENGINE_TOOL_ALLOW=tool.address) as server,
        Caller(server, key) as caller,
    ):
        facts = {"notice": NOTICE, "key": key, **story.play(caller, tool.url)}
        facts["audit"] = audit_log(server)
        bundle = caller.get(f"{SPECIALIST}export/").raise_for_status().text
        document = httpx.get(f"{server.url}/api/schema/", timeout=60).json()
    installation.execute(_KEEP_WAITING + "; DELETE FROM django_session")
    dump = _dump_sqlite if vendor == "sqlite" else _dump_postgresql
    return {
        f"{vendor}.sql": f"-- {NOTICE}\n{dump(installation)}",
        f"{vendor}.json": json.dumps(facts, ensure_ascii=False) + "\n",
        "bundle.json": bundle,
        "api.txt": write_listing(surface_of(document)),
    }


def _dump_sqlite(installation):
    with closing(sqlite3.connect(installation.data_dir / "frozen.sqlite3")) as database:
        return "".join(f"{statement}\n" for statement in database.iterdump())


def _dump_postgresql(installation):
    with psycopg.connect(installation.database_url) as database:
        beside_server = f"/usr/lib/postgresql/{database.info.server_version // 10_000}/bin"
    pg_dump = shutil.which("pg_dump", path=beside_server) or "pg_dump"
    options = ("--inserts", "--no-owner", "--no-privileges")
    dump = subprocess.check_output([pg_dump, *options, installation.database_url], encoding="utf-8")
    # Without psql's own commands and one version's settings, any client and server can load it.
    return re.sub(r"(?m)^(--.*|\\(un)?restrict .*|SET \w+ = .*;|)\n", "", dump)


if __name__ == "__main__":
    main()
