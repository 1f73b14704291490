from typing import TypeVar

from django.http import HttpRequest
from pydantic import BaseModel

from skills.services.errors import Invalid
from skills.services.validation.cleaning import parse_request
from skills.services.validation.parsing import parse

M = TypeVar("M", bound=BaseModel)


def json_body(request: HttpRequest, model: type[M]) -> M:
    """What a page's script has sent."""
    if request.content_type == "multipart/form-data":  # the CSRF check has consumed it
        raise Invalid.at("", "Send JSON, not a form.")
    return parse(model, parse_request(request.body), is_new=True)
