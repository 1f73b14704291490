"""One request to one connection: timed, counted and logged."""

import logging
import time
import traceback
from dataclasses import dataclass

from skills import metrics
from skills.encryption import WrongSecretKey
from skills.language_models import errors, providers
from skills.language_models.answers import Completion, answer_of
from skills.language_models.errors import ModelFailed
from skills.language_models.prompts import prompt_of
from skills.models import ModelConnection
from skills.services.brain.calls import Attempt, HistoryMessage, ModelAnswer, ModelCall

logger = logging.getLogger("skills.language_models")


@dataclass(frozen=True)
class Attempted:
    attempt: Attempt
    answer: ModelAnswer | None
    detail: str = ""  # as in `ModelFailed`


def attempt(
    connection: ModelConnection, call: ModelCall, history: list[HistoryMessage]
) -> Attempted:
    started = time.monotonic()
    completion, answer, error, detail = Completion(), None, None, ""
    outcome: metrics.ModelOutcome = "failed"
    try:
        prompt = prompt_of(call, history, connection)
        completion = providers.complete(connection, prompt)
        answer, outcome = answer_of(completion, prompt), "ok"
    except ModelFailed as failure:
        error, detail = str(failure), failure.detail
        outcome = "timed_out" if error == errors.TIMED_OUT else "failed"
    except WrongSecretKey:
        error = "The model's API key was encrypted under another secret key."
    except Exception as crash:
        # The frames without the exception's text, which may quote a customer.
        frames = "".join(traceback.format_tb(crash.__traceback__))
        logger.error("Calling a model crashed with %s:\n%s", type(crash).__name__, frames)
        outcome, error = "crashed", "The call to the model failed unexpectedly."
    if error:
        logger.warning(
            "Model %s of organization %s failed: %s",
            connection.name,
            connection.organization_id,
            error,
        )
    taken = round((time.monotonic() - started) * 1000)
    made = Attempt(connection.name, taken, completion.input_tokens, completion.output_tokens, error)
    metrics.count_model_call(outcome, made)
    return Attempted(made, answer, detail)
