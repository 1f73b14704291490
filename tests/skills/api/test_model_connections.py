import pytest

from skillengine.management.secret_key import check_secret_key
from skills.models import ModelConnection
from tests.skills.api.samples import audit_log, everything_stored, invalid_paths, refusal

MODELS, MAIN = "../../models/", "../../models/main/"
KEY = "sk-test-0123456789"
OPENAI = {"name": "main", "provider": "openai", "model": "small", "api_key": f" {KEY}\n"}


def stored_key():
    return ModelConnection.across_organizations.get().api_key


def test_the_key_is_encrypted_and_never_read_back(api, organization):
    created = api.ok("post", MODELS, OPENAI)
    assert api.ok("get", MODELS)["results"] == [created] == [api.ok("get", MAIN)]
    del created["id"], created["created_at"]
    assert created == {
        "name": "main",
        "provider": "openai",
        "model": "small",
        "base_url": "",
        "has_api_key": True,
        "timeout_seconds": 30,
    }
    assert stored_key() == KEY
    assert KEY not in str(everything_stored())
    refusal(api.request("post", MODELS, OPENAI), 409, "slug_taken")


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"model": "large", "timeout_seconds": 5, "name": "other"}, KEY),
        ({"base_url": "https://api.openai.com/v1/"}, KEY),
        ({"base_url": None}, KEY),
        ({"base_url": "https://models.example/v1"}, ""),
        ({"base_url": "https://api.openai.com/elsewhere"}, ""),
        ({"provider": "anthropic"}, ""),
        ({"provider": "anthropic", "api_key": "new"}, "new"),
        ({"api_key": ""}, ""),
        ({"api_key": None}, ""),
    ],
)
def test_a_key_stays_only_with_its_address(api, changes, key):
    api.ok("post", MODELS, OPENAI)
    assert api.ok("patch", MAIN, changes)["has_api_key"] == bool(key)
    assert stored_key() == key


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"provider": "ollama"}, "provider"),
        ({"provider": "openai_compatible"}, "base_url"),
        ({"base_url": "localhost:11434"}, "base_url"),
        ({"base_url": f"https://me:{KEY}@models.example/v1"}, "base_url"),
        ({"base_url": f"https://models.example/v1?key={KEY}"}, "base_url"),
        ({"base_url": "https://models.example/v1/chat/completions"}, "base_url"),
        ({"base_url": "http://models.example/v1"}, "api_key"),
        ({"api_key": f"Bearer {KEY}"}, "api_key"),
        ({"model": " "}, "model"),
        ({"name": "my model"}, "name"),
        ({"timeout_seconds": 0}, "timeout_seconds"),
        ({"timeout_seconds": 301}, "timeout_seconds"),
    ],
)
def test_a_mistake_is_refused_at_its_field(api, fields, path):
    response = api.request("post", MODELS, OPENAI | fields)
    assert invalid_paths(response) == [path]
    assert KEY not in response.text


@pytest.mark.parametrize("setting", ["model", "fallback_model"])
def test_a_setting_always_names_a_connection_that_exists(api, setting):
    api.ok("post", MODELS, OPENAI | {"name": "first"})
    api.configure(model="first")  # a fallback needs one
    assert invalid_paths(api.request("patch", "", {setting: "main"})) == [setting]
    api.ok("post", MODELS, OPENAI)
    api.configure(**{setting: "main"})
    for response in (api.request("delete", MAIN), api.request("patch", MAIN, {"name": "other"})):
        assert "support" in refusal(response, 409, "model_in_use")["detail"]
    api.configure(**{setting: None})
    api.ok("delete", MAIN)
    refusal(api.request("get", MAIN), 404, "not_found")


def test_writes_are_audited_by_field_name(api, organization):
    api.ok("post", MODELS, OPENAI)
    api.ok("patch", MAIN, {"model": "small"})
    api.ok("patch", MAIN, {"provider": "anthropic"})
    api.ok("delete", MAIN)
    assert [(each.action, each.details) for each in audit_log(organization)] == [
        ("model.create", {}),
        ("model.update", {"changed": ["provider", "api_key"]}),
        ("model.delete", {}),
    ]


def test_a_new_secret_key_takes_the_key_over(api, settings):
    api.ok("post", MODELS, OPENAI)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    check_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    assert stored_key() == KEY
