"""The only code that calls out."""

from skills.tools.calling import call_tool
from skills.tools.errors import ToolError
from skills.tools.signing import new_signing_secret
from skills.tools.spec import ToolSpec

__all__ = ["ToolError", "ToolSpec", "call_tool", "new_signing_secret"]
