"""What importing 1,000 skills costs, against 100: a JSON bundle, through the API, on SQLite."""

import argparse
import json
import sys
from functools import partial
from time import perf_counter
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.test import Client

from benchmarks.installing import in_this_process, installed, log_in_owner
from benchmarks.measuring import compare, print_heading

SIZES = (100, 1_000)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="imports of each size")
    rounds = parser.parse_args().rounds
    with installed() as (installation, _), in_this_process(installation):
        from skills.actions.organizations import create_organization

        client = log_in_owner(create_organization("bench"))[1]
        print_heading("seconds", *(f"{size:,} skills" for size in SIZES))
        for name, case in CASES.items():
            seconds_to_import(client, 10, *case)  # loads the libraries
            compare(name, [partial(seconds_to_import, client, n, *case) for n in SIZES], rounds)


if __name__ == "__main__":
    main()
