"""Who a visitor is. Their token says it all under a signature, so giving one out stores nothing."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self
from uuid import UUID, uuid4

import jwt
from django.core import signing
from django.utils import timezone

from executions.channels.web.errors import BadIdentity
from skills.encryption import fingerprints
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean, clean_text

_LIFETIME = timedelta(days=limits.VISITOR_TOKEN_DAYS)
_MILLISECONDS = 10**11  # in seconds it is the year 5138, so a later `exp` is in the wrong unit


@dataclass(frozen=True)
class Visitor:
    customer: str  # its prefix keeps any `sub` from naming an anonymous visitor
    expires: int
    context: dict[str, Any] = field(default_factory=dict)
    secret: str = ""  # a fingerprint of the one that their identity was signed with

    @classmethod
    def anonymous(cls) -> Self:
        return cls(f"visitor:{uuid4().hex}", _latest_expiry())

    @classmethod
    def identified(cls, identity: str, secret: str) -> Self:
        claims = _claims(identity, secret)
        expires = min(int(claims["exp"]), _latest_expiry())
        return cls(f"user:{claims['sub']}", expires, claims, fingerprints(secret)[0])

    @classmethod
    def of(cls, token: str, channel_id: UUID) -> Self | None:
        try:
            return cls(*_signer(channel_id).unsign_object(token, serializer=_Json))
        except signing.BadSignature:
            return None

    def has_expired(self, secret: str) -> bool:
        """Changing the channel's secret ends every token that the old one vouched for."""
        is_revoked = bool(self.secret) and self.secret not in fingerprints(secret)
        return is_revoked or self.expires <= timezone.now().timestamp()

    def token(self, channel_id: UUID) -> str:
        fields = [self.customer, self.expires, self.context, self.secret]
        return _signer(channel_id).sign_object(fields, serializer=_Json)

    def renewed(self) -> Self:
        """Only the site can say that a customer is still signed in."""
        return self if self.secret else replace(self, expires=_latest_expiry())

    @property
    def expires_at(self) -> datetime:
        return datetime.fromtimestamp(self.expires, UTC)


class _Json:
    """Django's own escapes all but ASCII, which would triple the token of an Arabic name."""

    def dumps(self, value: Any) -> bytes:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()

    def loads(self, data: bytes) -> Any:
        return json.loads(data)


def _signer(channel_id: UUID) -> signing.Signer:
    return signing.Signer(salt=f"skillengine.visitor {channel_id}", sep=".")


def _latest_expiry() -> int:
    return int((timezone.now() + _LIFETIME).timestamp())


def _claims(identity: str, secret: str) -> dict[str, Any]:
    if not secret:
        raise BadIdentity("This chat has no identity_secret, so it takes no identity.")
    try:
        signed = jwt.decode(
            identity,
            secret,
            algorithms=["HS256"],
            # Sites give numbers as `sub`, and their clocks run ahead of ours.
            options={"require": ["sub", "exp"], "verify_sub": False, "verify_iat": False},
        )
        claims: dict[str, Any] = clean(signed)
    except (jwt.PyJWTError, Invalid) as error:
        cause = clean_text(str(error)).rstrip(".")
        raise BadIdentity(f"The identity was refused: {cause}.") from None
    name = str(signed["sub"]) if type(signed["sub"]) in (str, int) else ""
    most = limits.IDENTITY_SUB_CHARS
    if not name.strip() or len(name) > most or name != clean_text(name):
        raise BadIdentity(f"The identity's sub must be a text of 1 to {most} characters.")
    if type(claims["exp"]) not in (int, float) or claims["exp"] > _MILLISECONDS:
        raise BadIdentity("The identity's exp must be a number of seconds, not of milliseconds.")
    return claims
