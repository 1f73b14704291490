"""Holds what happened against what a test expects, and words the difference."""

from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile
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
_CHARS_BEFORE_A_DIFFERENCE = 60
_NO_TRANSFER = "no handover"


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
    if expect.reply is not None:
        words.append(_whole_reply(expect.reply, None))
    if expect.buttons is not None:
        words.append(_listed("button", expect.buttons, None))
    if expect.transfer:
        parts = expect.transfer.model_dump(exclude_unset=True).items()
        words.append(_transfer_with(*(_named(key, value, None) for key, value in parts)))
    elif "transfer" in expect.model_fields_set:
        words.append(_NO_TRANSFER)
    if expect.tools_called is not None:
        words.append(_calls_to(expect.tools_called))
    words += [_call_with(tool, wanted, None) for tool, wanted in expect.tool_arguments.items()]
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
    yield from _call_differences(expect, seen)
    yield from _reply_differences(expect, seen)
    yield from _transfer_differences(expect, seen)
    for field, how in _DATA.items():
        yield from _data_differences(getattr(expect, field), getattr(seen, field), how)
    if _expects_nothing_pending(expect) and seen.pending_data:
        yield _NOTHING_PENDING, _quoted(seen.pending_data)


def _call_differences(expect: Expectation, seen: ObservedTurn) -> Iterator[tuple[str, str]]:
    if expect.tools_called not in (None, seen.tools_called):
        yield _calls_to(expect.tools_called or []), _calls_to(seen.tools_called)
    for tool, wanted in expect.tool_arguments.items():
        calls = seen.arguments_of(tool)
        if isinstance(wanted, list):
            is_met = len(wanted) == len(calls) and all(map(_is_within, wanted, calls))
        else:
            is_met = any(_is_within(wanted, call) for call in calls)
        if not is_met:
            yield _call_with(tool, wanted), ", then ".join(map(_quoted, calls)) or "no such call"


def _reply_differences(expect: Expectation, seen: ObservedTurn) -> Iterator[tuple[str, str]]:
    reply = seen.reply
    for phrase in _phrases(expect):
        if phrase not in reply:
            yield _reply_with(phrase), _quoted(reply) if reply else "no reply"
    if expect.reply is not None and expect.reply != reply:
        wanted, got = _from_their_difference(expect.reply, reply)
        yield _whole_reply(wanted), _quoted(got) if got else "no reply"
    if expect.buttons is not None and expect.buttons != seen.buttons:
        yield _listed("button", expect.buttons), _listed("button", seen.buttons)


def _from_their_difference(one: str, other: str) -> tuple[str, str]:
    """Two long texts would otherwise be cut before they differ."""
    same = len(list(takewhile(bool, map(str.__eq__, one, other))))
    if same < _QUOTED_CHARS - _CHARS_BEFORE_A_DIFFERENCE:
        return one, other
    start = same - _CHARS_BEFORE_A_DIFFERENCE
    return f"…{one[start:]}", f"…{other[start:]}"


def _transfer_differences(expect: Expectation, seen: ObservedTurn) -> Iterator[tuple[str, str]]:
    if expect.transfer and seen.transfer:
        for key, wanted in expect.transfer.model_dump(exclude_unset=True).items():
            if wanted != (got := getattr(seen.transfer, key)):
                yield _transfer_with(_named(key, wanted)), _named(key, got)
    elif expect.transfer and expect.action != "transfer":  # or the action has said so
        yield _transfer_with(), _NO_TRANSFER
    elif seen.transfer and "transfer" in expect.model_fields_set:
        yield _NO_TRANSFER, _transfer_with()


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
    return _listed("source", titles) if titles else "no article as a source"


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


def _named(what: str, name: str | None, most: int | None = _QUOTED_CHARS) -> str:
    return f"no {what}" if name is None else f"the {what} {_quoted(name, most)}"


def _listed(what: str, names: list[str], most: int | None = _QUOTED_CHARS) -> str:
    quoted = ", ".join(_quoted(name, most) for name in names)
    return f"the {what}{'s' * (len(names) > 1)} {quoted}" if names else f"no {what}s"


def _whole_reply(reply: str, most: int | None = _QUOTED_CHARS) -> str:
    return f"the reply {_quoted(reply, most)}" if reply else "no reply"


def _transfer_with(*parts: str) -> str:
    return f"a handover with {', '.join(parts)}" if parts else "a handover"


def _calls_to(tools: list[str]) -> str:
    return f"a call to {', then '.join(map(_quoted, tools))}" if tools else "no tool call"


def _call_with(tool: str, arguments: object, most: int | None = _QUOTED_CHARS) -> str:
    return f"{_quoted(tool)} called with {_quoted(arguments, most)}"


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
