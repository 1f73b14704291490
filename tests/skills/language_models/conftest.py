import pytest

from skills.language_models import prepare
from skills.services.brain.calls import ModelCall
from tests.mock_model import MockModel

KEY = "sk-test-0123456789abcdef"
PROVIDERS = ["openai", "anthropic", "openai_compatible"]


@pytest.fixture
def server(settings):
    with MockModel() as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        yield mock


@pytest.fixture(params=PROVIDERS)
def provider(request, server, specialist):
    """Runs the test with the specialist's model at `server`, in each protocol."""
    server.connect(specialist, provider=request.param, api_key=KEY)
    return request.param


@pytest.fixture
def ask(specialist):
    def ask(text="Where is my order?", history=(), **fields):
        specialist.refresh_from_db()
        caller = prepare(specialist.organization_id, specialist.id, specialist.settings)
        call = ModelCall("generate", "Be brief.", text, history_length=20, **fields)
        return caller.call(call, list(history))

    return ask
