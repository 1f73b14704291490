"""People with authenticator apps."""

import time
from base64 import b32decode

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP as App
from django.test import Client

from skillengine.environment import OidcProvider
from tests.factories import PASSWORD

SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
LOGIN, CODE = "/admin/login/", "/admin/login/code/"


def code_now(secret=SECRET, *, seconds_ahead=0):
    """Worked out by another library than the one that checks it."""
    app = App(b32decode(secret), 6, SHA1(), 30)
    return app.generate(time.time() + seconds_ahead).decode()


def give_app(user):
    """Gives their recovery codes."""
    TOTP.activate(user, SECRET)
    return RecoveryCodes.activate(user).get_unused_codes()


def past_password(user, **options):
    """Half signed in, if they have an app."""
    client = Client(**options)
    client.post(LOGIN, {"username": user.username, "password": PASSWORD})
    return client


def past_both_steps(user, code=None):
    client = past_password(user)
    assert client.post(CODE, {"code": code or code_now()}).status_code == 302
    return client


def use_provider(settings, issuer):
    settings.SKILLENGINE_OIDC = OidcProvider(issuer, "engine", "hush", "Acme ID")
    settings.SKILLENGINE_TOOL_ALLOW = [issuer.removeprefix("http://")]
