"""Holds what happened against what a test expects, and words the difference."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel

from skills.services.catalog import Catalog
from skills.services.saved_tests.playing import ObservedTurn, PlaybackError, play
from skills.services.saved_tests.spec import Expectation, Script
from skills.services.validation.cleaning import to_json

ACTIONS = {
    "ask": "a question",
    "end": "the end of a flow",
    "transfer": "a handover to a person",
    "generate": "an answer from the assistant",
    "reply": "a reply from Skill Engine",
}
_DATA = {"collected_data": "collected", "pending_data": "kept for a later question"}
_NOTHING_PENDING = "nothing kept for a later question"
_QUOTED_CHARS = 300


class Failure(BaseModel):
    """`turn` counts from 1. `message` holds the rest in one sentence."""

    turn: int
    expected: str
    got: str
    message: str

    @classmethod
    def of(cls, turn: int, expected: str, got: str) -> Self:
        message = f"Turn {turn}: expected {expected}, but got {got}."
        return cls(turn=turn, expected=expected, got=got, message=message)


def failures_of(script: Script, catalog: Catalog, now: datetime) -> list[Failure]:
    """Those of the first turn that has any: what follows a wrong turn says nothing new."""
    try:
        played = zip(script.turns, play(script, catalog, now), strict=True)
        for number, (given, seen) in enumerate(played, 1):
            if found := list(differences(given.expect, seen)):
                return [Failure.of(number, *each) for each in found]
    except PlaybackError as stuck:
        return [Failure.of(stuck.number, stuck.expected, stuck.got)]
    return []


def in_words(expect: Expectation) -> list[str]:
    """All that is checked, uncut."""
    words = [ACTIONS[expect.action]] if expect.action else []
    words += [_named(what, getattr(expect, key)) for key, what in _names_checked(expect)]
    words += [_reply_with(phrase, None) for phrase in _phrases(expect)]
    if "sources" in expect.model_fields_set:
        words.append(_drawing_on(expect.sources))
    if "clarifying" in expect.model_fields_set:
        words.append(_asking_about(expect.clarifying))
    for field, how in _DATA.items():
        words += [_datum(key, how, value, None) for key, value in getattr(expect, field).items()]
    return words + [_NOTHING_PENDING] * _expects_nothing_pending(expect)


def differences(expect: Expectation, seen: ObservedTurn) -> Iterator[tuple[str, str]]:
    """What was expected, and what came."""
    # Whether the host or the engine words a guided answer is a setting, and no change of a skill.
    is_guided_all_the_same = expect.action == "generate" and seen.replied_by
    if expect.action and expect.action != seen.action and not is_guided_all_the_same:
        yield ACTIONS[expect.action], ACTIONS[seen.action]
    for key, what in _names_checked(expect):
        if (wanted := getattr(expect, key)) != (got := getattr(seen, key)):
            yield _named(what, wanted), _named(what, got)
    is_checked = "clarifying" in expect.model_fields_set
    if is_checked and set(expect.clarifying or []) != set(seen.clarifying):
        yield _asking_about(expect.clarifying), _asking_about(seen.clarifying)
    if "sources" in expect.model_fields_set and not _has_sources(expect.sources, seen.sources):
        yield _drawing_on(expect.sources), _drawing_on(seen.sources)
    reply = "\n\n".join(seen.said)
    for phrase in _phrases(expect):
        if phrase not in reply:
            yield _reply_with(phrase), _quoted(reply) if reply else "no reply"
    for field, how in _DATA.items():
        yield from _data_differences(getattr(expect, field), getattr(seen, field), how)
    if _expects_nothing_pending(expect) and seen.pending_data:
        yield _NOTHING_PENDING, _quoted(seen.pending_data)


def _data_differences(
    wanted: dict[str, Any], got: dict[str, Any], how: str
) -> Iterator[tuple[str, str]]:
    for key, value in wanted.items():
        if key not in got:
            yield _datum(key, how, value), "nothing under that name"
        elif not _is_within(value, got[key]):
            yield _datum(key, how, value), _quoted(got[key])


def _has_sources(wanted: list[str], got: list[str]) -> bool:
    return set(wanted) <= set(got) if wanted else not got


def _drawing_on(titles: list[str]) -> str:
    if not titles:
        return "no article as a source"
    return f"the source{'s' * (len(titles) > 1)} {', '.join(map(_quoted, titles))}"


def _expects_nothing_pending(expect: Expectation) -> bool:
    return "pending_data" in expect.model_fields_set and not expect.pending_data


def _is_within(wanted: object, got: object) -> bool:
    if isinstance(wanted, dict) and isinstance(got, dict):
        return all(key in got and _is_within(item, got[key]) for key, item in wanted.items())
    return wanted == got and isinstance(wanted, bool) == isinstance(got, bool)


def _names_checked(expect: Expectation) -> list[tuple[str, str]]:
    names = ("skill", "skill"), ("current_step_id", "step"), ("move", "move"), ("offer", "offer")
    return [(key, what) for key, what in names if key in expect.model_fields_set]


def _phrases(expect: Expectation) -> list[str]:
    phrases = expect.reply_contains
    return [phrases] if isinstance(phrases, str) else phrases


def _named(what: str, name: str | None) -> str:
    return f"no {what}" if name is None else f"the {what} {_quoted(name)}"


def _asking_about(slugs: list[str] | None) -> str:
    if not slugs:
        return "no question about which skill is meant"
    return f"a question about which skill is meant ({', '.join(map(_quoted, slugs))})"


def _reply_with(phrase: str, most: int | None = _QUOTED_CHARS) -> str:
    return f"a reply with {_quoted(phrase, most)}"


def _datum(key: str, how: str, value: object, most: int | None = _QUOTED_CHARS) -> str:
    return f"{_quoted(key)} {how} as {_quoted(value, most)}"


def _quoted(value: object, most: int | None = _QUOTED_CHARS) -> str:
    text = value if isinstance(value, str) else to_json(value)
    text = text if most is None or len(text) <= most else f"{text[:most]}…"
    return f"“{text}”" if isinstance(value, str) else text
