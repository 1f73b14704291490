"""Costly messages, from hosts and customers."""

from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.limits.measuring import Case
from benchmarks.limits.site import END, Request, Site, choice, question
from skills.services import limits

MOST = limits.MESSAGE_CHARS
TEXTS = {
    "words": "I do not want the red one, but no agent on 3 May. ",
    "distinct words": " ".join(f"wé{number}x" for number in range(MOST // 5)),
    "digits": "4",
    "spaced digits": "4 ",
    "emoji": "😀",
    "㌖": "㌖",
    "ﷺ": "ﷺ",
}
TYPES = ("name", "email", "phone", "number", "yes_no", "date", "time")
VALUES = limits.JSON_VALUES - 20


def repeated(text: str, length: int = MOST) -> str:
    return (text * (length // len(text) + 1))[:length]


def form() -> list[dict[str, Any]]:
    """A question of every type, against all of which a message is read."""
    steps = [
        question(kind, then, input_validation={"type": kind})
        for kind, then in zip(TYPES, (*TYPES[1:], "kind"), strict=True)
    ]
    return [*steps, choice(["red", "blue"]), END]


def warm_up(site: Site) -> None:
    """Builds the tables that a worker builds once."""
    site.publish(steps=form())
    site.do("POST", "articles/", {"title": "Red", "text": "The red one is sold out."}, 201)
    for name, text in TEXTS.items():
        for each in (repeated(text, 60), "begin", repeated(text, 60), repeated(text, 3)):
            site.say(each, thread=name)


def in_flow(steps: list[dict[str, Any]], text: str, site: Site, **fields: Any) -> Request:
    site.publish(steps=steps)
    site.say("begin")
    return site.message(text, **fields)


def with_articles(text: str, site: Site) -> Request:
    site.publish(steps=form())
    site.do("PATCH", "", {"answered_by": "engine"})
    site.do("POST", "articles/", {"title": "Red", "text": "The red one is sold out."}, 201)
    return site.message(text)


def nested_keywords(site: Site) -> Request:
    site.publish(trigger={"keywords": ["1" * n for n in range(1, 201)]}, instructions="Help.")
    return site.message("1" * MOST)


SECRET = [question("code", "more", sensitive=True), question("more", "end"), END]


def secret_then_options(site: Site) -> Request:
    """The data comes from the host, and is then held as a tool's answer would be."""
    options = [{"value": n, "label": f"Option {n} of {{{{context.name}}}}"} for n in range(20)]
    site.publish(steps=[question("code", "kind", sensitive=True), choice(options), END])
    rows = [{"id": n, "note": f"Row number {n}"} for n in range(6_500)]
    site.say("begin", context={"name": "Ann", "rows": rows})
    site.say("739184")
    return site.message("Option 3")


def looping_secret(turns: int, site: Site) -> Request:
    site.publish(steps=[question("code", "code", sensitive=True, max_visits=1_000)])
    site.say("begin")
    for number in range(turns):
        site.say(str(7_000_000 + 37 * number))
    return site.message("6543210")


def after_secret(site: Site, **fields: Any) -> Request:
    site.publish(steps=SECRET)
    site.say("begin")
    site.say("739184")
    return site.message("hello there", **fields)


def many_options(text: str, site: Site) -> Request:
    return in_flow([choice([f"Town number {n}" for n in range(limits.OPTIONS)]), END], text, site)


def options_from_context(site: Site) -> Request:
    source = {"options_from": {"path": "context.towns"}}
    site.publish(steps=[choice([], **source), END])
    site.say("begin", context={"towns": [f"Town {n}" for n in range(limits.OPTIONS_FROM_DATA)]})
    return site.message("the town 77 please")


def checked_reply(text: str, site: Site) -> Request:
    lines = [{"rule": "No.", "pattern": rf"\bpromise {n}\b"} for n in range(limits.ITEMS)]
    refs = [f"{site.publish(instructions='Help.', red_lines=lines)['id']}:1"]
    first = site.request("POST", "check-reply/", {"text": "Hello.", "source_refs": refs})
    body = {"text": repeated(text, limits.REPLY_CHARS), "source_refs": refs}
    return replace(site.request("POST", "check-reply/", body), first=first)


def layer(text: str, refs: list[Any] | None = None) -> dict[str, Any]:
    return {"kb": {"text": repeated(text, limits.LAYER_CHARS), "source_refs": refs or []}}


OBJECTS = {"rows": [{"a": n} for n in range(VALUES // 2)]}
CASES: dict[str, Case] = {
    "A million zeros as source_refs": lambda site: site.message(
        "hi", 400, layers={"kb": {"text": "", "source_refs": [0] * 1_000_000}}
    ),
    "10,000 zeros as source_refs": lambda site: site.message(
        "hi", 400, layers={"kb": {"text": "", "source_refs": [0] * limits.LAYER_REFS}}
    ),
    "100,000 unknown fields": lambda site: site.message(
        "hi", 400, **dict.fromkeys(map(str, range(VALUES)), 0)
    ),
    "20,000 digits against 200 nested keywords": nested_keywords,
    "A secret, 237 KB of data, then 20 options with a placeholder": secret_then_options,
    "A looping sensitive question, at turn 40": partial(looping_secret, 40),
    "A looping sensitive question, at turn 400": partial(looping_secret, 400),
    "A context of 100,000 values": lambda site: site.message("hi", context=OBJECTS),
    "A context of 100,000 values, in a flow": partial(in_flow, form(), "Ann", context=OBJECTS),
    "A context of 100,000 values, after a secret": partial(after_secret, context=OBJECTS),
    "A layer of a million digits": lambda site: site.message("hi", layers=layer("4 ")),
    "A layer of a million digits, after a secret": partial(after_secret, layers=layer("7")),
    "A sentence to 2,000 options": partial(many_options, "I think town number 77 please"),
    "1,000 characters to 2,000 options": partial(many_options, repeated("town number 7 ", 999)),
    "A sentence to 5,000 options from the context": options_from_context,
    "The longest reply against 1,000 red lines": partial(checked_reply, TEXTS["words"]),
    "The longest reply of ﷺ against 1,000 red lines": partial(checked_reply, "ﷺ"),
}
for name, text in TEXTS.items():
    long, short = repeated(text), repeated(text, 999)
    CASES |= {
        f"20,000 characters of {name}, to articles": partial(with_articles, long),
        f"20,000 characters of {name}, to two options": partial(
            in_flow, [choice(["red", "blue"]), END], long
        ),
        f"20,000 characters of {name}, to a sensitive question": partial(in_flow, SECRET, long),
        f"20,000 characters of {name}, to every type of question": partial(in_flow, form(), long),
        f"1,000 characters of {name}, to every type of question": partial(in_flow, form(), short),
    }
