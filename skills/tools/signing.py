"""Signatures in the Standard Webhooks format."""

import base64
import hmac
import secrets
import time

_PREFIX = "whsec_"


def new_signing_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signature_headers(secret: str, call_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_PREFIX))
    digest = hmac.digest(key, f"{call_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": call_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }
