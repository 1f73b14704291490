"""A model connection as its author writes it."""

import re
from typing import Annotated, Any

import httpx
from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from skills.language_models import errors
from skills.language_models.providers import Provider, address_of
from skills.services import limits
from skills.services.definition.fields import ModelName, Name
from skills.services.validation.parsing import Strict
from skills.tools.guard import exposes_headers
from skills.tools.spec import valid_url

_ROUTE = re.compile(r"/(chat/completions|responses|messages)/?$")


def _base_url(url: str) -> str:
    if re.match(r"[^/]*//[^/]*@", url):
        raise ValueError("Give the key as the API key, which is encrypted, and not in the URL.")
    if re.search("[?#{}]", url):
        raise ValueError("A base URL cannot hold ?, # or braces.")
    if route := _ROUTE.search(httpx.URL(valid_url(url)).path):
        raise ValueError(f"Leave out {route[0]}, which is added to each call.")
    return url


def _model(name: str) -> str:
    if not name.strip():
        raise ValueError("Give the provider's name for the model.")
    return name.strip()


def _api_key(key: str) -> str:
    key = key.strip()  # a pasted one often ends in a line break
    if not re.fullmatch("[!-~]*", key):
        raise ValueError("An API key has only ASCII letters, digits and punctuation.")
    return key


BaseUrl = Annotated[str, Field(max_length=2_000), AfterValidator(_base_url)]
ApiKey = Annotated[str, Field(max_length=8_192), AfterValidator(_api_key)]


class ModelConnectionSpec(Strict):
    """A connection to a language model."""

    name: ModelName
    provider: Provider
    model: Annotated[Name, AfterValidator(_model)]
    base_url: BaseUrl | None = Field(
        default=None,
        validate_default=True,
        description="Required for `openai_compatible`. The others default to their maker's.",
    )
    api_key: ApiKey | None = Field(
        default=None,
        repr=False,
        description="Never read back, and dropped when `provider` or `base_url` changes.",
    )
    timeout_seconds: float = Field(default=30, gt=0, le=limits.MODEL_CALL_SECONDS)

    @field_validator("base_url")
    @classmethod
    def _has_an_address(cls, url: str | None, info: ValidationInfo) -> str | None:
        if not url and info.data.get("provider") == "openai_compatible":
            raise ValueError("A compatible server needs one, such as http://localhost:11434/v1.")
        return url

    @field_validator("api_key")
    @classmethod
    def _sendable(cls, key: str | None, info: ValidationInfo) -> str | None:
        if exposes_headers(httpx.URL(info.data.get("base_url") or ""), {"api-key": key or ""}):
            raise ValueError(errors.IN_THE_CLEAR)
        return key


def destination(fields: dict[str, Any]) -> tuple[str, str]:
    """Where a key is sent. A stored key does not follow its connection to another."""
    provider = str(fields["provider"])
    return provider, address_of(provider, str(fields["base_url"] or "")).rstrip("/")
