"""What importing 1,000 skills costs, against 100: a JSON bundle, through the API, on SQLite."""

import argparse
import json
import os
import sys
import tempfile
from statistics import median
from time import perf_counter
from typing import Any
from uuid import uuid4

import django
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client

SIZES = (100, 1_000)
TARGET = 12
# Whether each case publishes, and the examples of each skill. Publishing examples fits a matcher.
CASES = {"drafts": (False, 3), "published": (True, 0), "published, with examples": (True, 3)}
OPENINGS = ("I need help with", "what about", "there is a problem with")


def definition(n: int, examples: int) -> dict[str, Any]:
    """Guidance and flows by turns."""
    trigger = {
        "keywords": [f"word{n}", f"product {n}"],
        "examples": [f"{opening} product {n}" for opening in OPENINGS[:examples]],
    }
    question = {"type": "collect_input", "input_prompt": "Which?", "input_key": "which"}
    steps = [{"id": "ask", **question, "next_step_id": "end"}, {"id": "end", "type": "end"}]
    body: dict[str, Any] = {"steps": steps} if n % 2 else {"instructions": "Be helpful. " * 40}
    return {"name": f"Skill {n}", "trigger": trigger, **body}


def prepare() -> Client:
    from skills.actions.keys import create_key
    from skills.models import Organization
    from skills.roles import Actor

    call_command("migrate", verbosity=0)
    organization = Organization.objects.create(slug="bench", name="Bench")
    _, key = create_key(Actor.command(organization.id), "admin", "")
    return Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})


def seconds_to_import(client: Client, size: int, publish: bool, examples: int) -> float:
    specialists, slug = "/api/v1/orgs/bench/specialists/", uuid4().hex
    client.post(specialists, {"slug": slug}, content_type="application/json")
    skills = [{"slug": f"s{n}", "definition": definition(n, examples)} for n in range(size)]
    file = ContentFile(json.dumps({"format": 1, "skills": skills}), "skills.json")
    start = perf_counter()
    response = client.post(f"{specialists}{slug}/import/?publish={publish}", {"file": file})
    seconds = perf_counter() - start
    if len(response.json().get("created", ())) != size:
        sys.exit(f"The import failed: {response.json()}")
    return seconds


def compare(client: Client, case: str, rounds: int) -> float:
    seconds_to_import(client, 10, *CASES[case])  # loads the libraries
    laps = [
        [seconds_to_import(client, size, *CASES[case]) for size in SIZES] for _ in range(rounds)
    ]
    small, large = (median(lap[at] for lap in laps) for at in (0, 1))
    print(f"{case:<26}{small:>8.2f}{large:>8.2f}{large / small:>8.1f}", flush=True)
    return large / small


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="imports of each size")
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)  # never an installation's own database
        os.environ.update(
            SKILLENGINE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="skillengine.settings"
        )
        django.setup()
        client = prepare()
        print(f"{'median seconds':<26}{'100':>8}{'1,000':>8}{'ratio':>8}")
        worst = max(compare(client, case, rounds) for case in CASES)
    print(f"\nTarget: at most {TARGET}. {'Met' if worst <= TARGET else 'Missed'}.")
    sys.exit(worst > TARGET)


if __name__ == "__main__":
    main()
