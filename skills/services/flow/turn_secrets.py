"""Decides which of a turn's secrets its thread remembers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from skills.services import events
from skills.services.answers import read_answer
from skills.services.definition import QuestionStep, Validation
from skills.services.flow import secret_memory
from skills.services.flow.run import Run
from skills.services.flow.secret_memory import codes_in, found_by
from skills.services.flow.thread import Memory
from skills.services.flow.turn_context import TurnContext
from skills.services.text.normalising import fold_digits, trim

# A run that goes on, or that the customer ended, has no late answer on its way.
_NO_LATE_ANSWER = (None, "cancelled", "escalated")


def secrets_after_turn(
    earlier: Memory,
    turn_context: TurnContext,
    runs: Sequence[Run],
    happened: Sequence[events.Event],
) -> Memory:
    text = trim(turn_context.message.text)
    answers = [each for each in happened if isinstance(each, events.AnswerAccepted)]
    replies = (each for each in answers if not (each.prefilled_from or each.source))
    typed = next((each for each in replies if each.is_sensitive), None)
    opened = turn_context.secret_question_opened(runs[-1] if runs else None)
    patterns = [pattern for run in runs for pattern in run.secret_patterns]

    secrets = [*turn_context.secrets.strays, *(each for run in runs for each in run.secrets)]
    if typed and not _is_commonplace(typed.key, runs):
        secrets = [text, *codes_in(text), *secrets]
    elif turn_context.is_private or opened:
        secrets += _attempts(text, [*patterns, *earlier.secret_patterns], turn_context, runs)

    # A turn with no text, such as a host's start, is not where a late secret could have come.
    turns_since = earlier.turns_since_secret + bool(text)
    if turn_context.is_private or opened or any(each.is_sensitive for each in answers):
        turns_since = 0
    memory = secret_memory.after_turn(earlier, secrets, patterns, turns_since)
    if typed:
        return replace(memory, late_pattern=None)
    if left := _question_left(turn_context, runs):
        return secret_memory.expecting_late_answer(memory, left)
    return replace(memory, was_withheld=any(map(_is_withheld, happened)))


def _attempts(
    text: str, patterns: list[str], turn_context: TurnContext, runs: Sequence[Run]
) -> list[str]:
    """What the text offers as the secret. In "it is about order 12345678" that is nothing."""
    run = runs[-1] if runs else None
    step = run.question if run and run.awaits_secret else None
    offered = codes_in(text)
    if run and step:
        # A question that names no kind of number would take any, an order's too.
        prompt = f"{turn_context.fill(step.input_prompt, run)} PIN"
        is_asked = turn_context.is_private or "message" in step.prefill_from
        offered = [
            code for code in offered if is_asked and _is_reply(code, text, prompt, turn_context)
        ]
    public = run.public_values if run else set()
    return [each for each in [*found_by(patterns, text), *offered] if each not in public]


def _is_reply(code: str, text: str, prompt: str, turn_context: TurnContext) -> bool:
    """Whether the question would have taken the code, had it fitted."""
    if not turn_context.is_private or len(text.split()) == 1:
        return True
    pattern = "[ -]?".join(code) if code.isdecimal() else re.escape(code)
    only_it = Validation.model_construct(regex=pattern, extract=True)
    return read_answer(only_it, fold_digits(text), turn_context.locale, prompt) is not None


def _question_left(turn_context: TurnContext, runs: Sequence[Run]) -> QuestionStep | None:
    """The sensitive question that was left unanswered, so that its answer may yet come."""
    left = (run.step for run in runs if run.is_paused or run.end_reason not in _NO_LATE_ANSWER)
    sensitive = (step for step in left if isinstance(step, QuestionStep) and step.sensitive)
    return next(sensitive, None) if turn_context.is_private else None


def _is_commonplace(key: str, runs: Sequence[Run]) -> bool:
    """Whether the answer is a yes, a no or a skip."""
    return all(isinstance(run.data.get(key), bool | None) for run in runs)


def _is_withheld(event: events.Event) -> bool:
    return isinstance(event, events.AskedAgain) and event.because == "stray_secret"
