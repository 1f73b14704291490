"""Keeps a customer's words from being read as Markdown where a reply repeats them."""

import re
from collections.abc import Iterator
from typing import Any

from skills.services.definition import QuestionStep
from skills.services.outcome import Outcome
from skills.services.text.masking import texts_in

# Only what could be a mark, since some of Chatwoot's inboxes would show the backslashes.
_MARK = re.compile(
    r"(?P<address>(?<!\S)https?://[^\s<>()]++(?!\())"
    r"|[\\*`~\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?=\w+:)"
    r"|^ {0,8}(?:>|(?:[-+]|\d{1,9}[.)])(?!\S)|#(?=#{0,5}(?!\S))|[-=|:](?=[-=|: ]*+$))",
    re.MULTILINE,
)


def as_markdown(reply: str, outcome: Outcome) -> str:
    """The reply with the customer's marks escaped, or nothing if it holds none of them."""
    if not _MARK.search(reply):
        return ""
    echoed = {
        words.strip()
        for key, words in _values(outcome)
        if _has_marks(words.strip(), reply) and (key is None or _is_asked_for(key, outcome))
    }
    if not echoed:
        return ""
    longest_first = sorted(echoed, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: escaped(found[0]), reply)


def escaped(words: str) -> str:
    return _MARK.sub(lambda mark: mark["address"] or f"{mark[0][:-1]}\\{mark[0][-1]}", words)


def _has_marks(words: str, reply: str) -> bool:
    """A lone "-" or "*" in the reply is more likely the author's, and can do no harm."""
    return words in reply and any(map(str.isalnum, words)) and escaped(words) != words


def _values(outcome: Outcome) -> Iterator[tuple[str | None, str]]:
    """The message, the context and, with their keys, the collected data: all as they are shown."""
    turn_context = outcome.turn_context
    yield None, turn_context.shown_text(outcome.run)
    for run in outcome.runs:
        if run.message_text:
            yield None, turn_context.mask(run.message_text, run)
        yield from ((None, text) for text in texts_in(run.shown_context))
        yield from _fields(run.shown_data)


def _fields(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in data.items():
        if isinstance(value, dict):  # perhaps the data of a flow that was called
            yield from _fields(value)
        elif isinstance(value, str):
            yield key, value


def _is_asked_for(key: str, outcome: Outcome) -> bool:
    """What a tool gave may be meant as Markdown."""
    skills = [*(run.skill for run in outcome.runs), *outcome.turn_context.skills.values()]
    steps = (step for skill in skills for step in skill.definition.steps)
    return any(isinstance(step, QuestionStep) and step.input_key == key for step in steps)
