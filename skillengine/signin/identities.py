"""Which user a person at the provider is. Only a connection says so, and never an e-mail address.

An owner types the address of an invitation and may open its link, so an address proves nothing.
"""

from hashlib import sha256

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from skills.actions.accounts import record_everywhere
from skills.services.errors import Conflict


def provider_id() -> str:
    """Two providers may give different people the same `sub`."""
    issuer = settings.SKILLENGINE_OIDC.issuer if settings.SKILLENGINE_OIDC else ""
    return sha256(issuer.encode()).hexdigest()


def connections_of(user: User) -> QuerySet[SocialAccount]:
    found: QuerySet[SocialAccount] = SocialAccount.objects.filter(user=user, provider=provider_id())
    return found


@transaction.atomic
def connect(user: User, uid: str) -> None:
    account, is_new = SocialAccount.objects.get_or_create(
        provider=provider_id(), uid=uid, defaults={"user": user}
    )
    if account.user_id != user.pk:
        raise Conflict("That identity is already connected to another login here.")
    if is_new:
        record_everywhere(user, "member.connect_sso")
