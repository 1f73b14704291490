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


def checksums(text: str) -> list[str]:
    """Under each key, the current first, as `key.sum`.

    The sum is enough to tell texts apart, and too short to name one.
    """
    keys, sums = _digests("skillengine.key"), _digests(f"skillengine.checksum {text}")
    return [f"{key[:4].hex()}.{each[:2].hex()}" for key, each in zip(keys, sums, strict=True)]


def could_be(text: str, checksum: str) -> bool:
    """Once the checksum's key has been retired, any text could."""
    sums = dict(each.split(".") for each in checksums(text))
    key, _, stored = checksum.rpartition(".")
    return sums.get(key, stored) == stored


def fingerprints(text: str) -> list[str]:
    """Under each key, the current first. They name a text only to someone who holds the key."""
    return [digest[:8].hex() for digest in _digests(f"skillengine.fingerprint {text}")]


def _digests(text: str) -> list[bytes]:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return [hmac.digest(secret.encode(), text.encode(), "sha256") for secret in secrets]


def _cipher() -> MultiFernet:
    keys = _digests("skillengine.encryption")
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
