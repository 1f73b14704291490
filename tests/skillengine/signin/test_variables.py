import pytest
from django.core.exceptions import ImproperlyConfigured

from skillengine import environment

OIDC = {"OIDC_ISSUER": "https://id.example", "OIDC_CLIENT_ID": "id", "OIDC_CLIENT_SECRET": "hush"}
MAIL = {"SMTP_HOST": "smtp.example", "MAIL_FROM": "Bot <bot@example.com>"}


@pytest.fixture
def read(monkeypatch):
    def with_variables(**variables):
        for name, value in (OIDC | MAIL | variables).items():
            monkeypatch.setenv(f"SKILLENGINE_{name}", value)
        return environment.read()

    return with_variables


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OIDC_ISSUER", "http://id.example"),
        ("OIDC_ISSUER", "id.example"),
        ("OIDC_ISSUER", "https://me:hush@id.example"),
        ("OIDC_ISSUER", ""),
        ("OIDC_CLIENT_SECRET", ""),
        ("SMTP_HOST", "smtp://me:hush@smtp.example"),
        ("SMTP_HOST", "smtp.example:587"),
        ("SMTP_PORT", "0"),
        ("SMTP_SECURITY", "ssl"),
        ("SMTP_PASSWORD", "hush"),
        ("MAIL_FROM", ""),
        ("MAIL_FROM", "Bot"),
    ],
)
def test_a_bad_or_missing_variable_is_named(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"SKILLENGINE_{name}") as refusal:
        read(**{name: value})
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("ending", ["", "/", "/.well-known/openid-configuration"])
def test_an_issuer_has_one_spelling(read, ending):
    provider = environment.oidc(read(OIDC_ISSUER=f"https://id.example/realms/acme{ending}"))
    assert provider.issuer == "https://id.example/realms/acme"
    assert "hush" not in repr(provider)
