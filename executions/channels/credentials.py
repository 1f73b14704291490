"""The kinds of value that a channel needs to call a service, and to know its webhooks."""

import re
from typing import Annotated

import httpx
from pydantic import AfterValidator, Field, ValidationInfo

from skills.services import limits
from skills.tools.guard import exposes_headers
from skills.tools.spec import valid_url

IN_THE_CLEAR = "A token is not sent to a public http:// address. Use https://."


def _token(pasted: str) -> str:
    token = pasted.strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("This must be ASCII letters, digits and punctuation, with no spaces.")
    return token


def _service_url(pasted: str, info: ValidationInfo) -> str:
    if info.context is None:  # a stored one must still load once the allowed addresses change
        return pasted
    url = pasted.strip().rstrip("/")
    if not url or re.search("[?#{}]", url):
        raise ValueError("This must be an address such as https://example.com, with no ? or #.")
    if exposes_headers(httpx.URL(valid_url(url)), {"Authorization": "token"}):
        raise ValueError(IN_THE_CLEAR)
    return url


Token = Annotated[str, Field(max_length=limits.CHANNEL_TOKEN_CHARS), AfterValidator(_token)]
ServiceUrl = Annotated[
    str, Field(max_length=limits.CHANNEL_URL_CHARS), AfterValidator(_service_url)
]
