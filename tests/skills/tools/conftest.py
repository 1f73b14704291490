import pytest

from tests.mock_tool import MockTool


@pytest.fixture
def mock(settings):
    with MockTool() as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        yield mock


@pytest.fixture
def unlisted():
    with MockTool() as mock:
        yield mock
