from typing import TypeVar

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from pydantic import BaseModel

from skills.services import limits
from skills.services.cleaning import parse_json
from skills.services.errors import TooLarge
from skills.services.parsing import parse

M = TypeVar("M", bound=BaseModel)


def json_body(request: HttpRequest, model: type[M]) -> M:
    """What a page's script has sent, under the same limits as the API."""
    too_large = TooLarge(f"This is larger than the limit of {limits.REQUEST_BYTES // 2**20} MB.")
    try:
        body = request.body
    except RequestDataTooBig:
        raise too_large from None
    if len(body) > limits.REQUEST_BYTES:
        raise too_large
    return parse(model, parse_json(body))
