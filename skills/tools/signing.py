"""Signatures in the Standard Webhooks format: one over the body, one over the method and URL."""

import base64
import hmac
import secrets
import time
from collections.abc import Sequence

URL_SIGNATURE_HEADER = "webhook-url-signature"
_PREFIX = "whsec_"


def new_signing_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signature_headers(
    signing_secrets: Sequence[str], call_id: str, method: str, url: str, body: bytes
) -> dict[str, str]:
    """Each header has a signature for each secret, and a receiver needs only one to fit."""
    timestamp = str(int(time.time()))
    keys = [base64.b64decode(secret.removeprefix(_PREFIX)) for secret in signing_secrets]
    # Dots separate the signed parts, so the format allows none in an id.
    webhook_id = call_id.replace("%", "%25").replace(".", "%2E")

    def signatures(content: bytes) -> str:
        signed = f"{webhook_id}.{timestamp}.".encode() + content
        digests = (hmac.digest(key, signed, "sha256") for key in keys)
        return " ".join(f"v1,{base64.b64encode(digest).decode()}" for digest in digests)

    return {
        "webhook-id": webhook_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signatures(body),
        URL_SIGNATURE_HEADER: signatures(f"{method} {url}".encode()),
    }
