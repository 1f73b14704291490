"""Accepting an invitation. Its link is the authority, so these take no actor."""

from collections.abc import Iterator
from contextlib import contextmanager

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.db import transaction

from skills.actions.accounts import (
    DeadLink,
    create_user,
    disconnect_single_sign_on,
    end_logins,
    is_beyond_owners,
    lock_user,
    memberships_of,
    record_everywhere,
    remove_address,
    set_password,
)
from skills.actions.audit import record
from skills.models import Invitation, Membership, Organization, PasswordReset
from skills.services.errors import Forbidden, Invalid


def open_invitation(digest: str) -> Invitation | None:
    rows = Invitation.across_organizations.select_related("organization", "invited_by__user")
    invitation = rows.filter(digest=digest).first()
    return invitation if invitation and not invitation.has_expired else None


def accept_as_newcomer(invitation: Invitation, username: str, password: str | None) -> Membership:
    with _using_up(invitation) as invitation:
        return _admit(invitation, create_user(username, password, _proved_address(invitation)))


def accept_as_user(
    invitation: Invitation,
    user: User,
    *,
    session_key: str | None,
    password: str | None = None,
    identity: SocialAccount | None = None,
    keep_address: bool = False,
) -> Membership:
    """Join with the account that is logged in, by `identity` if that was a single sign-on.

    Until now an owner may have been in the account, and have left a way back in. So this ends
    every way in but the one that the person has just used, and renews it if it is the password.
    """
    with _using_up(invitation) as invitation:
        as_logged_in, user = user, lock_user(user)
        if user.password != as_logged_in.password:
            raise Forbidden("Your password has just been changed. Log in again.")
        if memberships_of(user).filter(organization=invitation.organization).exists():
            raise Invalid.at("", "You are already a member.")
        if not is_beyond_owners(user):
            _keep_one_way_in(user, password, identity)
        if has_unproved_address(user, invitation) and not keep_address:
            remove_address(user)
        PasswordReset.objects.filter(user=user).delete()
        end_logins(user, but=session_key)
        return _admit(invitation, user)


def has_unproved_address(user: User, invitation: Invitation) -> bool:
    """An address that this invitation did not reach, so the person must say that it is theirs."""
    return user.email.lower() not in ("", _proved_address(invitation))


@contextmanager
def _using_up(invitation: Invitation) -> Iterator[Invitation]:
    with transaction.atomic():
        Organization.objects.select_for_update(no_key=True).get(pk=invitation.organization_id)
        if (current := open_invitation(invitation.digest)) is None:
            raise DeadLink
        yield current
        current.delete()


def _proved_address(invitation: Invitation) -> str:
    return invitation.email if invitation.was_mailed else ""


def _keep_one_way_in(user: User, password: str | None, identity: SocialAccount | None) -> None:
    if identity:
        set_password(user, None)
    elif not password or user.check_password(password):
        raise Invalid.at("password", "Choose a password that differs from your current one.")
    else:
        set_password(user, password)
        record_everywhere(user, "member.change_password")
    user.save(update_fields=["password"])
    disconnect_single_sign_on(user, but=identity)


def _admit(invitation: Invitation, user: User) -> Membership:
    membership = Membership(
        organization=invitation.organization,
        user=user,
        role=invitation.role,
        invited_as=invitation.email,
    )
    membership.save()
    inviter = str(invitation.invited_by)
    record(membership.actor, "invitation.accept", invitation, role=invitation.role, by=inviter)
    return membership
