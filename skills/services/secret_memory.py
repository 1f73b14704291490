"""Finds the secrets that a message carries, by what its thread remembers of sensitive questions.

A thread outlives its runs, so it keeps digests and never the secrets themselves.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from skills.services.answers import whole_matches
from skills.services.definition import QuestionStep
from skills.services.masking import SHORT, mask, spellings, texts_in
from skills.services.message import Message
from skills.services.run import Run
from skills.services.text import fold_digits, trim
from skills.services.thread import Memory, ThreadState

_PATTERN_TURNS = 3
_DIGEST_TURNS = 50  # longer than the history that a host gives its model
_MOST_DIGESTS = 20
_MOST_DIGESTED_CHARS = 200
_MOST_IN_A_MESSAGE = 20
_CODE = re.compile(r"\d{4,}|^(?=.*\d)\S+$")
_WORD_START = re.compile(r"(?<![a-z0-9])\S|(?<=[a-z])\d|(?<=%\w\w)\S|(?<=\\n)\S")
# For a question that has no pattern: a word with a digit in it, or one long word sent alone.
_ANY_SECRET = r"^[!-~]{6,}$|[!-~]*[0-9][!-~]*"


@dataclass(frozen=True)
class MessageSecrets:
    is_private: bool = False  # the message came in reply to a sensitive question
    known: list[str] = field(default_factory=list)  # in its text, or quoted by the host
    suspected: list[str] = field(default_factory=list)  # parts of its text that look like one
    strays: list[str] = field(default_factory=list)  # in its text: a late or a repeated answer
    follows_secret: bool = False  # it is the first message after a sensitive question


def secrets_in(message: Message, state: ThreadState) -> MessageSecrets:
    memory, text = state.memory, fold_digits(trim(message.text))
    follows_secret = memory.turns_since_secret == 0
    known = _recognised(message, memory.secret_digests)
    strays = [text] if follows_secret and text.lower() in known else []
    if memory.late_pattern and (follows_secret or memory.late_pattern != _ANY_SECRET):
        strays += [each for each in found_by([memory.late_pattern], text) if len(each) >= SHORT]
    if state.run:
        known += [each for each in state.run.secrets if mask(text, [each]) != text]
    suspected = [*strays, *found_by(memory.secret_patterns, text)]
    if state.awaits_secret:
        suspected += [text, *_codes_in(text)]
    return MessageSecrets(state.awaits_secret, known, suspected, strays, follows_secret)


def found_by(patterns: Iterable[str], text: str) -> list[str]:
    text = fold_digits(text)
    matches = (sorted(whole_matches(pattern, text)) for pattern in patterns)
    return [each for found in matches for each in found[:_MOST_IN_A_MESSAGE]]


def rejected_codes(text: str, run: Run | None) -> list[str]:
    """A mistyped code is as good as the right one; an order number that the run holds is not."""
    public = run.public_values if run else set()
    return [each for each in _codes_in(fold_digits(trim(text))) if each not in public]


def after_turn(
    earlier: Memory, secrets: Sequence[str], patterns: list[str], turns_since: int
) -> Memory:
    """The memory with a turn's secrets and patterns added, and what is too old left out."""
    digests = list(dict.fromkeys([*_digests(secrets), *earlier.secret_digests]))
    pattern_turns = _PATTERN_TURNS if patterns else max(earlier.secret_turns - 1, 0)
    return Memory(
        secret_patterns=(patterns or earlier.secret_patterns) if pattern_turns else [],
        secret_turns=pattern_turns,
        late_pattern=earlier.late_pattern if turns_since < _PATTERN_TURNS else None,
        secret_digests=digests[:_MOST_DIGESTS] if turns_since < _DIGEST_TURNS else [],
        turns_since_secret=min(turns_since, _DIGEST_TURNS),
    )


def expecting_late_answer(memory: Memory, question: QuestionStep) -> Memory:
    validation = question.input_validation
    pattern = validation.regex or (_ANY_SECRET if validation.is_free_form else None)
    return replace(memory, late_pattern=pattern, turns_since_secret=0)


def without_run(state: ThreadState) -> Memory:
    """The memory of a thread whose run is ended between its turns."""
    memory = replace(state.memory, awaits_secret=state.awaits_secret)
    question = state.run.question if state.run else None
    return expecting_late_answer(memory, question) if question and question.sensitive else memory


def _codes_in(text: str) -> list[str]:
    return [found[0] for found in islice(_CODE.finditer(text), _MOST_IN_A_MESSAGE)]


def _digests(secrets: Iterable[str]) -> list[str]:
    kept = (each for each in secrets if SHORT < len(each) <= _MOST_DIGESTED_CHARS)
    return [_digest(form.lower()) for each in kept for form in sorted(spellings(fold_digits(each)))]


def _digest(text: str) -> str:
    return f"{len(text)}:{hashlib.blake2b(text.encode(), digest_size=8).hexdigest()}"


def _recognised(message: Message, digests: list[str]) -> list[str]:
    """The remembered secrets that start a word anywhere in the message, in lower case."""
    if not digests:
        return []
    lengths = {int(digest.partition(":")[0]) for digest in digests}
    text = fold_digits("\0".join(texts_in(message.model_dump()))).lower()
    starts = [found.start() for found in _WORD_START.finditer(text)]
    parts = {text[start : start + length] for start in starts for length in lengths}
    return sorted(part for part in parts if _digest(part) in digests)
