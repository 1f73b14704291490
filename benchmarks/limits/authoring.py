"""Costly skills, settings, articles, tests and channels."""

from dataclasses import replace
from typing import Any

from benchmarks.limits.measuring import Case
from benchmarks.limits.site import END, ORGANIZATION, Request, Site, choice, question
from benchmarks.limits.turns import TEXTS, VALUES, form, repeated
from skills.services import limits


def red_lines(lines: list[Any], status: int) -> Case:
    return lambda site: site.saving(status, instructions="Help.", red_lines=lines)


def options(count: int, status: int) -> Case:
    return lambda site: site.saving(status, steps=[choice([f"o{n}" for n in range(count)]), END])


def longest_flow(site: Site) -> Request:
    last = limits.STEPS - 1
    steps = [
        question(f"q{n}", f"q{n + 1}", input_prompt=f"And after {{{{q{max(n - 1, 0)}}}}}?")
        for n in range(last)
    ]
    return site.saving(steps=[*steps, END | {"id": f"q{last}"}])


def fullest_flow(site: Site) -> Request:
    step = choice([f"o{n}" for n in range(limits.OPTIONS_PER_SKILL // 5)])
    steps = [step | {"id": f"q{n}", "next_step_id": f"q{n + 1}"} for n in range(5)]
    return site.saving(steps=[*steps, END | {"id": "q5"}])


def bad_items(site: Site) -> Request:
    return site.saving(400, escalation_rules=[{"conditions": [{}] * 1_000}] * 95)


def most_terms(site: Site) -> Request:
    words = [repeated(f"wörd{n} ", limits.TERM_CHARS) for n in range(limits.TERMS_PER_SKILL)]
    return site.saving(instructions="Help.", trigger={"keywords": words})


def article(text: str) -> Case:
    body = {"title": "Long", "text": repeated(text, limits.ARTICLE_CHARS)}
    return lambda site: site.request("POST", "articles/", body, 201)


def longest_test(site: Site) -> Request:
    site.publish(steps=form())
    turns = [{"text": repeated(TEXTS["words"], 19_000)}] * limits.TEST_TURNS
    return site.request("POST", "tests/", {"name": "Long", "turns": turns}, 201)


def running_longest_test(site: Site) -> Request:
    site.client.send(longest_test(site))
    return site.request("POST", "tests/run/", {})


def largest_schema(site: Site) -> Request:
    parameters = {"type": "object", "properties": {f"p{n}": {} for n in range(2_900)}}
    body = {"name": "large", "url": "https://example.com/", "parameters": parameters}
    return site.request("POST", f"{ORGANIZATION}tools/", body, 201)


def webhook(site: Site) -> Request:
    config = {"base_url": "https://example.com", "access_token": "t", "webhook_secret": "s" * 20}
    channel = site.do("POST", "channels/", {"kind": "chatwoot", "config": config}, 201)
    return site.request("POST", f"/hooks/{channel['id']}/", [{}] * 1_000_000, 403)


def odd_content_type(site: Site) -> Request:
    return replace(site.message("hi"), content_type="text/plain; a*=bad'x'%ff")


CASES: dict[str, Case] = {
    r"Ten red lines like \p{L}{1,300} x": red_lines(
        [{"rule": "No.", "pattern": rf"\p{{L}}{{1,300}} {n}"} for n in range(10)], 400
    ),
    "Red lines of as many instructions as are allowed": red_lines(
        [{"rule": "No.", "pattern": rf"\p{{L}}{{1,24}} {n}"} for n in range(10)], 201
    ),
    "500,000 empty red lines": red_lines([{}] * 500_000, 400),
    "1,000 red lines": red_lines([{"rule": "No.", "pattern": f"x{n}"} for n in range(1_000)], 201),
    "50,000 options": options(50_000, 400),
    "2,000 options": options(limits.OPTIONS, 201),
    "A flow of 200 steps": longest_flow,
    "A flow of 5,000 options": fullest_flow,
    "95,000 empty conditions": bad_items,
    "500 keywords of 200 characters": most_terms,
    "Settings with 100,000 unknown fields": lambda site: site.request(
        "PATCH", "", dict.fromkeys(map(str, range(VALUES)), 0), 400
    ),
    "The longest article, of words": article(TEXTS["words"]),
    "The longest article, of ﷺ": article("ﷺ"),
    "The longest article, of brackets": article("[*`<"),
    "The longest saved test": longest_test,
    "Running the longest saved test": running_longest_test,
    "The largest schema of a tool": largest_schema,
    "An unsigned webhook of a million objects": webhook,
    "Content-Type: text/plain; a*=bad'x'%ff": odd_content_type,
}
