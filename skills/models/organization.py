import hashlib
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from skills.models.tenancy import TenantModel
from skills.roles import KEY_ROLES, MEMBER_ROLES, Actor
from skills.services import limits


class Organization(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    slug = models.CharField(max_length=limits.SLUG_CHARS, unique=True)
    name = models.CharField(max_length=limits.NAME_CHARS)
    require_two_step = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Membership(TenantModel):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=[(role, role) for role in MEMBER_ROLES])
    invited_as = models.EmailField(blank=True, db_default="")  # as an owner typed it, unproved
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "user"], name="one_role_per_member")
        ]

    def __str__(self) -> str:
        return self.user.get_username()

    @property
    def addresses(self) -> set[str]:
        """Those by which an invitation may be meant for this person."""
        return {each.lower() for each in (self.invited_as, self.user.email, str(self)) if each}

    @property
    def actor(self) -> Actor:
        return Actor(self.organization_id, str(self), MEMBER_ROLES[self.role], person=str(self))


class ApiKey(TenantModel):
    name = models.CharField(max_length=limits.NAME_CHARS, blank=True)
    role = models.CharField(max_length=16, choices=[(role, role) for role in KEY_ROLES])
    prefix = models.CharField(max_length=16)  # enough of the key to recognise it by
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    made_by = models.CharField(max_length=255, blank=True, db_default="")  # as `Actor.person`
    # The only one that it reaches. Without one, it reaches them all.
    specialist = models.ForeignKey(
        "skills.Specialist", models.CASCADE, null=True, blank=True, related_name="+"
    )
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)  # to within a minute
    revoked_at = models.DateTimeField(null=True, blank=True)
    # When its rate limit's allowance is whole again, in microseconds since 1970.
    refilled_at = models.BigIntegerField(db_default=0, editable=False)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name or self.prefix

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @staticmethod
    def digest_of(key: str) -> str:
        # Keys are long and random, so a fast hash without a salt is enough.
        return hashlib.sha256(key.encode()).hexdigest()
