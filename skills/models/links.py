"""Links that work once, for a while. Only a hash of a link's token is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from skills.models.organization import Membership
from skills.models.tenancy import TenantModel
from skills.roles import MEMBER_ROLES


class Link(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(token: str) -> str:
        # Tokens are long and random, so a fast hash without a salt is enough.
        return hashlib.sha256(token.encode()).hexdigest()

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()

    def issue(self, lifetime: timedelta) -> str:
        """Save the link with a new token, which ends any earlier one and cannot be read again."""
        token = secrets.token_hex(24)  # no punctuation for a mail program to cut off
        self.digest, self.expires_at = self.digest_of(token), timezone.now() + lifetime
        self.save()
        return token


class Invitation(TenantModel, Link):
    """Whoever holds the link may join. The address never selects an account."""

    email = models.EmailField()
    role = models.CharField(max_length=16, choices=[(role, role) for role in MEMBER_ROLES])
    invited_by = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    # No owner was shown the link, so using it proves the address.
    was_mailed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "email"], name="one_invitation_each")
        ]

    def __str__(self) -> str:
        return self.email


class AccountLink(Link):
    """It ends when the account's password or address changes."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    account_digest = models.CharField(max_length=64)

    class Meta:
        abstract = True

    @property
    def works(self) -> bool:
        is_unchanged = self.account_digest == self._current_account_digest()
        return is_unchanged and self.user.is_active and not self.has_expired

    def issue(self, lifetime: timedelta) -> str:
        self.account_digest = self._current_account_digest()
        return super().issue(lifetime)

    def _current_account_digest(self) -> str:
        return self.digest_of(f"{self.user.password} {self.user.email}")


class PasswordReset(AccountLink):
    was_mailed = models.BooleanField(default=False)
    # The owner who was shown the link, if one was.
    shown_to = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="resets_shown")

    def __str__(self) -> str:
        return f"password reset {self.pk}"


class AddressConfirmation(AccountLink):
    email = models.EmailField()

    def __str__(self) -> str:
        return f"address confirmation {self.pk}"
