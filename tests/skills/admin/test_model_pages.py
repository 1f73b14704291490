import pytest

from skills.admin.model_connections_form import PRESETS
from skills.models import ModelConnection
from tests.admin_client import ACME
from tests.mock_model import MockModel, calls
from tests.mock_tool import Answer
from tests.skills.admin.pages import form_in

MAIN = f"{ACME}models/main/"
KEY = "sk-test-0123456789"


@pytest.fixture
def server(specialist, settings):
    with MockModel() as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        mock.connect(specialist, api_key=KEY)
        yield mock


def opened(operator, address):
    return form_in(operator.get(address).text, "provider")


def stored():
    return ModelConnection.across_organizations.get()


@pytest.mark.parametrize("preset", ["OpenAI", "Anthropic", "Ollama"])
def test_a_preset_needs_only_its_key(operator, preset):
    address = f"{ACME}new-model/?preset={preset}"
    page = operator.post(address, opened(operator, address) | {"api_key": KEY}, follow=True)
    assert "is saved" in page.text and KEY not in page.text
    assert (stored().provider, stored().api_key) == (PRESETS[preset]["provider"], KEY)


def test_a_refused_form_does_not_show_the_key(operator):
    address = f"{ACME}new-model/"
    page = operator.post(address, opened(operator, address) | {"api_key": KEY, "base_url": "x"})
    assert "must start with http" in page.text and "Enter the API key again" in page.text
    assert KEY not in page.text


def test_saving_keeps_the_key_and_a_colleagues_change(operator, server, api):
    form = opened(operator, MAIN)
    api.ok("patch", "../../models/main/", {"timeout_seconds": 9})
    operator.post(MAIN, form | {"model": "mock-2"})
    assert (stored().model, stored().timeout_seconds, stored().api_key) == ("mock-2", 9, KEY)
    assert "changed the model" in operator.get(f"{ACME}audit/").text


def test_the_key_goes_when_asked_or_with_the_address(operator, server, api):
    operator.post(MAIN, opened(operator, MAIN) | {"remove_api_key": "on"})
    assert not stored().has_api_key
    api.ok("patch", "../../models/main/", {"api_key": KEY})
    page = operator.post(MAIN, opened(operator, MAIN) | {"base_url": server.url}, follow=True)
    assert "The key was dropped" in page.text and not stored().has_api_key


def test_the_test_button_says_what_is_wrong(operator, server, settings):
    def tested(answer):
        server.script(answer)
        return operator.post(f"{MAIN}test/").text

    assert "it can use tools" in tested(calls("order_status", {"number": "1234"}))
    assert "did not use it" in tested("No idea.")
    assert "did not accept the API key" in tested(Answer({"error": "Bad key sk-te***89"}, 401))
    page = tested(Answer({"error": {"message": f"<b>mock-1</b> is unknown to {KEY}"}}, 404))
    assert "no such model" in page and "&lt;b&gt;mock-1&lt;/b&gt; is unknown to •••" in page
    ModelConnection.across_organizations.update(sealed_api_key="")
    assert "has no API key" in tested(Answer(status=401))
    settings.SKILLENGINE_TOOL_ALLOW = []
    assert f"add <code>{server.address}</code> to" in tested("Unheard.")
