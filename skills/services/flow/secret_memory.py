"""Finds the secrets that a message carries, by what its thread remembers of sensitive questions.

A thread outlives its runs, so it keeps digests and never the secrets themselves.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from skills.services.answers import whole_matches
from skills.services.definition import QuestionStep
from skills.services.flow.thread import Memory, ThreadState
from skills.services.message import Message
from skills.services.text.masking import SHORT, is_distinctive, likely_in, mask, spellings, texts_in
from skills.services.text.normalising import fold_digits, trim

_RECENT_TURNS = 3
_DIGEST_TURNS = 50  # longer than the history that a host gives its model
_MOST_DIGESTS = 30
_MOST_DIGESTED_CHARS = 1_000
_MOST_IN_A_MESSAGE = 20
_CODE = re.compile(r"\d(?:[ -]?\d){3,}")
_GAP_IN_DIGITS = re.compile(r"(?<=\d)[ -](?=\d)")
# What may be the late answer to a question that has no pattern. Only the next message is.
_ANY_TEXT, _ANY_FIGURE = r"(?s).+", r"(?s).*[0-9@].*"
_UNPATTERNED = {"text": _ANY_TEXT} | dict.fromkeys(
    ["number", "date", "email", "phone"], _ANY_FIGURE
)


@dataclass(frozen=True)
class MessageSecrets:
    is_private: bool = False  # the message came in reply to a sensitive question
    known: list[str] = field(default_factory=list)  # in its text, or quoted by the host
    suspected: list[str] = field(default_factory=list)  # parts of its text that look like one
    strays: list[str] = field(default_factory=list)  # a late or a repeated sensitive answer


def secrets_in(message: Message, state: ThreadState) -> MessageSecrets:
    memory, text = state.memory, fold_digits(trim(message.text))
    own = state.run.secrets if state.run else []
    known = [*_recognised(message, memory.secret_digests)]
    likely = likely_in(text, own)
    known += [each for each in own if each in likely and mask(text, [each]) != text]
    is_recent = memory.turns_since_secret < _RECENT_TURNS
    is_repeat = is_recent and text.lower() in map(str.lower, known)
    strays = [text] if is_repeat else _late_answers(memory, text)
    suspected = [*strays, *found_by(memory.secret_patterns, text)]
    if state.awaits_secret:
        suspected += [text, *codes_in(text)]
    if memory.was_withheld and not (text in own and is_distinctive(text)):
        strays = []  # the customer was told why, and has sent it again
    return MessageSecrets(state.awaits_secret, known, suspected, strays)


def private(secrets: MessageSecrets, text: str) -> MessageSecrets:
    """For a message that turns out to give a secret which was not being asked for."""
    return replace(secrets, is_private=True, suspected=[*secrets.suspected, *codes_in(text)])


def found_by(patterns: Iterable[str], text: str) -> list[str]:
    text = fold_digits(text)
    forms = {text, _GAP_IN_DIGITS.sub("", text)}
    found = {
        each for pattern in patterns for form in forms for each in whole_matches(pattern, form)
    }
    return sorted(found)[:_MOST_IN_A_MESSAGE]


def codes_in(text: str) -> list[str]:
    """Runs of digits, and words that are like no word: a mistyped code is as good as the code."""
    text = fold_digits(text)
    runs = (_GAP_IN_DIGITS.sub("", found[0]) for found in _CODE.finditer(text))
    words = (word.strip(".,;:?'\"()") for word in text.split() if word.isascii())
    odd = (word for word in words if is_distinctive(word) and not word.replace("'", "").isalpha())
    return [*islice(runs, _MOST_IN_A_MESSAGE), *islice(odd, _MOST_IN_A_MESSAGE)]


def after_turn(
    earlier: Memory, secrets: Sequence[str], patterns: list[str], turns_since: int
) -> Memory:
    """The memory with a turn's secrets and patterns added, and what is too old left out."""
    digests = _first_distinct(chain(_digests(secrets), earlier.secret_digests))
    pattern_turns = _RECENT_TURNS if patterns else max(earlier.secret_turns - 1, 0)
    return replace(
        earlier,
        awaits_secret=False,
        was_withheld=False,
        secret_patterns=(patterns or earlier.secret_patterns) if pattern_turns else [],
        secret_turns=pattern_turns,
        late_pattern=earlier.late_pattern if turns_since < _RECENT_TURNS else None,
        secret_digests=digests if turns_since < _DIGEST_TURNS else [],
        turns_since_secret=min(turns_since, _DIGEST_TURNS),
    )


def expecting_late_answer(memory: Memory, question: QuestionStep) -> Memory:
    validation = question.input_validation
    pattern = validation.regex or _UNPATTERNED.get(validation.type)
    return replace(memory, late_pattern=pattern, turns_since_secret=0)


def without_run(state: ThreadState) -> Memory:
    """The memory of a thread whose run is ended between its turns."""
    memory = replace(state.memory, awaits_secret=state.awaits_secret)
    question = state.run.question if state.run else None
    return expecting_late_answer(memory, question) if question and question.sensitive else memory


def _late_answers(memory: Memory, text: str) -> list[str]:
    pattern = memory.late_pattern
    if pattern is None or (pattern in _UNPATTERNED.values() and memory.turns_since_secret):
        return []
    return [each for each in found_by([pattern], text) if len(each) >= SHORT]


def _first_distinct(digests: Iterable[str]) -> list[str]:
    kept: dict[str, None] = {}
    for digest in digests:
        kept[digest] = None
        if len(kept) == _MOST_DIGESTS:
            break
    return list(kept)


def _digests(secrets: Iterable[str]) -> Iterator[str]:
    kept = (each for each in secrets if SHORT <= len(each) <= _MOST_DIGESTED_CHARS)
    return (_digest(form.lower()) for each in kept for form in sorted(spellings(fold_digits(each))))


def _digest(text: str) -> str:
    """With the length and the first character, which say where to look for it."""
    return f"{len(text)}:{hashlib.blake2b(text.encode(), digest_size=8).hexdigest()}:{text[0]}"


def _recognised(message: Message, digests: list[str]) -> Iterator[str]:
    """The remembered secrets that stand anywhere in the message, in lower case."""
    if not digests:
        return
    text = fold_digits("\0".join(dict.fromkeys(texts_in(message.model_dump())))).lower()
    wanted = set(digests)
    for length, first in dict.fromkeys(tuple(digest.split(":", 2)[::2]) for digest in digests):
        starts = (found.start() for found in re.finditer(re.escape(first), text))
        for part in (text[start : start + int(length)] for start in starts):
            if (digest := _digest(part)) in wanted:
                wanted.remove(digest)
                yield part
