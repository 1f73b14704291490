from skills.actions.accounts import create_user, end_logins, lock_user, memberships_of
from skills.actions.audit import record
from skills.actions.inputs import valid_role
from skills.actions.invitations import revoke_invitation
from skills.actions.locks import lock, locked_organization
from skills.models import Invitation, Membership, PasswordReset
from skills.models.usernames import user_named
from skills.roles import MEMBER_ROLES, Ability, Actor
from skills.services.errors import Invalid, StaleRevision


def add_member(actor: Actor, username: str, role: str, password: str | None = None) -> Membership:
    """For commands, since it asks nobody's consent. `password` is for a new user only."""
    with locked_organization(actor, Ability.MANAGE):
        role = valid_role(role, MEMBER_ROLES)
        known = user_named(username)
        user = lock_user(known) if known else create_user(username, password)
        if Membership.objects.of(actor.organization_id).filter(user=user).exists():
            raise Invalid.at("username", f'"{user.username}" is already a member.')
        membership = Membership(organization_id=actor.organization_id, user=user, role=role)
        membership.save()
        record(actor, "member.add", membership, role=role)
        return membership


def change_role(
    actor: Actor, membership: Membership, role: str, *, seen_role: str | None = None
) -> Membership:
    """`seen_role` is the one that the caller took the member to have."""
    with locked_organization(actor, Ability.MANAGE):
        membership = lock(actor, membership)
        if valid_role(role, MEMBER_ROLES) != membership.role:
            if seen_role not in (None, membership.role):
                raise StaleRevision(
                    f"Someone has given {membership} the {membership.role} role since you opened "
                    "this page. Reload it, and choose again."
                )
            _require_another_owner(membership)
            record(actor, "member.change_role", membership, role=role, before=membership.role)
            _end_links_made_by(actor, membership)
            membership.role = role
            membership.save()
        return membership


def remove_member(actor: Actor, membership: Membership) -> None:
    with locked_organization(actor, Ability.MANAGE):
        membership = lock(actor, membership)
        _require_another_owner(membership)
        record(actor, "member.remove", membership, role=membership.role)
        user = lock_user(membership.user)
        _end_links_made_by(actor, membership)
        for invitation in Invitation.objects.of(actor.organization_id).filter(
            email__in=membership.addresses
        ):
            revoke_invitation(actor, invitation)
        PasswordReset.objects.filter(
            user=user, shown_to__organization_id=actor.organization_id
        ).delete()
        membership.delete()
        # A login that goes on for other organizations is ended if they ever join this one again.
        if not memberships_of(user).exists():
            end_logins(user)


def _end_links_made_by(actor: Actor, owner: Membership) -> None:
    """Or someone who is no longer an owner could come back through a link that they kept."""
    for invitation in owner.invitations.all():
        revoke_invitation(actor, invitation)
    owner.resets_shown.all().delete()


def _require_another_owner(leaving: Membership) -> None:
    others = Membership.objects.of(leaving.organization_id).exclude(pk=leaving.pk)
    if leaving.role == "owner" and not others.filter(role="owner").exists():
        raise Invalid.at("role", "This is the last owner. Make another member an owner first.")
