import pytest

from tests.mock_tool import MockTool


@pytest.fixture
def unlisted():
    with MockTool() as mock:
        yield mock
