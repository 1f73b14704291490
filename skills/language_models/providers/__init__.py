"""One module for each protocol. Each imports its maker's SDK, so it is loaded at its first use."""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, Literal, Protocol, cast

from skills.language_models import errors
from skills.language_models.answers import Completion
from skills.language_models.errors import ModelFailed
from skills.language_models.prompts import Prompt
from skills.models import ModelConnection
from skills.models.plain_sql import release_connection

Provider = Literal["openai", "anthropic", "openai_compatible"]

BASE_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_MODULES = {"openai": "responses", "anthropic": "messages", "openai_compatible": "chat"}


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    timeout_seconds: float


class _Module(Protocol):
    def send(self, endpoint: Endpoint, model: str, prompt: Prompt) -> Any: ...

    def read(self, body: Any) -> Completion: ...


@cache
def load(provider: str) -> _Module:
    release_connection()  # every first call waits seconds for the import, and would empty the pool
    return cast(_Module, import_module(f"{__name__}.{_MODULES[provider]}"))


def address_of(provider: str, base_url: str) -> str:
    return base_url or BASE_URLS.get(provider, "")


def complete(connection: ModelConnection, prompt: Prompt) -> Completion:
    module = load(connection.provider)
    address = address_of(connection.provider, connection.base_url)
    endpoint = Endpoint(address, connection.api_key, connection.timeout_seconds)
    try:
        body = module.send(endpoint, connection.model, prompt)
    except Exception as error:
        if isinstance(error.__cause__, ModelFailed):  # an SDK may wrap what its transport raises
            raise error.__cause__ from None
        raise
    try:
        return module.read(body)
    except (AttributeError, LookupError, TypeError):
        raise ModelFailed(errors.UNREADABLE) from None
