"""A tool as a bundle holds it: without its secrets."""

import re
from typing import Annotated, Any
from urllib.parse import unquote_plus

from pydantic import Field

from skills.services.definition.fields import Name, ToolName
from skills.services.validation.parsing import Strict

_CREDENTIAL = re.compile(
    r"code|pass|sig|.*(auth|authorization|key|token|secret|password|pwd|signature|credentials?)",
    re.IGNORECASE,
)
_Names = Annotated[list[Name], Field(max_length=50)]


class BundledTool(Strict):
    """A tool without its secrets. An import checks it as creating the tool would."""

    name: ToolName
    description: str = ""
    parameters: dict[str, Any] | None = None
    function: str = ""
    url: str = ""
    method: str = "POST"
    timeout_seconds: float = 10
    read_only: bool | None = None
    idempotent: bool = False
    header_names: _Names = Field(default=[], description="Their values are never exported.")
    secret_query_names: list[str] = Field(default=[], description="Left out of the url's query.")

    @property
    def spec(self) -> dict[str, Any]:
        """What `ToolSpec` takes."""
        fields = self.model_dump(exclude={"header_names", "secret_query_names"})
        return {key: value for key, value in fields.items() if (key, value) != ("read_only", None)}


def without_credentials(url: str) -> tuple[str, list[str]]:
    """The URL, and the names of the parameters, such as `api_key`, that its query has lost."""
    address, _, query = url.partition("?")
    named = [(unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&")]
    secret = [name for name, _ in named if _CREDENTIAL.fullmatch(name)]
    if not secret:
        return url, []
    kept = "&".join(pair for name, pair in named if name not in secret)
    return f"{address}?{kept}" if kept else address, secret
