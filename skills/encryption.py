"""Encryption at rest, under the installation's secret key or, when reading, an earlier one."""

import base64
import hmac
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings


class WrongSecretKey(Exception):
    pass


def seal(value: Any) -> str:
    return _cipher().encrypt(json.dumps(value).encode()).decode()


def unseal(token: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(token))
    except InvalidToken:
        raise WrongSecretKey("This was encrypted under another SKILLENGINE_SECRET_KEY.") from None


def _cipher() -> MultiFernet:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = (hmac.digest(secret.encode(), b"skillengine.encryption", "sha256") for secret in secrets)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
