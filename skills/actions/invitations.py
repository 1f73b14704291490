"""What owners do with invitations. `joining.py` has what the invited do."""

from datetime import timedelta

from django.utils import timezone

from skills.actions.account_mail import send_link
from skills.actions.accounts import acting_owner
from skills.actions.audit import record
from skills.actions.inputs import valid_email, valid_role
from skills.actions.locks import lock, locked_organization
from skills.models import Invitation, Membership
from skills.roles import MEMBER_ROLES, Ability, Actor
from skills.services.errors import Invalid

LIFETIME = timedelta(days=7)
MOST_INVITATIONS = 200
_LISTED_AFTER_EXPIRY = timedelta(days=30)


def invite(actor: Actor, email: str, role: str) -> tuple[Invitation, str]:
    """The row and its token. All goes the same whether or not the address has an account."""
    with locked_organization(actor, Ability.MANAGE):
        invitation = Invitation(
            organization_id=actor.organization_id,
            email=valid_email(email),
            role=valid_role(role, MEMBER_ROLES),
            invited_by=acting_owner(actor),
        )
        _require_room_for(invitation)
        token = invitation.issue(LIFETIME)
        record(actor, "invitation.create", invitation, role=role)
        return invitation, token


def renew_invitation(actor: Actor, invitation: Invitation) -> tuple[Invitation, str]:
    """The earlier link stops working."""
    with locked_organization(actor, Ability.MANAGE):
        invitation = lock(actor, invitation)
        invitation.invited_by, invitation.was_mailed = acting_owner(actor), False
        token = invitation.issue(LIFETIME)
        record(actor, "invitation.renew", invitation, role=invitation.role)
        return invitation, token


def mail_invitation(invitation: Invitation, token: str) -> None:
    """Call it with no lock held. Once it has succeeded, the token must be shown to nobody."""
    send_link("invitation", invitation.email, token, invitation)
    same = Invitation.objects.of(invitation.organization_id).filter(digest=invitation.digest)
    same.update(was_mailed=True)


def revoke_invitation(actor: Actor, invitation: Invitation) -> None:
    with locked_organization(actor, Ability.MANAGE):
        invitation = lock(actor, invitation)
        record(actor, "invitation.revoke", invitation, role=invitation.role)
        invitation.delete()


def drop_old_invitations() -> None:
    long_ago = timezone.now() - _LISTED_AFTER_EXPIRY
    Invitation.across_organizations.filter(expires_at__lt=long_ago).delete()


def _require_room_for(invitation: Invitation) -> None:
    for member in Membership.objects.of(invitation.organization_id).select_related("user"):
        if invitation.email in member.addresses:
            raise Invalid.at("email", f"This is the address of {member}, who is already a member.")
    others = Invitation.objects.of(invitation.organization_id)
    if others.filter(email=invitation.email).exists():
        raise Invalid.at("email", "This address has an invitation. Renew or revoke it in the list.")
    if others.count() >= MOST_INVITATIONS:
        raise Invalid.at("email", f"There are {MOST_INVITATIONS} invitations. Revoke some first.")
