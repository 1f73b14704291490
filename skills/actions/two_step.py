from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User

from skills.actions.audit import record
from skills.actions.locks import locked_organization
from skills.models import Membership, Organization
from skills.roles import Ability
from skills.services.errors import Invalid
from skills.signin.sessions import authenticator_id


def set_two_step_required(owner: Membership, required: bool) -> None:
    with locked_organization(owner.actor, Ability.MANAGE):
        if required and authenticator_id(owner.user) is None:
            raise Invalid.at("", "Set up two-step sign-in for yourself before you require it.")
        to_change = Organization.objects.filter(pk=owner.organization_id)
        if to_change.exclude(require_two_step=required).update(require_two_step=required):
            action = "organization.require_two_step" if required else "organization.waive_two_step"
            record(owner.actor, action, owner.organization)


def clear_second_step(user: User) -> bool:
    """Forget their authenticator app and recovery codes. Whether they had any."""
    deleted, _ = Authenticator.objects.filter(user=user).delete()
    return bool(deleted)
