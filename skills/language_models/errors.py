"""Why a model gave no answer, in the engine's own words. A provider's may quote a customer."""

import re
from typing import Any

from skills.services import limits

TIMED_OUT = "The model did not answer in time."
TOO_MANY = "The model was not called: too many earlier calls are still running."
NOT_ALLOWED = "The model's address is neither public nor listed in SKILLENGINE_TOOL_ALLOW."
IN_THE_CLEAR = "An API key is not sent to a public http:// address. Use https://."
UNREACHABLE = "The model's server could not be reached."
BAD_CERTIFICATE = "The TLS certificate of the model's server could not be verified."
BROKE_OFF = "The model's answer broke off or was not valid HTTP."
TOO_LARGE = f"The model's answer is larger than the limit of {limits.MODEL_ANSWER_BYTES >> 20} MB."
WEB_PAGE = "The model's address answered with an HTML page. Check the base URL."
UNREADABLE = "The model's answer is not in this provider's format. Check the provider and base URL."
EMPTY = "The model answered with nothing."
TOO_LONG = f"The model's reply is longer than the limit of {limits.MESSAGE_CHARS:,} characters."
CUT_OFF = "The model's answer was cut off before its end."
FILTERED = "The provider's content filter refused the request or the answer."
BROKEN_TOOL_CALL = "The model asked for a tool in a form that cannot be read."
OVER_QUOTA = "The provider's account is out of credit or over its quota."
KEY_REFUSED = "The provider did not accept the API key."

_BY_STATUS = {
    401: KEY_REFUSED,
    402: OVER_QUOTA,
    403: "The provider does not let this API key use the model.",
    404: "The provider has no such model, or the base URL is wrong.",
    413: "The prompt is too long for the model.",
    429: "The provider's rate limit was reached.",
}
# Providers give these causes under any status, and some only in prose.
_BY_WORDS = {
    r"insufficient_quota|billing_error|credit balance": OVER_QUOTA,
    r"content_filter|content_policy": FILTERED,
    r"context[_ ](length|size|window)|prompt is too long": _BY_STATUS[413],
    r"does not support tools": "The model cannot use tools.",
    r"api key not valid": KEY_REFUSED,
}


class ModelFailed(Exception):
    """Its sentence is safe to log and to show. `detail` is the provider's, and is not."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


def error_in(body: Any) -> Any:
    """Gemini wraps an error in a list, and OpenRouter may put one in a choice."""
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return None
    choices = body.get("choices")
    return body.get("error") or (error_in(choices) if isinstance(choices, list) else None)


def refusal(status: int, body: Any) -> ModelFailed:
    """For an error status, or for an error inside a 200."""
    error = error_in(body) or body or ""
    fields = error if isinstance(error, dict) else {"message": error}
    if status < 300 and isinstance(code := fields.get("code"), int) and 400 <= code < 600:
        status = code
    said = str(fields.get("message") or "")
    words = f"{fields.get('code')} {fields.get('type')} {said}".lower()
    cause = next((text for pattern, text in _BY_WORDS.items() if re.search(pattern, words)), None)
    # A refusal of the key tends to quote a part of it.
    return ModelFailed(cause or _about(status), "" if status in (401, 403) else said)


def _about(status: int) -> str:
    if status < 300:
        return "The provider reported an error in place of an answer."
    if status < 400:
        return f"The provider answered with status {status}, and redirects are not followed."
    if status < 500:
        return _BY_STATUS.get(status, f"The provider refused the request, with status {status}.")
    return f"The provider is down or overloaded: it answered with status {status}."
