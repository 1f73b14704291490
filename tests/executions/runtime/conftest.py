import pytest

from tests.definitions import guidance
from tests.executions.runtime.written import PARAMETERS, PLAIN


@pytest.fixture
def provider(api, tool, language_model):
    """The model of a specialist that has a tool to look up with, and one that acts."""
    api.ok("patch", "../../tools/lookup/", {"read_only": True, "parameters": PARAMETERS})
    api.add_tool("refund", url=f"{tool.url}/refunds", parameters=PARAMETERS)
    api.publish("refunds", guidance("refund", answer=PLAIN, tools=["lookup", "refund"]))
    return language_model
