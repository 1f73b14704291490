from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from skills.actions.audit import record
from skills.actions.inputs import valid_role
from skills.actions.locks import lock, locked_organization
from skills.models import Membership
from skills.roles import MEMBER_ROLES, Ability, Actor
from skills.services.errors import Invalid, StaleRevision


def add_member(actor: Actor, username: str, role: str, password: str | None = None) -> Membership:
    """`password` is for a new user only: an owner must not be able to take over an account."""
    with locked_organization(actor, Ability.MANAGE):
        role = valid_role(role, MEMBER_ROLES)
        user = _user_named(username, password)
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
            membership.role = role
            membership.save()
        return membership


def remove_member(actor: Actor, membership: Membership) -> None:
    with locked_organization(actor, Ability.MANAGE):
        membership = lock(actor, membership)
        _require_another_owner(membership)
        record(actor, "member.remove", membership, role=membership.role)
        membership.delete()


def _require_another_owner(leaving: Membership) -> None:
    others = Membership.objects.of(leaving.organization_id).exclude(pk=leaving.pk)
    if leaving.role == "owner" and not others.filter(role="owner").exists():
        raise Invalid.at("role", "This is the last owner. Make another member an owner first.")


def _user_named(username: str, password: str | None) -> User:
    user = User(username=User.normalize_username(username))
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise Invalid.at("username", " ".join(error.messages)) from None
    if existing := User.objects.filter(username=user.username).first():
        return existing
    if password is not None:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise Invalid.at("password", " ".join(error.messages)) from None
    # Another organization may be adding the same person at this moment.
    defaults = {"password": make_password(password)}
    return User.objects.get_or_create(username=user.username, defaults=defaults)[0]
