import pytest

from tests.mock_tool import MockTool


@pytest.fixture
def tool(api, settings):
    """The tool `lookup`: a loopback mock, allowed and bound."""
    with MockTool({"status": "shipped"}) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        api.add_tool("lookup", url=f"{mock.url}/orders")
        yield mock
