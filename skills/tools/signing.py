"""Signatures in the Standard Webhooks format: one over the body, one over the method and URL."""

import base64
import hmac
import secrets
import time

URL_SIGNATURE_HEADER = "webhook-url-signature"
_PREFIX = "whsec_"


def new_signing_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signature_headers(
    secret: str, call_id: str, method: str, url: str, body: bytes
) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_PREFIX))

    def signature(content: bytes) -> str:
        digest = hmac.digest(key, f"{call_id}.{timestamp}.".encode() + content, "sha256")
        return f"v1,{base64.b64encode(digest).decode()}"

    return {
        "webhook-id": call_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(body),
        URL_SIGNATURE_HEADER: signature(f"{method} {url}".encode()),
    }
