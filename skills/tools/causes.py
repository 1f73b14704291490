"""Why no connection was made, in words that hold no address and nothing that a server chose."""

import ssl

import httpx
from django.conf import settings

from skills.tools.transports import NotForProxy

# As OpenSSL's x509_vfy.h numbers them.
_UNTRUSTED = (2, 18, 19, 20, 21)
_FOR_ANOTHER_HOST = (62, 64)


def explain(error: httpx.TransportError, *, unreachable: str, bad_certificate: str) -> str:
    """One of the caller's two sentences, followed by the cause if it is known."""
    tls = _tls_error(error)
    if isinstance(tls, ssl.SSLCertVerificationError):
        return f"{bad_certificate} {_about_certificate(tls)}"
    if tls:
        return f"{unreachable} The TLS handshake failed: {tls.reason or 'it was cut off'}."
    if isinstance(error, NotForProxy):
        return f"{unreachable} {error}"
    if isinstance(error, httpx.ProxyError):
        return f"{unreachable} The outbound proxy answered with status {str(error)[:3]}."
    if settings.SKILLENGINE_OUTBOUND_PROXY:
        return f"{unreachable} Check the outbound proxy too."
    return unreachable


def _tls_error(error: BaseException | None) -> ssl.SSLError | None:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error


def _about_certificate(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code in _FOR_ANOTHER_HOST:
        return "It is for another host."  # OpenSSL's words would name the host
    cause = f"The cause: {error.verify_message}."
    if error.verify_code in _UNTRUSTED:
        return f"{cause} Its chain is incomplete, or its authority must be in SSL_CERT_FILE."
    return cause
